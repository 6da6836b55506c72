/* The host: runs the jobs on standard input, one after another, on the image in the current folder.
 *
 * A job is the numbers `entry options items stall_seed abort_cycle reset_cycle patience dealt_words
 * entropy_seed word_count words...`, as paircore/targets/core.py describes them. Each result is a
 * line of JSON. The one argument names a file for waves. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "device.h"

typedef struct {
    pc_inputs pins;
    uint32_t stall_seed, entropy_seed;
    uint64_t abort_cycle, reset_cycle, patience;
    size_t dealt_words, word_count;
    uint32_t *words;
} job;

static bool read_job(job *j) {
    *j = (job){0};
    if (scanf("%u %u %u %" SCNu32 " %" SCNu64 " %" SCNu64 " %" SCNu64 " %zu %" SCNu32 " %zu",
              &j->pins.entry, &j->pins.options, &j->pins.items, &j->stall_seed, &j->abort_cycle,
              &j->reset_cycle, &j->patience, &j->dealt_words, &j->entropy_seed,
              &j->word_count) != 10) {
        return false;
    }
    j->pins.dealt = j->dealt_words > 0;
    j->words = calloc(j->word_count ? j->word_count : 1, sizeof *j->words);
    size_t got = 0;
    while (j->words && got < j->word_count && scanf("%" SCNu32, &j->words[got]) == 1) got++;
    if (j->words && got == j->word_count) return true;
    free(j->words);
    return false;
}

/* Zero stays zero. */
static uint32_t next(uint32_t *seed) {
    *seed ^= *seed << 13;
    *seed ^= *seed >> 17;
    *seed ^= *seed << 5;
    return *seed;
}

static bool stalls(uint32_t *seed) {
    return next(seed) & 1;
}

static bool ends_packet(const job *j, size_t words) {
    return words == j->word_count || (j->dealt_words && words % j->dealt_words == 0);
}

/* What the core showed in the last cycle. */
static pc_outputs out;
static unsigned pc;

static bool wait_for_wipe(uint64_t patience, uint64_t *waited) {
    for (*waited = 0; out.wiping && (patience == 0 || *waited + 1 < patience); ++*waited) {
        if (!device_clock(&out, &pc, &(pc_inputs){0})) return false;
    }
    return true;
}

static bool run_job(job *j) {
    static uint64_t cycles_at[PC_PROGRAM_WORDS];
    pc_inputs *in = &j->pins;
    size_t taken = 0;
    uint64_t cycles = 0, waited;
    const char *separator = "";

    if (!wait_for_wipe(j->patience, &waited)) return false;
    memset(cycles_at, 0, sizeof cycles_at);
    printf("{\"words\": [");
    for (in->start = true;; in->start = false) {
        in->in_valid = taken < j->word_count && !stalls(&j->stall_seed);
        in->in_data = in->in_valid ? j->words[taken] : j->stall_seed;
        in->in_last = in->in_valid ? ends_packet(j, taken + 1) : j->stall_seed & 2;
        in->out_ready = !stalls(&j->stall_seed);
        in->entropy_valid = PC_HARDENED && !stalls(&j->stall_seed);
        in->entropy = j->entropy_seed;
        if (!device_clock(&out, &pc, in)) return false;
        if (in->entropy_valid && out.entropy_ready) next(&j->entropy_seed);
        if (out.done || in->reset) break;
        if (!out.busy) continue;
        cycles++;
        cycles_at[pc]++;
        /* A core that wants more than the job holds would wait for ever. */
        in->abort = cycles == j->abort_cycle || (out.in_ready && taken == j->word_count);
        in->abort |= out.wants_entropy && !j->entropy_seed && !j->abort_cycle;
        in->reset = cycles == j->reset_cycle;
        taken += out.in_ready && in->in_valid;
        if (out.out_valid && in->out_ready) {
            printf("%s%" PRIu32, separator, out.out_data);
            separator = ",";
        }
    }
    printf("], \"fault\": %u, \"was_reset\": %s, \"words_taken\": %zu, \"waited\": %" PRIu64
           ", \"instructions\": %" PRIu32 ", \"cycles_at\": [",
           out.error, in->reset ? "true" : "false", taken, waited,
           out.error ? 0 : out.instructions);
    for (int i = 0; i < PC_PROGRAM_WORDS; i++) printf("%s%" PRIu64, i ? "," : "", cycles_at[i]);
    printf("]}\n");
    return true;
}

int main(int argc, char **argv) {
    static pc_rom rom;
    if (!pc_rom_load(&rom, "program.hex", "constants.hex")) {
        fprintf(stderr, "program.hex and constants.hex are missing, or are for another machine\n");
        return 2;
    }
    device_open(&rom, argc > 1 ? argv[1] : NULL);
    bool agreed = device_clock(&out, &pc, &(pc_inputs){.reset = true});
    for (job j; agreed && read_job(&j); free(j.words)) agreed = run_job(&j);
    uint64_t waited;
    agreed = agreed && wait_for_wipe(0, &waited);
    device_close();
    return agreed ? 0 : 3;
}
