/* The processor as the device, with the same microcode compiled for it. */
#include "firmware.h"
#include "paircore.h"

int open_device(pclib_device *device) {
#ifdef PCLIB_OPEN
    return PCLIB_OPEN(device);
#else
    (void)device;
    return 0;
#endif
}

int pair_on_device(results *out, const uint32_t *pair, size_t words) {
    paircore_job job = {
        .entry = PAIRCORE_ENTRY_OPTIMAL_ATE,
        .items = 1,
        .in = pair,
        .in_words = words,
        .out = out->words,
        .out_room = MOST_WORDS,
    };
    paircore_error error = paircore_run(&job);
    out->count = job.words_sent;
    return error;
}
