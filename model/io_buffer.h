/* The IO buffer: one plain integer, and the instructions that move and convert it. */
#pragma once

#include "field.h"
#include "pins.h"

typedef struct {
    uint32_t integer[PC_INTEGER_WORDS]; /* two's complement, lowest word first */
    unsigned opcode;
    int cycles_left; /* not counting those in which the host stalls */
    bool flag;
} pc_io_buffer;

/* `operand` is HORNER's. */
void pc_io_begin(pc_io_buffer *io, unsigned opcode, unsigned mode, unsigned count,
                 const pc_word *operand);

bool pc_io_wants_entropy(const pc_io_buffer *io);

/* One cycle. Returns false if it completes an integer that is not below p. */
bool pc_io_clock(pc_io_buffer *io, pc_outputs *out, const pc_inputs *in);

bool pc_io_is_zero(const pc_io_buffer *io);

pc_word pc_io_limb(const pc_io_buffer *io, unsigned index);
