/* What signing and verifying have in common. */
#include "pclib_private.h"

pclib_error pclib_require_suite(pclib_device *device, const pclib_suite *suite) {
    PCLIB_TRY(pclib_require_group(device, suite->group));
    if ((unsigned)suite->scheme > PCLIB_POP) return PCLIB_BAD_ARGUMENT;
    return suite->tag.dst.size ? PCLIB_OK : pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_TAG, 0);
}

int pclib_compare(pclib_bytes a, pclib_bytes b) {
    if (a.size != b.size) return a.size < b.size ? -1 : 1;
    for (size_t i = 0; i < a.size && a.data != b.data; i++) {
        if (a.data[i] != b.data[i]) return a.data[i] - b.data[i];
    }
    return 0;
}

pclib_error pclib_proof_suite(pclib_suite *out, pclib_device *device, const pclib_suite *suite) {
    out->tag.dst = out->proof_dst = suite->proof_dst;
    out->tag.hash = suite->tag.hash;
    out->tag.nonuniform = suite->tag.nonuniform;
    out->group = suite->group;
    out->scheme = PCLIB_AUG;
    /* Under one tag, whoever gets a key's own bytes signed would have its proof. */
    if (pclib_compare(suite->proof_dst, suite->tag.dst)) return PCLIB_OK;
    return pclib_refuse(device, PCLIB_BAD_ARGUMENT, PCLIB_TAG, 0);
}

pclib_error pclib_bls_hash(uint32_t *u, pclib_device *device, const pclib_suite *suite,
                           pclib_bytes key, pclib_bytes message) {
    uint8_t compressed[2 * PCLIB_MAX_NUMBER_BYTES];
    pclib_group group = pclib_key_group(suite);
    size_t size = pclib_point_bytes(device, group);
    if (suite->scheme != PCLIB_AUG) {
        key.size = 0;
    } else if (key.size != size) {
        uint32_t coded[PCLIB_ROOM];
        PCLIB_TRY(pclib_read_point(coded, device, group, key));
        pclib_write_point(compressed, size, device, group, coded);
        key.data = compressed, key.size = size;
    }
    return pclib_hash_to_field(u, device, suite->group, &suite->tag, key, message);
}

pclib_error pclib_require_signature(pclib_device *device, const pclib_suite *suite, size_t size) {
    PCLIB_TRY(pclib_require_group(device, suite->group));
    if (size == pclib_point_bytes(device, suite->group)) return PCLIB_OK;
    return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
}
