/* Compiled once for each curve, as NAME. Only the released names are used. */
#include "paircore.h"

uint32_t NAME(void) {
    paircore_pair pair = {PAIRCORE_G1_GENERATOR, PAIRCORE_G2_GENERATOR};
    paircore_gt gt;
    paircore_job nothing = {PAIRCORE_ENTRY_OPTIMAL_ATE, 0, 0, 0, 0, &gt, sizeof gt / 4, 0, 0};
    int holds = 1;
    if (paircore_check(&holds, &pair, 1) || holds || paircore_run(&nothing)) return 0;
    return paircore_pairing(&gt, &pair, 1, 0) ? 0 : gt.c[0].word[0];
}
