/* What the host drives: the model alone, or the RTL in lock-step with it. */
#pragma once

#include "pins.h"
#include "rom.h"

/* `waves` names a file to trace into, or is NULL. */
void device_open(const pc_rom *rom, const char *waves);

/* One clock cycle; in a cluster, `pc` is core 0's. Returns false on a mismatch, having printed it
 * as a line of JSON. */
bool device_clock(pc_outputs *out, unsigned *pc, const pc_inputs *in);

void device_close(void);
