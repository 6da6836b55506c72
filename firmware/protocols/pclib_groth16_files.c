/* Groth16's keys, proofs and public inputs, in the binary formats. */
#include "pclib_pairings.h"

enum { TOP = 0x80, SECOND = 0x40, FLAGS = TOP | SECOND };
enum { GNARK_COUNT = 4, ARKWORKS_COUNT = 8, WITNESS_HEADER = 3 * GNARK_COUNT }; /* bytes */
enum { PROOF_UNITS = 4, KEY_UNITS = 7, GNARK_KEY_UNITS = 9 }; /* before any count */

/* In units, from PCLIB_ALPHA to PCLIB_PROOF_C. gnark's key has a point of G1 at 1 and at 6. */
static const uint8_t PLACES[][PCLIB_PROOF_C - PCLIB_ALPHA + 1] = {
    {0, 1, 3, 5, 0, 0, 1, 3},
    {0, 2, 4, 7, 0, 0, 1, 3},
};

static size_t number_bytes(const pclib_device *device) {
    return (device->descriptor->p.bits + 7) / 8;
}

/* Both libraries put their flags in the spare bits of a number. */
static pclib_error open_frame(pclib_frame *frame, pclib_device *device, const pclib_file *file,
                              pclib_element element) {
    size_t spare = 8 * number_bytes(device) - device->descriptor->p.bits;
    uint8_t first = file->bytes.size ? file->bytes.data[0] : 0;
    pclib_refuse(device, PCLIB_OK, element, 0);
    if ((unsigned)file->format > PCLIB_ARKWORKS) return PCLIB_BAD_ARGUMENT;
    if (file->format != PCLIB_PLAIN && spare < 2) return PCLIB_WRONG_CURVE;
    frame->file = file;
    frame->encoding = PCLIB_ZCASH_POINTS;
    frame->unit = pclib_point_bytes(device, PCLIB_G1) << !(first & TOP);
    if (file->format == PCLIB_GNARK && spare == 2) {
        frame->encoding = PCLIB_GNARK_POINTS;
        frame->unit = number_bytes(device) << !(first & FLAGS);
    } else if (file->format == PCLIB_ARKWORKS && pclib_curve(device) != PCLIB_BLS12_381) {
        frame->encoding = PCLIB_ARKWORKS_POINTS;
        frame->unit = number_bytes(device); /* or twice that, which only the length tells */
    }
    return PCLIB_OK;
}

/* Reads a count, and moves past it. It is SIZE_MAX if it is missing, or far too large. */
static size_t take_count(const pclib_file *file, size_t *at) {
    bool is_gnark = file->format == PCLIB_GNARK;
    size_t size = is_gnark ? GNARK_COUNT : ARKWORKS_COUNT, count = 0, start = *at;
    if ((*at += size) > file->bytes.size) return SIZE_MAX;
    for (size_t i = 0; i < size; i++) {
        if (count >> 16) return SIZE_MAX;
        count = count << 8 | file->bytes.data[start + (is_gnark ? i : size - 1 - i)];
    }
    return count;
}

/* gnark's versions end a key with nothing; with a list of what is committed and one key for
 * commitments, which is unused if the list is empty; or with that list and a list of such keys. */
static pclib_error end_gnark_key(const pclib_frame *key, size_t at) {
    size_t size = key->file->bytes.size;
    for (int list = 0; list < 2 && at < size; list++) {
        size_t count = take_count(key->file, &at);
        if (count) return count == SIZE_MAX ? PCLIB_WRONG_LENGTH : PCLIB_HAS_COMMITMENTS;
        if (list == 0 && size - at == 4 * key->unit) return PCLIB_OK;
    }
    return at == size ? PCLIB_OK : PCLIB_WRONG_LENGTH;
}

static pclib_error find_ic(pclib_frame *key) {
    pclib_format format = key->file->format;
    size_t size = key->file->bytes.size, count, most;
    key->ic_at = (format == PCLIB_GNARK ? GNARK_KEY_UNITS : KEY_UNITS) * key->unit;
    count = format == PCLIB_PLAIN ? 0 : take_count(key->file, &key->ic_at);
    if (key->ic_at > size) return PCLIB_WRONG_LENGTH;
    bool is_whole = pclib_divides(&most, size - key->ic_at, key->unit);
    if (format == PCLIB_PLAIN) count = most;
    if (count == 0 || count > most) return PCLIB_WRONG_LENGTH;
    key->inputs = count - 1;
    if (key->inputs > PCLIB_MAX_ITEMS) return PCLIB_BAD_COUNT;
    if (format == PCLIB_GNARK) return end_gnark_key(key, key->ic_at + count * key->unit);
    return is_whole && count == most ? PCLIB_OK : PCLIB_WRONG_LENGTH;
}

