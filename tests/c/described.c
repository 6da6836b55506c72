/* Lays out jobs from an exported library's header alone, past a chunk and with a secret scalar.
 *
 * e(P, Q)^PAIRS comes once from stored lines, and once as a power in GT. */
#include <string.h>

#include "paircore.h"
#include "recoder/paircore_combs.h"

enum {
    PAIRS = PAIRCORE_FIXED_ARGUMENT_CHUNK + 1,
    LINE = PAIRCORE_FIXED_ARGUMENT_LINE_WORDS,
    GT = PAIRCORE_FIXED_ARGUMENT_GT_WORDS,
};

static const uint32_t p[] = PAIRCORE_G1_GENERATOR_WORDS, q[] = PAIRCORE_G2_GENERATOR_WORDS;
static uint32_t lines[PAIRCORE_PRECOMPUTE_OUT_WORDS(1)];
static uint32_t in[PAIRCORE_FIXED_ARGUMENT_IN_WORDS(PAIRS)];

static int run(uint32_t entry, uint32_t options, uint32_t items, const uint32_t *words,
               size_t count, uint32_t *out, size_t room) {
    paircore_job job = {entry, options, items, words, count, out, room, 0, 0};
    return paircore_run(&job) == PAIRCORE_OK && job.words_taken == count && job.words_sent == room;
}

static int product(uint32_t *gt, uint32_t pairs) {
    uint32_t *at = memset(in, 0, sizeof in);
    for (uint32_t left = pairs, chunk; left; left -= chunk) {
        chunk = left < PAIRCORE_FIXED_ARGUMENT_CHUNK ? left : PAIRCORE_FIXED_ARGUMENT_CHUNK;
        for (uint32_t i = 0; i < chunk; i++) {
            memcpy(at, p, sizeof p);
            at += PAIRCORE_FIXED_ARGUMENT_P_WORDS + PAIRCORE_FIXED_ARGUMENT_NO_Q_WORDS;
        }
        for (uint32_t i = 0; i < PAIRCORE_FIXED_ARGUMENT_LINE_STEPS * chunk; i++, at += LINE) {
            memcpy(at, lines + i / chunk * LINE, LINE * sizeof *at);
        }
        at += PAIRCORE_FIXED_ARGUMENT_PADDING_WORDS;
    }
    return run(PAIRCORE_FIXED_ARGUMENT_ENTRY, PAIRCORE_FIXED_ARGUMENT_OPTIONS, pairs, in,
               PAIRCORE_FIXED_ARGUMENT_IN_WORDS(pairs), gt, GT);
}

int main(void) {
    static uint32_t term[PAIRCORE_MULTIPLY_GT_IN_WORDS(1)], by_lines[GT], by_power[GT];
    const uint32_t scalar[PAIRCORE_WORDS] = {PAIRS};
    if (!run(PAIRCORE_PRECOMPUTE_ENTRY, 0, 1, q, PAIRCORE_PRECOMPUTE_IN_WORDS(1), lines,
             PAIRCORE_PRECOMPUTE_OUT_WORDS(1))) {
        return 1;
    }
    if (!product(by_lines, PAIRS) || !product(term, 1)) return 2;
    uint32_t *flags = term + PAIRCORE_MULTIPLY_GT_ELEMENT_WORDS;
    if (pcaxi_recode(&pcaxi_gt_variable, scalar, flags, PAIRCORE_MULTIPLY_GT_SCALAR_WORDS))
        return 3;
    if (!run(PAIRCORE_MULTIPLY_GT_ENTRY, PAIRCORE_MULTIPLY_GT_OPTIONS, 1, term,
             PAIRCORE_MULTIPLY_GT_IN_WORDS(1), by_power, PAIRCORE_MULTIPLY_GT_OUT_WORDS(1))) {
        return 4;
    }
    return memcmp(by_lines, by_power, sizeof by_lines) ? 5 : 0;
}
