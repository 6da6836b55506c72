#include "io_buffer.h"

#include <string.h>

#include "inverter.h"

enum { WORDS = PC_INTEGER_WORDS, PIECES = PC_WHOLE_INTEGERS ? 1 : WORDS };

void pc_io_begin(pc_io_buffer *io, unsigned opcode, unsigned mode, unsigned count,
                 const pc_word *operand) {
    io->opcode = opcode;
    io->cycles_left = WORDS;
    switch (opcode) {
    case PC_OP_HORNER:
        if (count == PC_COEFS - 1) memset(io->integer, 0, sizeof io->integer);
        pc_convert(io->integer, operand->lane[0].coef[count]);
        io->cycles_left = 1 + PIECES; /* for the operand to arrive */
        break;
    case PC_OP_ADJUST:
        integer_add(io->integer, INTEGER_P,
                    io->integer[WORDS - 1] >> 31 ? 1
                    : mode & PC_MODE_BOTH_WAYS   ? -1
                                                 : 0);
        io->cycles_left = PIECES;
        break;
    case PC_OP_INVERT:
        pc_gcd_inverse(io->integer);
        io->cycles_left += PC_GCD_CYCLES + PC_CLOSING_CYCLES + PIECES;
        break;
    case PC_OP_GETFLAG:
        io->cycles_left = 1;
        break;
    case PC_OP_TEST:
        io->flag = mode & PC_MODE_ODD ? io->integer[0] & 1 : pc_io_is_zero(io);
        io->cycles_left = 0;
        break;
    case PC_OP_REQUIRE:
        io->cycles_left = 0;
        break;
    default:
        break;
    }
}

bool pc_io_wants_entropy(const pc_io_buffer *io) {
    return io->cycles_left > 0 && io->opcode == PC_OP_RANDOM;
}

/* A random number is a bit shorter than p. */
static uint32_t shortened(uint32_t entropy, int word) {
    int bits = PC_PRIME_BITS - 1 - 32 * word;
    return bits >= 32 ? entropy : bits > 0 ? entropy % (UINT32_C(1) << bits) : 0;
}

bool pc_io_clock(pc_io_buffer *io, pc_outputs *out, const pc_inputs *in) {
    if (io->cycles_left == 0) return true;
    int word = WORDS - io->cycles_left;
    out->in_ready = io->opcode == PC_OP_RECEIVE || io->opcode == PC_OP_GETFLAG;
    out->out_valid = io->opcode == PC_OP_SEND;
    if (out->out_valid) out->out_data = io->integer[word];
    if ((out->in_ready && !in->in_valid) || (out->out_valid && !in->out_ready)) return true;
    if (io->opcode == PC_OP_RANDOM && !in->entropy_valid) return true;
    io->cycles_left--;
    if (io->opcode == PC_OP_RANDOM) io->integer[word] = shortened(in->entropy, word);
    if (io->opcode == PC_OP_GETFLAG) {
        io->flag = in->in_data & 1;
        return in->in_data <= 1;
    }
    if (io->opcode != PC_OP_RECEIVE) return true;
    io->integer[word] = in->in_data;
    return io->cycles_left > 0 || integer_is_below(io->integer, INTEGER_P);
}

bool pc_io_is_zero(const pc_io_buffer *io) {
    return integer_is_zero(io->integer);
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
