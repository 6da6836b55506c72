/* Aggregates, and the schemes' rules for keys that sign the same message. */
#include "pclib_private.h"

static pclib_error require_count(pclib_device *device, pclib_element element, size_t count) {
    if (count > 0 && count <= PCLIB_MAX_ITEMS) return PCLIB_OK;
    return pclib_refuse(device, PCLIB_BAD_COUNT, element, 0);
}

pclib_error pclib_bls_aggregate(uint8_t *signature, size_t size, pclib_device *device,
                                const pclib_suite *suite, const pclib_bytes *signatures,
                                size_t count) {
    pclib_list list = {device, PCLIB_SIGNATURE, signatures, NULL};
    pclib_clear(signature, size);
    PCLIB_TRY(pclib_require_signature(device, suite, size));
    PCLIB_TRY(require_count(device, PCLIB_SIGNATURE, count));
    return pclib_add_list(signature, size, &list, suite->group, count, PCLIB_VALIDATE);
}

pclib_error pclib_bls_aggregate_keys(uint8_t *key, size_t size, pclib_device *device,
                                     const pclib_suite *suite, const pclib_bytes *keys,
                                     size_t count, pclib_trust trust) {
    pclib_list list = {device, PCLIB_KEY, keys, NULL};
    pclib_clear(key, size);
    PCLIB_TRY(require_count(device, PCLIB_KEY, count));
    return pclib_add_list(key, size, &list, pclib_key_group(suite), count, trust);
}

pclib_error pclib_bls_validate_keys(uint8_t *out, size_t size, pclib_device *device,
                                    const pclib_suite *suite, const pclib_bytes *keys,
                                    size_t count) {
    pclib_list list = {device, PCLIB_KEY, keys, NULL};
    return pclib_convert_list(out, size, &list, pclib_key_group(suite), count, PCLIB_VALIDATE);
}

/* A claim may be false without a pairing, but a bad point in it is still refused. */
static pclib_error false_because(pclib_error reason, const pclib_claim *claim, size_t count,
                                 pclib_trust trust, size_t index) {
    pclib_device *device = claim->device;
    pclib_list signature = {device, PCLIB_SIGNATURE, &claim->signature, NULL};
    pclib_list keys = {device, PCLIB_KEY, claim->keys, NULL};
    PCLIB_TRY(pclib_convert_list(NULL, 0, &signature, claim->suite->group, 1, PCLIB_VALIDATE));
    PCLIB_TRY(pclib_convert_list(NULL, 0, &keys, pclib_key_group(claim->suite), count, trust));
    return pclib_refuse(device, reason, reason == PCLIB_KEYS_CANCEL ? PCLIB_KEY : PCLIB_MESSAGE,
                        index);
}

/* Returns PCLIB_KEYS_CANCEL if the sum is infinity. */
static pclib_error add_keys(uint32_t *sum, const pclib_claim *claim, const uint32_t *order,
                            size_t count, pclib_trust trust) {
    pclib_device *device = claim->device;
    pclib_group group = pclib_key_group(claim->suite);
    pclib_list list = {device, PCLIB_KEY, claim->keys, order};
    PCLIB_TRY(pclib_sum(sum, device, group, count, trust, pclib_make_listed, &list));
    return pclib_is_zero(sum, pclib_point_words(device, group)) ? PCLIB_KEYS_CANCEL : PCLIB_OK;
}

/* A sum of trusted keys is off the curve only if one of them is, which then takes the blame. */
static pclib_error verify_sums(const pclib_claim *claim, size_t terms, pclib_trust trust,
                               size_t count) {
    pclib_device *device = claim->device;
    pclib_list keys = {device, PCLIB_KEY, claim->keys, NULL};
    pclib_error error = pclib_verify_claim(claim, terms, trust);
    if (error != PCLIB_NOT_ON_CURVE || device->blame.element != PCLIB_KEY) return error;
    size_t index = device->blame.index;
    PCLIB_TRY(
        pclib_convert_list(NULL, 0, &keys, pclib_key_group(claim->suite), count, PCLIB_TRUSTED));
    return pclib_refuse(device, error, PCLIB_KEY, index);
}

