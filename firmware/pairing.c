/* The two usual jobs. The public structures are laid out as the words of a job. */
#include "paircore.h"
#include "paircore_wipe.h"

static paircore_error run_product(void *out, size_t bytes, const paircore_pair *pairs,
                                  uint32_t count, uint32_t options) {
    paircore_job job;
    job.entry = PAIRCORE_ENTRY_OPTIMAL_ATE;
    job.options = options;
    job.items = count;
    job.in = pairs;
    job.in_words = count * (sizeof *pairs / sizeof(uint32_t));
    job.out = out;
    job.out_room = bytes / sizeof(uint32_t);
    return paircore_run(&job);
}

paircore_error paircore_pairing(paircore_gt *out, const paircore_pair *pairs, uint32_t count,
                                uint32_t options) {
    return run_product(out, sizeof *out, pairs, count, options & ~(uint32_t)PAIRCORE_IS_ONE);
}

paircore_error paircore_check(int *holds, const paircore_pair *pairs, uint32_t count) {
    paircore_fp verdict;
    uint32_t options = PAIRCORE_VALIDATE | PAIRCORE_PEER_POWER | PAIRCORE_IS_ONE;
    paircore_error error = run_product(&verdict, sizeof verdict, pairs, count, options);
    volatile uint32_t *bit = verdict.word;
    *(volatile int *)holds = (int)*bit;
    *bit = 0;
    pc_clear_registers();
    return error;
}
