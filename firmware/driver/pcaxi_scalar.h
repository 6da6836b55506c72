/* Recodes a secret scalar as the flags that the core's multiplications take.
 *
 * Freestanding, like the rest of the driver. No branch or address depends on the scalar. */
#pragma once

#include "pcaxi.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PCAXI_MAX_PARTS = 4, PCAXI_MAX_SCALAR_WORDS = 20, PCAXI_MAX_RANDOM_WORDS = 64 };

/* Private: how a hardened core's comb refreshes and blinds a share. */
typedef struct {
    uint32_t number_words, random_bits; /* of a number from the job `random` */
    uint32_t blinding_steps;
    uint32_t inverse; /* -1 / r, modulo 2^32 */
    const uint32_t *r, *weights;
} pcaxi_sharing;

/* How one multiplication walks its scalar. `paircore export` writes each into paircore_combs.h. */
typedef struct {
    uint32_t words; /* of a scalar, lowest first */
    uint32_t flags; /* the words that it becomes */

    /* Private. */
    uint32_t parts, images, ranks, spacing, doublings, steps;
    uint32_t parities[2];      /* a bit for each coordinate: for an even scalar, and an odd one */
    const uint32_t *quotients; /* `parts` fractions of `words` + 1 words */
    const uint32_t *basis;     /* `parts` x `parts` signed numbers of `words` words */
    const pcaxi_sharing *sharing;

    /* Zeros unless the core is hardened. A run of the job `random` with that many items sends that
     * many words, which serve for one scalar. */
    uint32_t random_items, random_words;
} pcaxi_comb;

/* The scalar need not be below r. Returns PCAXI_NO_ROOM if `room` is below comb->flags, and
 * PCAXI_WRONG_PROFILE for the comb of a hardened core. */
pcaxi_error pcaxi_recode(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t *flags,
                         size_t room);

/* The same for a hardened core, and PCAXI_WRONG_PROFILE for any other. The scalar is `first` plus
 * `second` modulo r, and they are never added up. For a whole scalar, `second` is null.
 *
 * `random` has `count` secret words that serve for no other call: at least comb->random_words, or
 * else the error is PCAXI_SHORT_INPUT. Pass what the job `random` sends, just as it comes, or
 * uniform words from another source. Each share is then within 2^-128 of uniform. */
pcaxi_error pcaxi_recode_shares(const pcaxi_comb *comb, const uint32_t *first,
                                const uint32_t *second, const uint32_t *random, size_t count,
                                uint32_t *flags, size_t room);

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
