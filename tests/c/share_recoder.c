/* Recodes each record on standard input with each hardened comb, and writes the flags. A record is
 * two shares and the random words. A second share of zeros is passed as null. With MEMCHECK they
 * are all marked undefined, and an argument plants a branch on them. */
#include <stdio.h>

#include "paircore_combs.h"

#ifdef MEMCHECK
#include <memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(...)
#define VALGRIND_MAKE_MEM_DEFINED(...)
#endif

enum { ROOM = 2048 };

static bool refuses_misuse(const pcaxi_comb *comb, const uint32_t *any, uint32_t *flags) {
    pcaxi_comb plain = *comb;
    size_t count = comb->random_words;
    plain.sharing = NULL;
    return pcaxi_recode(comb, any, flags, ROOM) == PCAXI_WRONG_PROFILE &&
           pcaxi_recode_shares(&plain, any, any, any, count, flags, ROOM) == PCAXI_WRONG_PROFILE &&
           pcaxi_recode_shares(comb, any, any, any, count - 1, flags, ROOM) == PCAXI_SHORT_INPUT &&
           pcaxi_recode_shares(comb, any, any, any, count, flags, comb->flags - 1) == PCAXI_NO_ROOM;
}

int main(int argc, char **argv) {
    const pcaxi_comb *combs[] = {&pcaxi_g1_variable, &pcaxi_g1_fixed,    &pcaxi_g2_variable,
                                 &pcaxi_g2_fixed,    &pcaxi_gt_variable, &pcaxi_gt_fixed};
    uint32_t in[2 * PCAXI_MAX_SCALAR_WORDS + PCAXI_MAX_RANDOM_WORDS], flags[ROOM];
    const size_t n = combs[0]->words, size = 2 * n + PCAXI_MAX_RANDOM_WORDS;
    while (fread(in, sizeof *in, size, stdin) == size) {
        const uint32_t *second = NULL, *random = in + 2 * n;
        for (size_t i = 0; i < n; i++) second = in[n + i] ? in + n : second;
        VALGRIND_MAKE_MEM_UNDEFINED(in, sizeof in);
        for (size_t i = 0; i < sizeof combs / sizeof *combs; i++) {
            const pcaxi_comb *comb = combs[i];
            flags[0] = flags[comb->flags] = ROOM;
            if (!refuses_misuse(comb, in, flags) || flags[0] != ROOM) return 2;
            if (comb->random_words > PCAXI_MAX_RANDOM_WORDS) return 3;
            if (pcaxi_recode_shares(comb, in, second, random, comb->random_words, flags,
                                    comb->flags))
                return 4;
            if (flags[comb->flags] != ROOM) return 5;
            if (argc > 1 && flags[comb->flags - 1]) fputs(argv[1], stderr);
            VALGRIND_MAKE_MEM_DEFINED(flags, sizeof flags);
            fwrite(flags, sizeof *flags, comb->flags, stdout);
        }
    }
    return 0;
}