pclib_error pclib_frame_key(pclib_frame *key, pclib_device *device, const pclib_file *file) {
    PCLIB_TRY(open_frame(key, device, file, PCLIB_VERIFYING_KEY));
    pclib_error error = find_ic(key);
    if (error != PCLIB_WRONG_LENGTH || key->encoding != PCLIB_ARKWORKS_POINTS) return error;
    key->unit *= 2;
    return find_ic(key);
}

/* gnark is big-endian, with the upper coefficient first and two flags in the first byte. arkworks
 * is the reverse in each, and both have x before y. */
static pclib_error read_flagged(uint32_t *coded, const pclib_device *device,
                                pclib_encoding encoding, pclib_group group, pclib_bytes bytes) {
    const pclib_descriptor *own = device->descriptor;
    size_t size = number_bytes(device), all = pclib_point_words(device, group);
    bool is_gnark = encoding == PCLIB_GNARK_POINTS, compressed = bytes.size == group * size;
    size_t flags_at = is_gnark ? 0 : bytes.size - 1;
    uint8_t flags = bytes.data[flags_at] & FLAGS, number[PCLIB_MAX_NUMBER_BYTES];
    bool infinity = flags == SECOND, fits = true;
    if (is_gnark ? compressed != !!flags : flags == FLAGS) return PCLIB_WRONG_FLAGS;

    pclib_clear(coded, 4 * all);
    for (size_t i = 0; i * size < bytes.size; i++) {
        uint32_t *words = coded + (is_gnark ? i ^ ((size_t)group - 1) : i) * own->words;
        for (size_t j = 0; j < size; j++) {
            size_t at = i * size + (is_gnark ? j : size - 1 - j);
            number[j] = bytes.data[at] ^ (at == flags_at ? flags : 0);
        }
        pclib_read_number(words, own->words, number, size);
        fits &= pclib_is_below(words, own->p.value, own->words);
    }
    if (infinity && !pclib_is_zero(coded, all)) return PCLIB_STRAY_BITS;
    coded[all + PCLIB_IS_COMPRESSED] = compressed && !infinity;
    coded[all + PCLIB_IS_LARGER] = compressed && flags == (is_gnark ? FLAGS : TOP);
    coded[all + PCLIB_IS_INFINITY] = infinity;
    return fits ? PCLIB_OK : PCLIB_OUT_OF_RANGE;
}

static pclib_error read_at(uint32_t *coded, const pclib_device *device, const pclib_frame *frame,
                           pclib_group group, size_t at) {
    pclib_bytes bytes = pclib_slice(frame->file->bytes, at, group * frame->unit);
    size_t all = pclib_point_words(device, group);
    pclib_error error = frame->encoding == PCLIB_ZCASH_POINTS
                            ? pclib_read_point(coded, device, group, bytes)
                            : read_flagged(coded, device, frame->encoding, group, bytes);
    if (error) return error == PCLIB_WRONG_LENGTH ? PCLIB_WRONG_FLAGS : error;
    if (frame->file->format == PCLIB_GNARK && !coded[all + PCLIB_IS_COMPRESSED]) {
        pclib_code_point(coded, device, group, coded); /* to gnark, (0, 0) is infinity */
    }
    return PCLIB_OK;
}

