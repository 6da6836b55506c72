/* Control flow: the program counter, the call stack and the job's items. */
#pragma once

#include "pins.h"
#include "rom.h"

typedef struct {
    unsigned return_to, repeat, runs_left;
    unsigned pointer[PC_POINTERS];
} pc_frame;

typedef struct {
    unsigned pc, depth, options, remaining, chunk;
    pc_frame stack[PC_CALL_DEPTH + 1];
} pc_sequencer;

/* An entry past a small memory starts at its last word, which always faults. */
unsigned pc_entry_address(unsigned entry);

void pc_sequencer_start(pc_sequencer *s, const pc_inputs *job);

/* The register that an operand names. */
unsigned pc_address(const pc_sequencer *s, pc_operand operand);

/* Whether the instruction might overflow the call stack, or return from an empty one. */
bool pc_breaks_stack(const pc_sequencer *s, const pc_instruction *instruction);

/* Moves on from an instruction that has issued. */
void pc_advance(pc_sequencer *s, const pc_instruction *instruction, bool flag);
