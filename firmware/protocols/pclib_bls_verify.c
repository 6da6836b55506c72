/* Verifying one signature, against keys and messages that are paired one to one. */
#include "pclib_private.h"

typedef struct {
    const pclib_claim *claim;
    const uint32_t *doubled; /* the signature, under a nonuniform tag */
} verification;

static pclib_error make(void *context, pclib_piece *piece) {
    const verification *v = context;
    const pclib_claim *claim = v->claim;
    pclib_device *device = claim->device;
    const pclib_suite *suite = claim->suite;
    if (piece->field == PCLIB_FIELD_SIGNATURE) {
        PCLIB_TRY(pclib_read_element(piece->room, device, piece->group, PCLIB_SIGNATURE,
                                     &claim->signature, 0));
        if (v->doubled) pclib_code_point(piece->room, device, piece->group, v->doubled);
        return PCLIB_OK;
    }

    uint32_t term = claim->terms ? claim->terms[piece->item] : (uint32_t)piece->item;
    size_t index = term % PCLIB_TERM_SUM, sum = term / PCLIB_TERM_SUM;
    if (piece->field == PCLIB_FIELD_KEY && sum) {
        size_t words = pclib_point_words(device, piece->group);
        pclib_code_point(piece->room, device, piece->group, claim->sums + (sum - 1) * words);
        return pclib_refuse(device, PCLIB_OK, PCLIB_KEY, index);
    }
    if (piece->field == PCLIB_FIELD_KEY) {
        return pclib_read_element(piece->room, device, piece->group, PCLIB_KEY, claim->keys, index);
    }

    pclib_bytes message = claim->messages[claim->one_message ? 0 : index];
    size_t half = pclib_point_words(device, suite->group) / 2;
    pclib_refuse(device, PCLIB_OK, PCLIB_KEY, index);
    PCLIB_TRY(pclib_bls_hash(piece->room, device, suite, claim->keys[index], message));
    if (v->doubled) pclib_copy(piece->room + half, piece->room, half);
    return PCLIB_OK;
}

/* The job adds the points of two field elements. A nonuniform tag gives only one, which is sent
 * twice. That doubles every hash, so the signature is doubled too. */
pclib_error pclib_verify_claim(const pclib_claim *claim, size_t count, pclib_trust trust) {
    static const uint32_t twice[] = {0, 0};
    uint32_t doubled[PCLIB_POINT_WORDS];
    pclib_device *device = claim->device;
    pclib_group group = claim->suite->group;
    verification v = {claim, NULL};
    if (claim->suite->tag.nonuniform) {
        pclib_list list = {device, PCLIB_SIGNATURE, &claim->signature, twice};
        PCLIB_TRY(pclib_sum(doubled, device, group, 2, PCLIB_VALIDATE, pclib_make_listed, &list));
        v.doubled = doubled;
    }
    return pclib_judge(device, PCLIB_JOB_BLS_VERIFY, group, count, pclib_options(trust), make, &v);
}

pclib_error pclib_bls_verify(pclib_device *device, const pclib_suite *suite, pclib_bytes key,
                             pclib_bytes message, pclib_bytes signature, pclib_trust trust) {
    const pclib_claim claim = {device, suite, &key, &message, true, signature, NULL, NULL};
    PCLIB_TRY(pclib_require_suite(device, suite));
    return pclib_verify_claim(&claim, 1, trust);
}

pclib_error pclib_bls_verify_proof(pclib_device *device, const pclib_suite *suite, pclib_bytes key,
                                   pclib_bytes proof) {
    pclib_suite own;
    const pclib_bytes nothing = {key.data, 0};
    PCLIB_TRY(pclib_proof_suite(&own, device, suite));
    return pclib_bls_verify(device, &own, key, nothing, proof, PCLIB_VALIDATE);
}
