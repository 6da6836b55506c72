/* For residue.c: two shares, and then random words, which the driver recodes. */
#include "paircore_combs.h"

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count) {
    const pcaxi_comb *comb = &pcaxi_g2_variable;
    const size_t n = comb->words;
    return pcaxi_recode_shares(comb, in, in + n, in + 2 * n, count - 2 * n, out, room);
}
