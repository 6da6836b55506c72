/* For residue.c: `mode words...`. The driver recodes the words, or sends them to a mock core. */
#include "paircore_combs.h"
#include "paircore_registers.h"

enum { RECODE, RUN, POLL };

static uint32_t wanted;

static bool mock_read(void *context, uint32_t offset, uint32_t *word) {
    const pcaxi_job *job = context;
    uint32_t busy = PAIRCORE__STATUS__BUSY_bm | PAIRCORE__STATUS__WANTS_INPUT_bm;
    *word = 0;
    if (offset != PAIRCORE__STATUS_offset) return true;
    *word = job->words_taken < wanted ? busy : PAIRCORE__STATUS__DONE_bm;
    return true;
}

static bool mock_write(void *context, uint32_t offset, uint32_t word) {
    volatile uint32_t spilled[8];
    spilled[0] = 0;
    for (int i = 1; i < 8 && offset == PAIRCORE__DATA_IN_offset; i++) spilled[i] = word;
    if (offset == PAIRCORE__COMMAND_offset) wanted = (uint32_t)((pcaxi_job *)context)->in_words;
    return !spilled[0];
}

static uint32_t mock_now(void *context) {
    return !context;
}

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count) {
    if (in[0] == RECODE) return pcaxi_recode(&pcaxi_g2_variable, in + 1, out, room);
    pcaxi_job job = {.in = in + 1, .in_words = count - 1};
    pcaxi_core core = {.bus = {mock_read, mock_write, mock_now, &job}};
    wanted = 0;
    if (in[0] == RUN) return pcaxi_run(&core, &job);
    return pcaxi_start(&core, &job) || pcaxi_poll(&core);
}
