/* From a message to field elements, by section 5 of RFC 9380. */
#include "pclib_private.h"

enum {
    SECURITY_BITS = 128, /* the RFC's k, which bounds the bias of a reduced number */
    LEAST_DIGEST = 2 * SECURITY_BITS / 8,
    MOST_DIGEST = 64,
    MOST_IN_A_BYTE = 255,
};

pclib_error pclib_digest(uint8_t *out, size_t size, const pclib_hash *hash,
                         const pclib_bytes *parts, size_t count) {
    return hash->digest(hash->context, out, size, parts, count) ? PCLIB_OK : PCLIB_HASH_FAILED;
}

static bool is_usable(const pclib_hash *hash) {
    size_t bytes = hash->digest_bytes;
    return !bytes || (bytes >= LEAST_DIGEST && bytes <= MOST_DIGEST && hash->block_bytes > 0 &&
                      hash->block_bytes <= PCLIB_MOST_BLOCK);
}

/* XMD's later blocks. `parts` has room for one part, and then holds the tag and its length. */
static pclib_error chain(uint8_t *out, size_t size, const pclib_hash *hash, const uint8_t *seed,
                         pclib_bytes *parts) {
    uint8_t mixed[MOST_DIGEST + 1], spare[MOST_DIGEST];
    const uint8_t *previous = pclib_zeros;
    size_t bytes = hash->digest_bytes;
    pclib_last_block shared;
    shared.is_known = false;
    void *context = hash == &pclib_sha256 ? &shared : hash->context;
    parts[0].data = mixed, parts[0].size = bytes + 1;
    for (size_t done = 0, index = 1; done < size; done += bytes, index++) {
        uint8_t *block = size - done < bytes ? spare : out + done;
        for (size_t i = 0; i < bytes; i++) mixed[i] = seed[i] ^ previous[i];
        mixed[bytes] = (uint8_t)index;
        if (!hash->digest(context, block, bytes, parts, 3)) return PCLIB_HASH_FAILED;
        previous = block;
        volatile uint8_t *rest = out + done; /* so that this is no call of memcpy */
        for (size_t i = 0; block == spare && i < size - done; i++) rest[i] = spare[i];
    }
    return PCLIB_OK;
}

static pclib_error expand(uint8_t *out, size_t size, pclib_device *device, const pclib_tag *tag,
                          pclib_bytes prefix, pclib_bytes message) {
    static const char oversize[] = "H2C-OVERSIZE-DST-";
    const pclib_hash *hash = tag->hash ? tag->hash : pclib_sha256_of(device);
    size_t bytes = hash->digest_bytes;
    bool is_xmd = bytes > 0;
    if (!is_usable(hash)) return pclib_refuse(device, PCLIB_BAD_ARGUMENT, PCLIB_TAG, 0);
    if (!tag->dst.size) return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_TAG, 0);
    if (size > UINT16_MAX || (is_xmd && size > MOST_IN_A_BYTE * bytes)) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
    }

    uint8_t short_dst[MOST_DIGEST], seed[MOST_DIGEST];
    pclib_bytes dst = tag->dst;
    if (dst.size > MOST_IN_A_BYTE) {
        const pclib_bytes whole[] = {{(const uint8_t *)oversize, sizeof oversize - 1}, dst};
        dst.data = short_dst, dst.size = is_xmd ? bytes : LEAST_DIGEST;
        PCLIB_TRY(pclib_digest(short_dst, dst.size, hash, whole, 2));
    }
    const uint8_t length[] = {(uint8_t)(size >> 8), (uint8_t)size, 0}, dst_size = (uint8_t)dst.size;
    pclib_bytes parts[] = {
        {pclib_zeros, is_xmd ? hash->block_bytes : 0},
        prefix,
        message,
        {length, is_xmd ? 3 : 2},
        dst,
        {&dst_size, 1},
    };
    if (!is_xmd) return pclib_digest(out, size, hash, parts, 6);
    PCLIB_TRY(pclib_digest(seed, bytes, hash, parts, 6));
    return chain(out, size, hash, seed, parts + 3);
}

pclib_error pclib_expand_message(uint8_t *out, size_t size, pclib_device *device,
                                 const pclib_tag *tag, pclib_bytes message) {
    const pclib_bytes nothing = {message.data, 0};
    pclib_blame_nothing(device);
    pclib_error error = expand(out, size, device, tag, nothing, message);
    if (error) pclib_clear(out, size);
    return error;
}

pclib_error pclib_hash_to_field(uint32_t *u, pclib_device *device, pclib_group group,
                                const pclib_tag *tag, pclib_bytes prefix, pclib_bytes message) {
    uint8_t bytes[4 * (PCLIB_MAX_NUMBER_BYTES + SECURITY_BITS / 8)];
    const pclib_descriptor *curve = device->descriptor;
    size_t size = (curve->p.bits + SECURITY_BITS + 7) / 8;
    size_t count = (size_t)group * (tag->nonuniform ? 1 : 2);
    PCLIB_TRY(expand(bytes, count * size, device, tag, prefix, message));
    for (size_t i = 0; i < count; i++) {
        pclib_reduce(u + i * curve->words, curve->words, bytes + i * size, size, &curve->p);
    }
    return PCLIB_OK;
}
