/* Recodes a secret scalar as the flags that the core's multiplications take.
 *
 * Freestanding, like the rest of the driver. No branch or address depends on the scalar. */
#pragma once

#include "pcaxi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PCAXI_MAX_PARTS = 4, PCAXI_MAX_SCALAR_WORDS = 20 };

/* How one multiplication walks its scalar. `paircore export` writes each into paircore_combs.h. */
typedef struct {
    uint32_t words; /* of a scalar, lowest first */
    uint32_t flags; /* the words that it becomes */

    /* Private. */
    uint32_t parts, images, ranks, spacing, doublings, steps;
    uint32_t parities[2];      /* a bit for each coordinate: for an even scalar, and an odd one */
    const uint32_t *quotients; /* `parts` fractions of `words` + 1 words */
    const uint32_t *basis;     /* `parts` x `parts` signed numbers of `words` words */
} pcaxi_comb;

/* The scalar need not be below r. Returns PCAXI_NO_ROOM if `room` is below comb->flags. */
pcaxi_error pcaxi_recode(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t *flags,
                         size_t room);

/* Private: the scalar as signed parts over the comb's lattice, all odd or else the shortest. This
 * wipes nothing. */
typedef struct {
    uint32_t parts[PCAXI_MAX_PARTS][PCAXI_MAX_SCALAR_WORDS];
    uint32_t product[2 * PCAXI_MAX_SCALAR_WORDS + 1];
} pcaxi_parts;

void pcaxi_split(pcaxi_parts *out, const pcaxi_comb *comb, const uint32_t *scalar, bool shortest);

#ifdef __cplusplus
}
#endif
