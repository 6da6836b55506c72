/* The golden model on its own. */
#include "device.h"
#include "golden.h"

static golden model;

void device_open(const pc_rom *rom, const char *waves) {
    (void)waves;
    golden_reset(&model, rom);
}

bool device_clock(pc_outputs *out, unsigned *pc, const pc_inputs *in) {
    pc_trace traces[PC_CORES];
    golden_clock(&model, out, traces, in);
    *pc = traces[0].pc;
    return true;
}

void device_close(void) {}
