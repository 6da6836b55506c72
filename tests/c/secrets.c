/* Under memcheck, with the points marked undefined: prints how often they steered the library.
 * The first argument is the state of pc_adx, and a second one plants such a branch. */
#include <stdio.h>
#include <stdlib.h>

#include <memcheck.h>

#include "limbs.h"
#include "paircore.h"

#include "adx.h"

int main(int argc, char **argv) {
    paircore_pair good = {PAIRCORE_G1_GENERATOR, PAIRCORE_G2_GENERATOR}, pairs[] = {good, good};
    paircore_gt gt[2];
    int holds;
#if PC_ADX
    pc_adx = atoi(argv[1]); /* valgrind runs ADX, but does not say so */
#else
    (void)argv;
#endif
    unsigned before = VALGRIND_COUNT_ERRORS;
    VALGRIND_MAKE_MEM_UNDEFINED(pairs, sizeof pairs);
    paircore_pairing(gt, pairs, 2, PAIRCORE_VALIDATE);
    paircore_check(&holds, pairs, 1);
    if (argc > 2 && gt[0].c[0].word[0] == 1) putchar(' ');
    unsigned errors = VALGRIND_COUNT_ERRORS - before;
    return printf("%u\n", errors) < 0;
}
