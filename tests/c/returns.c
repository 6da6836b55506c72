/* Runs one job on the model. At each return, writes its address and what the pointers point to. */
#include <stdio.h>

#include "core.h"

enum { WORDS = 12, MOST_INPUT = 1024 };

/* As it will be when the writes that are under way have landed. */
static const pc_word *settled(const pc_core *core, unsigned address) {
    for (size_t n = 0; n < sizeof core->calendar / sizeof *core->calendar; n++) {
        const pc_write *write = &core->calendar[n];
        if (write->valid && write->address == address) return &write->value;
    }
    return &core->registers[address];
}

int main(int argc, char **argv) {
    static pc_rom rom;
    static pc_core core;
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
        in.in_data = *next;
        pc_core_clock(&core, &out, &trace, &in);
        next += out.in_ready;
        if (rom.program[trace.pc].opcode != PC_OP_RETURN || core.sequencer.pc == trace.pc) continue;
        fwrite(&trace.pc, sizeof trace.pc, 1, stdout);
        for (int i = 0; i < PC_POINTERS * WORDS; i++) {
            unsigned address = (frame.pointer[i / WORDS] + i % WORDS) % PC_REGISTERS;
            fwrite(settled(&core, address), sizeof(pc_word), 1, stdout);
        }
    }
    return (int)out.error;
}
