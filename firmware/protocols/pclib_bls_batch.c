/* Verifying many signatures at once. Each is given a random weight, so that errors cannot cancel.
 */
#include "pclib_private.h"

enum { DIGEST = 32, LEAST_SEED = 32 };

typedef struct {
    pclib_device *device;
    const pclib_suite *suite;
    const pclib_bytes *keys, *messages, *signatures;
    pclib_bytes seed;
} batch;

/* The bits of SHA-256(seed, item). */
static pclib_error make_weight(const batch *b, pclib_piece *piece) {
    uint8_t random[DIGEST], item[] = {(uint8_t)(piece->item >> 8), (uint8_t)piece->item};
    const pclib_bytes parts[] = {b->seed, {item, sizeof item}};
    pclib_refuse(b->device, PCLIB_OK, PCLIB_SEED, 0);
    PCLIB_TRY(pclib_digest(random, DIGEST, pclib_sha256_of(b->device), parts, 2));
    for (size_t i = 0, bit = piece->slice * piece->count; i < piece->count; i++, bit++) {
        piece->room[i] = (uint32_t)random[bit / 8] >> bit % 8 & 1;
    }
    return PCLIB_OK;
}

static pclib_error make(void *context, pclib_piece *piece) {
    const batch *b = context;
    size_t i = piece->item;
    switch (piece->field) {
    case PCLIB_FIELD_KEY:
        return pclib_read_element(piece->room, b->device, piece->group, PCLIB_KEY, b->keys, i);
    case PCLIB_FIELD_SIGNATURE:
        return pclib_read_element(piece->room, b->device, piece->group, PCLIB_SIGNATURE,
                                  b->signatures, i);
    case PCLIB_FIELD_U:
        pclib_refuse(b->device, PCLIB_OK, PCLIB_KEY, i);
        return pclib_bls_hash(piece->room, b->device, b->suite, b->keys[i], b->messages[i]);
    default:
        return make_weight(b, piece);
    }
}

pclib_error pclib_bls_batch_verify(pclib_device *device, const pclib_suite *suite,
                                   const pclib_bytes *keys, const pclib_bytes *messages,
                                   const pclib_bytes *signatures, size_t count, pclib_trust trust,
                                   pclib_bytes seed) {
    batch b = {device, suite, keys, messages, signatures, seed};
    PCLIB_TRY(pclib_require_suite(device, suite));
    if (suite->tag.nonuniform) return pclib_refuse(device, PCLIB_BAD_ARGUMENT, PCLIB_TAG, 0);
    if (seed.size < LEAST_SEED) return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_SEED, 0);
    if (!count) return pclib_refuse(device, PCLIB_BAD_COUNT, PCLIB_SIGNATURE, 0);
    return pclib_judge(device, PCLIB_JOB_BLS_BATCH, suite->group, count, pclib_options(trust), make,
                       &b);
}
