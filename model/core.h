/* The golden model: the whole core, one clock per call.
 *
 * It is written against the machine description, not the RTL. An instruction's result is worked
 * out whole when it issues, and waits in a calendar for the step in which it is written. */
#pragma once

#include "entropy.h"
#include "io_buffer.h"
#include "sequencer.h"

typedef struct {
    bool valid;
    unsigned address;
    unsigned pc, slot; /* of the instruction that it comes from */
    pc_word value;
    bool is_arbitrary; /* noise from before any entropy has come */
} pc_write;

/* In the order in which they follow one another. */
typedef enum { PC_IDLE, PC_RUN, PC_FLUSH, PC_WIPE } pc_phase;

typedef struct {
    const pc_rom *rom;
    pc_phase phase;
    unsigned wiped; /* bundles of the wipe that have reached the issue logic */
    bool busy, done, alert;
    unsigned error;
    uint32_t instructions;
    pc_entropy entropy;
    pc_sequencer sequencer;
    pc_io_buffer io;

    bool issuing; /* there is a bundle, which comes from this address */
    pc_instruction bundle[PC_SLOTS];
    unsigned pc;
    unsigned slot; /* the next of it to issue */

    uint64_t step, unit_free[PC_WRITERS];
    unsigned beat, operands_read;
    bool io_was_free; /* when this step began */
    pc_write calendar[PC_HORIZON][PC_BANKS];
    uint64_t readable[PC_REGISTERS]; /* the first step in which each may be read */
    unsigned
        newest;    /* the register whose result was in the write-back register as this step began */
    bool unstored; /* the RAM does not have that yet */

    pc_word registers[PC_REGISTERS], operands[2], accumulators[PC_SLOTS];
} pc_core;

/* What the core does inside during one cycle. */
typedef struct {
    bool busy, in_wipe; /* the wipe's instructions have no address */
    unsigned pc;        /* of the bundle that is issuing, or else of the sequencer's */
    const pc_write *writes[PC_SLOTS]; /* NULL where there is none; good until the next call */
    unsigned slice;                   /* of the word that is written */
} pc_trace;

/* The ROM must outlive the core. */
void pc_core_reset(pc_core *core, const pc_rom *rom);

/* Reports the cycle that is ending, then takes the clock edge. */
void pc_core_clock(pc_core *core, pc_outputs *out, pc_trace *trace, const pc_inputs *in);