pclib_error pclib_read_framed(uint32_t *coded, pclib_device *device, const pclib_frame *frame,
                              pclib_element element, size_t index) {
    bool in_g2 =
        !index && (element == PCLIB_PROOF_B || (element >= PCLIB_BETA && element <= PCLIB_DELTA));
    size_t place = PLACES[frame->file->format == PCLIB_GNARK][element - PCLIB_ALPHA];
    size_t at =
        element == PCLIB_IC ? frame->ic_at + index * frame->unit : (place - index) * frame->unit;
    pclib_refuse(device, PCLIB_OK, element, index);
    PCLIB_TRY(read_at(coded, device, frame, in_g2 ? PCLIB_G2 : PCLIB_G1, at));
    /* Without gamma the inputs would not count, and without delta C would not. */
    if (!in_g2 || (element != PCLIB_GAMMA && element != PCLIB_DELTA)) return PCLIB_OK;
    size_t all = pclib_point_words(device, PCLIB_G2);
    return coded[all + PCLIB_IS_INFINITY] ? PCLIB_INFINITY : PCLIB_OK;
}

/* gnark's later versions add the commitments, and a proof of knowledge of them. With none, that
 * proof is infinity, in either form. */
static pclib_error end_gnark_proof(pclib_device *device, const pclib_frame *proof, size_t at) {
    uint32_t point[PCLIB_ROOM];
    size_t count = take_count(proof->file, &at), size = proof->file->bytes.size, points;
    if (count == SIZE_MAX) return PCLIB_WRONG_LENGTH;
    if (count) {
        bool is_whole = pclib_divides(&points, size - at, proof->unit) && points == count + 1;
        return is_whole ? PCLIB_HAS_COMMITMENTS : PCLIB_WRONG_LENGTH;
    }
    const pclib_frame last = {proof->file, proof->encoding, size - at, 0, 0};
    if (last.unit != number_bytes(device) && last.unit != 2 * number_bytes(device)) {
        return PCLIB_WRONG_LENGTH;
    }
    PCLIB_TRY(read_at(point, device, &last, PCLIB_G1, at));
    size_t all = pclib_point_words(device, PCLIB_G1);
    return point[all + PCLIB_IS_INFINITY] ? PCLIB_OK : PCLIB_HAS_COMMITMENTS;
}

pclib_error pclib_frame_proof(pclib_frame *proof, pclib_device *device, const pclib_file *file) {
    PCLIB_TRY(open_frame(proof, device, file, PCLIB_PROOF));
    size_t size = file->bytes.size, at = PROOF_UNITS * proof->unit;
    if (proof->encoding == PCLIB_ARKWORKS_POINTS && size != at) proof->unit *= 2, at *= 2;
    if (size == at) return PCLIB_OK;
    return file->format == PCLIB_GNARK ? end_gnark_proof(device, proof, at) : PCLIB_WRONG_LENGTH;
}

/* What is left over from whole numbers is a header: their count, and before that in a witness of
 * gnark, the counts of the public and of the secret ones. */
pclib_error pclib_frame_inputs(pclib_file *bare, pclib_device *device, const pclib_file *file,
                               size_t count) {
    size_t each = pclib_scalar_bytes(device), given, at = 0;
    pclib_refuse(device, PCLIB_OK, PCLIB_PUBLIC_INPUTS, 0);
    if ((unsigned)file->format > PCLIB_ARKWORKS) return PCLIB_BAD_ARGUMENT;
    pclib_divides(&given, file->bytes.size, each);
    size_t header = file->bytes.size - given * each;
    if (file->format == PCLIB_GNARK && header == WITNESS_HEADER) {
        if (take_count(file, &at) != given || take_count(file, &at)) return PCLIB_WRONG_LENGTH;
    }
    if (header && (file->format == PCLIB_PLAIN || take_count(file, &at) != given || at != header)) {
        return PCLIB_WRONG_LENGTH;
    }
    bare->format = file->format;
    bare->bytes = header ? pclib_slice(file->bytes, header, given * each) : file->bytes;
    return given == count ? PCLIB_OK : PCLIB_WRONG_COUNT;
}

pclib_error pclib_read_input(uint32_t *out, pclib_device *device, const pclib_file *bare,
                             size_t index) {
    uint8_t reversed[PCLIB_MAX_NUMBER_BYTES];
    size_t size = pclib_scalar_bytes(device);
    pclib_bytes bytes = pclib_slice(bare->bytes, index * size, size);
    if (bare->format == PCLIB_ARKWORKS) {
        for (size_t i = 0; i < size; i++) reversed[i] = bytes.data[size - 1 - i];
        bytes.data = reversed;
    }
    pclib_refuse(device, PCLIB_OK, PCLIB_PUBLIC_INPUT, index);
    return pclib_read_scalar(out, device, bytes);
}
