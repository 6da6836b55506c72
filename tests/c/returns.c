/* Runs one job on the model. At each return, writes its address and what the pointers point to. */
#include <stdio.h>

#include "core.h"

enum { WORDS = 12, MOST_INPUT = 1024, DRAINED = 200 };

/* The sequencer runs ahead. This holds it still, until all that it has passed on is stored. */
static void drain(pc_core *core, pc_inputs in, const uint32_t *next) {
    pc_outputs out;
    pc_trace trace;
    for (int cycle = 0; cycle < DRAINED; cycle++, next += out.in_ready) {
        core->sequencer.fetched = false;
        in.in_data = *next;
        pc_core_clock(core, &out, &trace, &in);
    }
}

int main(int argc, char **argv) {
    static pc_rom rom;
    static pc_core core, drained;
    uint32_t job[4 + MOST_INPUT], sizes[] = {sizeof(wide), WORDS}, *next = job + 4;
    if (argc != 3 || !pc_rom_load(&rom, argv[1], argv[2])) return 2;
    if (fread(job, sizeof *job, 4 + MOST_INPUT, stdin) < 4) return 2;
    fwrite(sizes, sizeof sizes, 1, stdout);

    pc_inputs in = {.start = true, .entry = job[0], .options = job[1], .items = job[2]};
    pc_outputs out = {0};
    pc_trace trace;
    pc_core_reset(&core, &rom);
    for (in.in_valid = in.out_ready = true; !out.done; in.start = false) {
        pc_frame frame = core.sequencer.stack[core.sequencer.depth];
        unsigned pc = core.sequencer.pc;
        in.in_data = *next;
        pc_core_clock(&core, &out, &trace, &in);
        next += out.in_ready;
        if (rom.program[pc].opcode != PC_OP_RETURN || core.sequencer.pc == pc) continue;
        fwrite(&pc, sizeof pc, 1, stdout);
        drained = core;
        drain(&drained, in, next);
        for (int i = 0; i < PC_POINTERS * WORDS; i++) {
            unsigned address = (frame.pointer[i / WORDS] + i % WORDS) % PC_REGISTERS;
            fwrite(&drained.registers[address], sizeof(pc_word), 1, stdout);
        }
    }
    return (int)out.error;
}
