/* Recodes the scalar on standard input with each comb, and writes the flags. With MEMCHECK the
 * scalar is marked undefined, and an argument plants a branch on it. */
#include <stdio.h>

#include "paircore_combs.h"

#ifdef MEMCHECK
#include <memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(...)
#define VALGRIND_MAKE_MEM_DEFINED(...)
#endif

enum { ROOM = 1024 };

int main(int argc, char **argv) {
    const pcaxi_comb *combs[] = {&pcaxi_g1_variable, &pcaxi_g1_fixed,    &pcaxi_g2_variable,
                                 &pcaxi_g2_fixed,    &pcaxi_gt_variable, &pcaxi_gt_fixed};
    uint32_t scalar[PCAXI_MAX_SCALAR_WORDS], flags[ROOM];
    while (fread(scalar, sizeof *scalar, combs[0]->words, stdin) == combs[0]->words) {
        VALGRIND_MAKE_MEM_UNDEFINED(scalar, sizeof scalar);
        for (size_t i = 0; i < sizeof combs / sizeof *combs; i++) {
            uint32_t count = combs[i]->flags;
            flags[count] = ROOM;
            if (pcaxi_recode(combs[i], scalar, flags, count - 1) != PCAXI_NO_ROOM) return 2;
            if (pcaxi_recode(combs[i], scalar, flags, count) || flags[count] != ROOM) return 3;
            if (argc > 1 && flags[0]) fputs(argv[1], stderr);
            VALGRIND_MAKE_MEM_DEFINED(flags, sizeof flags);
            fwrite(flags, sizeof *flags, count, stdout);
        }
    }
    return 0;
}
