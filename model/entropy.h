/* A hardened core's entropy port, and the noise that its wipe writes. */
#pragma once

#include "field.h"
#include "pins.h"

typedef struct {
    uint64_t pool;
    bool was_seeded; /* until then, the RTL's pool holds whatever it woke up with */
    uint32_t last;
    unsigned owed; /* words, to seed the next wipe */
} pc_entropy;

/* One cycle, given `wiping` and `wants_entropy`. Returns whether the job gets the port's word. */
bool pc_entropy_clock(pc_entropy *entropy, pc_outputs *out, const pc_inputs *in);

pc_word pc_noise(const pc_entropy *entropy);
