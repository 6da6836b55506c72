#include "mock_device.h"

#include "pclib_descriptor.h"

typedef struct {
    size_t words;
    bool for_each_item;
} result;

#include "described.h"

static int run(void *context, pclib_job *job) {
    const mock_failure *failure = context;
    const uint32_t *words;
    uint32_t mixed = 0x9e3779b9;
    for (size_t count; (count = job->pull(job->context, &words));) {
        for (size_t i = 0; i < count; i++) mixed = 31 * mixed + words[i];
        job->words_taken += count;
        if (failure && failure->fault && job->words_taken >= failure->words) return failure->fault;
    }
    if (job->cut_short) return PCAXI_ABORTED;
    const result *own = &results[job->entry];
    mixed >>= 16; /* so that numbers are below p */
    for (size_t i = own->words * (own->for_each_item ? job->items : 1); i > 0; i--) {
        job->push(job->context, &mixed, 1);
    }
    return 0;
}

void open_device(pclib_device *device, mock_failure *failure) {
    pclib_open(device, &descriptor, run, failure);
}
