/* The golden model on its own. */
#include "core.h"
#include "device.h"

static pc_core core;

void device_open(const pc_rom *rom, const char *waves) {
    (void)waves;
    pc_core_reset(&core, rom);
}

bool device_clock(pc_outputs *out, unsigned *pc, const pc_inputs *in) {
    pc_trace trace;
    pc_core_clock(&core, out, &trace, in);
    *pc = trace.pc;
    return true;
}

void device_close(void) {}