pclib_error pclib_bls_fast_aggregate_verify(pclib_device *device, const pclib_suite *suite,
                                            const pclib_bytes *keys, size_t count,
                                            pclib_bytes message, pclib_bytes signature,
                                            pclib_trust trust) {
    static const uint32_t only_term = PCLIB_TERM_SUM;
    uint32_t sum[PCLIB_POINT_WORDS];
    pclib_claim claim = {device, suite, keys, &message, true, signature, NULL, sum};
    PCLIB_TRY(pclib_require_suite(device, suite));
    PCLIB_TRY(require_count(device, PCLIB_KEY, count));
    if (count == 1 || suite->scheme == PCLIB_AUG) return pclib_verify_claim(&claim, count, trust);
    if (suite->scheme == PCLIB_NUL) {
        return false_because(PCLIB_REPEATED_MESSAGE, &claim, count, trust, 0);
    }
    pclib_error error = add_keys(sum, &claim, NULL, count, trust);
    if (error == PCLIB_KEYS_CANCEL) return false_because(error, &claim, 0, trust, 0);
    claim.terms = &only_term;
    return error ? error : verify_sums(&claim, 1, PCLIB_TRUSTED, count);
}

/* ---- Finding equal messages ---- */

static bool comes_before(const pclib_bytes *messages, uint32_t a, uint32_t b) {
    int order = pclib_compare(messages[a], messages[b]);
    return order ? order < 0 : a < b;
}

static void sift_down(uint32_t *heap, size_t count, size_t at, const pclib_bytes *messages) {
    uint32_t sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        if (child + 1 < count && comes_before(messages, heap[child], heap[child + 1])) child++;
        if (!comes_before(messages, sinking, heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

/* Heapsort, since no input makes it slow and it needs no stack. */
static void sort(uint32_t *order, const pclib_bytes *messages, size_t count) {
    for (size_t i = 0; i < count; i++) order[i] = (uint32_t)i;
    for (size_t i = count / 2; i-- > 0;) sift_down(order, count, i, messages);
    while (count-- > 1) {
        uint32_t last = order[0];
        order[0] = order[count];
        order[count] = last;
        sift_down(order, count, 0, messages);
    }
}

size_t pclib_bls_scratch_words(const pclib_device *device, const pclib_suite *suite, size_t count) {
    size_t sums = suite->scheme == PCLIB_POP ? count / 2 : 0;
    if (suite->scheme == PCLIB_AUG) return 0;
    return count + sums * pclib_point_words(device, pclib_key_group(suite));
}

pclib_error pclib_bls_aggregate_verify(pclib_device *device, const pclib_suite *suite,
                                       const pclib_bytes *keys, const pclib_bytes *messages,
                                       size_t count, pclib_bytes signature, pclib_trust trust,
                                       uint32_t *scratch, size_t room) {
    pclib_claim claim = {device, suite, keys, messages, false, signature, NULL, NULL};
    PCLIB_TRY(pclib_require_suite(device, suite));
    PCLIB_TRY(require_count(device, PCLIB_KEY, count));
    if (suite->scheme == PCLIB_AUG) return pclib_verify_claim(&claim, count, trust);
    if (room < pclib_bls_scratch_words(device, suite, count)) return PCLIB_NO_ROOM;

    /* Each run of equal messages becomes one term, which overwrites the order that is behind it. */
    size_t terms = 0, sums = 0, words = pclib_point_words(device, pclib_key_group(suite));
    sort(scratch, messages, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        uint32_t term = scratch[start];
        while (++end < count && !pclib_compare(messages[term], messages[scratch[end]])) continue;
        if (end - start > 1 && suite->scheme == PCLIB_NUL) {
            return false_because(PCLIB_REPEATED_MESSAGE, &claim, count, trust, scratch[start + 1]);
        }
        if (end - start > 1) {
            uint32_t *sum = scratch + count + sums++ * words;
            pclib_error error = add_keys(sum, &claim, scratch + start, end - start, trust);
            if (error == PCLIB_KEYS_CANCEL) return false_because(error, &claim, count, trust, term);
            if (error) return error;
            term += (uint32_t)sums * PCLIB_TERM_SUM;
        }
        scratch[terms++] = term;
    }
    claim.terms = scratch;
    claim.sums = scratch + count;
    return verify_sums(&claim, terms, sums == terms ? PCLIB_TRUSTED : trust, count);
}
