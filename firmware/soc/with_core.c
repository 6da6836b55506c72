/* The core as the device, through its driver. */
#include "firmware.h"
#include "pcaxi_jobs.h"
#include "system.h"

enum { TIMEOUT_CYCLES = 20000000 };

static pcaxi_core core;

static uint32_t now(void *context) {
    (void)context;
    return host_cycles();
}

int open_device(pclib_device *device) {
    pcaxi_bus bus = {pcaxi_mapped_read, pcaxi_mapped_write, now, (void *)PAIRCORE_BASE};
#ifdef PCLIB_OPEN
    return PCLIB_OPEN(device, &core, &bus, TIMEOUT_CYCLES);
#else
    (void)device;
    return pcaxi_probe(&core, &bus, TIMEOUT_CYCLES);
#endif
}

int pair_on_device(results *out, const uint32_t *pair, size_t words) {
    pcaxi_job job = {
        .entry = PCAXI_ENTRY_OPTIMAL_ATE,
        .items = 1,
        .in = pair,
        .in_words = words,
        .out = out->words,
        .out_room = MOST_WORDS,
    };
    pcaxi_error error = pcaxi_run(&core, &job);
    out->count = job.words_sent;
    return error;
}
