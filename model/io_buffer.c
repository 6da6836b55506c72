#include "io_buffer.h"

#include <string.h>

enum { WORDS = PC_INTEGER_WORDS };
static const uint32_t PRIME[WORDS] = PC_PRIME;

static bool is_below_p(const uint32_t *integer) {
    int i = WORDS - 1;
    while (i > 0 && integer[i] == PRIME[i]) i--;
    return integer[i] < PRIME[i];
}

static void add_times_p(uint32_t *integer, int factor) {
    int64_t carry = 0;
    for (int i = 0; i < WORDS; i++) {
        int64_t sum = carry + integer[i] + (int64_t)PRIME[i] * factor;
        integer[i] = (uint32_t)sum;
        carry = (sum - integer[i]) / ((int64_t)1 << 32);
    }
}

void pc_io_begin(pc_io_buffer *io, unsigned opcode, unsigned mode, unsigned count,
                 const pc_word *operand) {
    io->opcode = opcode;
    io->cycles_left = WORDS;
    switch (opcode) {
    case PC_OP_HORNER:
        if (count == PC_COEFS - 1) memset(io->integer, 0, sizeof io->integer);
        pc_convert(io->integer, operand->lane[0].coef[count]);
        io->cycles_left++; /* for the operand to arrive */
        break;
    case PC_OP_ADJUST:
        add_times_p(io->integer, io->integer[WORDS - 1] >> 31 ? 1
                                 : mode & PC_MODE_BOTH_WAYS   ? -1
                                                              : 0);
        break;
    case PC_OP_GETFLAG:
        io->cycles_left = 1;
        break;
    case PC_OP_TEST:
        io->flag = pc_io_is_zero(io);
        io->cycles_left = 0;
        break;
    case PC_OP_REQUIRE:
        io->cycles_left = 0;
        break;
    default:
        break;
    }
}

bool pc_io_clock(pc_io_buffer *io, pc_outputs *out, const pc_inputs *in) {
    if (io->cycles_left == 0) return true;
    int word = WORDS - io->cycles_left;
    out->in_ready = io->opcode == PC_OP_RECEIVE || io->opcode == PC_OP_GETFLAG;
    out->out_valid = io->opcode == PC_OP_SEND;
    if (out->out_valid) out->out_data = io->integer[word];
    if ((out->in_ready && !in->in_valid) || (out->out_valid && !in->out_ready)) return true;
    io->cycles_left--;
    if (io->opcode == PC_OP_GETFLAG) {
        io->flag = in->in_data & 1;
        return in->in_data <= 1;
    }
    if (io->opcode != PC_OP_RECEIVE) return true;
    io->integer[word] = in->in_data;
    return io->cycles_left > 0 || is_below_p(io->integer);
}

bool pc_io_is_zero(const pc_io_buffer *io) {
    static const uint32_t zero[WORDS];
    return memcmp(io->integer, zero, sizeof zero) == 0;
}

pc_word pc_io_limb(const pc_io_buffer *io, unsigned index) {
    pc_word word;
    memset(&word, 0, sizeof word);
    if (index < PC_LIMBS) {
        word.lane[0].coef[0] =
            wide_field(io->integer, WORDS, (int)index * PC_LIMB_BITS, PC_LIMB_BITS);
    }
    return word;
}
