/* Pairs the generators, then checks e(P, Q) = 1, which is false. */
#include <inttypes.h>
#include <stdio.h>

#include "paircore.h"

int main(void) {
    paircore_pair pair = {PAIRCORE_G1_GENERATOR, PAIRCORE_G2_GENERATOR};
    paircore_gt gt;
    int holds;

    paircore_error error = paircore_pairing(&gt, &pair, 1, 0);
    if (error == PAIRCORE_OK) error = paircore_check(&holds, &pair, 1);
    if (error != PAIRCORE_OK) {
        fprintf(stderr, "refused with error %d\n", error);
        return 1;
    }
    for (size_t i = 0; i < sizeof gt.c / sizeof *gt.c; i++) {
        printf("0x");
        for (int j = PAIRCORE_WORDS - 1; j >= 0; j--) printf("%08" PRIx32, gt.c[i].word[j]);
        printf("\n");
    }
    printf("the pairing is %s1\n", holds ? "" : "not ");
    return 0;
}
