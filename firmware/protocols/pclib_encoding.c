/* Points in the ZCash encoding. */
#include "pclib_private.h"

enum { COMPRESSED = 0x80, AT_INFINITY = 0x40, LARGER = 0x20, FLAGS = 0xe0, FLAG_BITS = 3 };

static size_t number_bytes(const pclib_device *device) {
    return (device->descriptor->p.bits + FLAG_BITS + 7) / 8;
}

size_t pclib_point_bytes(const pclib_device *device, pclib_group group) {
    return (size_t)group * number_bytes(device);
}

size_t pclib_scalar_bytes(const pclib_device *device) {
    return (device->descriptor->r.bits + 7) / 8;
}

/* Where the encoding's number `index` lies among the words. */
static size_t place_of(const pclib_device *device, pclib_group group, size_t index) {
    return (index ^ ((size_t)group - 1)) * device->descriptor->words;
}

pclib_error pclib_read_point(uint32_t *coded, const pclib_device *device, pclib_group group,
                             pclib_bytes bytes) {
    size_t words = device->descriptor->words, size = number_bytes(device);
    size_t all = pclib_point_words(device, group), shortest = pclib_point_bytes(device, group);
    if (bytes.size != shortest && bytes.size != 2 * shortest) return PCLIB_WRONG_LENGTH;
    uint32_t flags = bytes.data[0] & FLAGS, top = bytes.data[0] ^ flags;
    bool compressed = flags & COMPRESSED, fits = true;
    if (compressed != (bytes.size == shortest)) {
        return compressed ? PCLIB_WRONG_LENGTH : PCLIB_WRONG_FLAGS;
    }

    for (size_t i = 0; i < 2 * (size_t)group; i++) {
        uint32_t *number = coded + place_of(device, group, i);
        size_t start = i ? i * size : 1, end = (i + 1) * size;
        if (start >= bytes.size) start = end = 0;
        fits &= pclib_read_number(number, words, bytes.data + start, end - start);
        if (i == 0 && size <= 4 * words) number[(size - 1) / 4] |= top << (size - 1) % 4 * 8;
        if (i == 0 && size > 4 * words) fits &= !top;
        fits &= pclib_is_below(number, device->descriptor->p.value, words);
    }
    if (flags & AT_INFINITY) {
        if (flags & LARGER || !fits || !pclib_is_zero(coded, all)) return PCLIB_STRAY_BITS;
        compressed = false;
    }
    if (flags & LARGER && !compressed) return PCLIB_WRONG_FLAGS;
    coded[all + PCLIB_IS_COMPRESSED] = compressed;
    coded[all + PCLIB_IS_LARGER] = !!(flags & LARGER);
    coded[all + PCLIB_IS_INFINITY] = !!(flags & AT_INFINITY);
    return fits ? PCLIB_OK : PCLIB_OUT_OF_RANGE;
}

void pclib_code_point(uint32_t *coded, const pclib_device *device, pclib_group group,
                      const uint32_t *result) {
    size_t all = pclib_point_words(device, group);
    pclib_copy(coded, result, all);
    coded[all + PCLIB_IS_COMPRESSED] = coded[all + PCLIB_IS_LARGER] = 0;
    coded[all + PCLIB_IS_INFINITY] = pclib_is_zero(coded, all);
}

uint32_t pclib_is_larger(const pclib_device *device, pclib_group group, const uint32_t *y) {
    uint32_t half[PCLIB_MAX_WORDS], larger = 0;
    const uint32_t *p = device->descriptor->p.value;
    size_t words = device->descriptor->words;
    for (size_t i = 0; i < words; i++) half[i] = p[i] >> 1 | (i + 1 < words ? p[i + 1] << 31 : 0);
    for (size_t i = 0; i < (size_t)group; i++, y += words) {
        larger = pclib_is_below(half, y, words) | (larger & pclib_is_zero(y, words));
    }
    return larger;
}

pclib_error pclib_require_output(pclib_device *device, pclib_group group, size_t size) {
    size_t shortest = pclib_point_bytes(device, group);
    PCLIB_TRY(pclib_require_group(device, group));
    if (size == shortest || size == 2 * shortest) return PCLIB_OK;
    return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
}

void pclib_write_point(uint8_t *out, size_t size, const pclib_device *device, pclib_group group,
                       const uint32_t *result) {
    size_t each = number_bytes(device), all = pclib_point_words(device, group);
    for (size_t i = 0; i * each < size; i++) {
        const uint32_t *number = result + place_of(device, group, i);
        pclib_write_number(out + i * each, each, number, device->descriptor->words);
    }
    uint32_t flags = AT_INFINITY * pclib_is_zero(result, all);
    if (size == pclib_point_bytes(device, group)) {
        flags |= COMPRESSED | LARGER * pclib_is_larger(device, group, result + all / 2);
    }
    out[0] |= (uint8_t)flags;
}
