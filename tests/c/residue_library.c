/* For residue.c: the job `entry options items words...`, or one of the two usual functions. */
#include "paircore.h"

enum { HEADER = 3, PAIRING = 1000, CHECK };

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count) {
#ifdef WITH_PAIRINGS
    const paircore_pair *pairs = (const paircore_pair *)(in + HEADER);
    if (in[0] == PAIRING) return paircore_pairing((paircore_gt *)out, pairs, in[2], in[1]);
    if (in[0] == CHECK) return paircore_check((int *)out, pairs, in[2]);
#endif
    paircore_job job = {in[0], in[1], in[2], in + HEADER, count - HEADER, out, room, 0, 0};
    return paircore_run(&job);
}
