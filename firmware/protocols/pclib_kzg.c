/* KZG proofs, by EIP-4844: e(y G - z proof - commitment, H) e(proof, [tau] H) = 1. */
#include "pclib_pairings.h"

/* A prepared set-up. Any lines follow the point. */
enum { STAMP, HAS_LINES, TAU };

enum {
    SCALAR = 32,
    POINT = 48,
    NUMBER_WORDS = POINT / 4,
    BLOB_NUMBERS = PCLIB_BLOB_BYTES / SCALAR
};
enum { VERSION = 1 }; /* the first byte of a versioned hash */

/* The second point of G2 in the set-up of Ethereum's ceremony. */
static const uint32_t ETHEREUM_TAU[4][NUMBER_WORDS] = {
    {0x20c1def2, 0xc98edada, 0x621000ed, 0x087041de, 0x7ba4c60b, 0xa3685147, 0xcceceac9, 0x3926c911,
     0xb38608e2, 0x734429b7, 0x53492714, 0x185cbfee},
    {0xf3499f72, 0xafaaab24, 0x0cb452d2, 0x2914e587, 0x615ac53d, 0x1009a2ce, 0xcbfbefa8, 0x26187075,
     0x230af389, 0x843bc287, 0x8cdeb128, 0x15bfd7dd},
    {0xbb832a99, 0xee689bfb, 0x5941f383, 0x4ce26d10, 0x96a9c979, 0xe82451a4, 0x0e28de18, 0x13156949,
     0x99d1fca2, 0xd7d5ee85, 0xb96b626d, 0x014353bd},
    {0x0d0a154f, 0x23048ef3, 0x3d7ac9cd, 0x9495346f, 0x9bfa0789, 0xda5ed1ba, 0xfc63671f, 0xef79de09,
     0xe0181b4b, 0x03432fca, 0x0a325295, 0x1666c54b},
};

static pclib_error require_ethereum(pclib_device *device) {
    pclib_blame_nothing(device);
    return pclib_curve(device) == PCLIB_BLS12_381 ? PCLIB_OK : PCLIB_WRONG_CURVE;
}

static pclib_error ethereum_tau(uint32_t *tau, pclib_device *device) {
    size_t words = device->descriptor->words;
    PCLIB_TRY(require_ethereum(device));
    pclib_clear(tau, 4 * pclib_point_words(device, PCLIB_G2));
    for (size_t i = 0; i < 4; i++) pclib_copy(tau + i * words, ETHEREUM_TAU[i], NUMBER_WORDS);
    return PCLIB_OK;
}

size_t pclib_kzg_setup_words(const pclib_device *device, bool with_lines) {
    return TAU + pclib_point_words(device, PCLIB_G2) + (with_lines ? pclib_lines_words(device) : 0);
}

static pclib_error prepare(uint32_t *setup, size_t room, pclib_device *device, pclib_bytes given) {
    uint32_t *tau = setup + TAU;
    pclib_list list = {device, PCLIB_SETUP, &given, NULL};
    pclib_two_pairs pairs = {device, {tau, tau}, {device->descriptor->generators[1], tau}, NULL};
    PCLIB_TRY(given.size ? pclib_decompress(tau, device, PCLIB_G2, 1, PCLIB_VALIDATE,
                                            pclib_make_listed, NULL, &list)
                         : ethereum_tau(tau, device));
    size_t words = pclib_point_words(device, PCLIB_G2);
    if (pclib_is_zero(tau, words)) return pclib_refuse(device, PCLIB_INFINITY, PCLIB_SETUP, 0);
    setup[STAMP] = pclib_stamp(device);
    setup[HAS_LINES] = room >= pclib_kzg_setup_words(device, true);
    return setup[HAS_LINES] ? pclib_store_lines(tau + words, &pairs) : PCLIB_OK;
}

pclib_error pclib_kzg_prepare(uint32_t *setup, size_t room, pclib_device *device, pclib_bytes tau) {
    pclib_blame_nothing(device);
    bool fits = room >= pclib_kzg_setup_words(device, false);
    pclib_error error = fits ? prepare(setup, room, device, tau) : PCLIB_NO_ROOM;
    if (error) pclib_clear(setup, 4 * room);
    return error;
}

enum { COMMITMENT, PROOF, GENERATOR, TERMS };

typedef struct {
    pclib_device *device;
    pclib_bytes given[GENERATOR];
    uint32_t scalars[TERMS][PCLIB_MAX_WORDS]; /* 1, z and y */
    uint32_t points[GENERATOR][PCLIB_POINT_WORDS / 2], result[PCLIB_POINT_WORDS / 2];
} opening;

static pclib_error make_given(void *context, pclib_piece *piece) {
    const opening *o = context;
    pclib_bytes given = o->given[piece->item];
    pclib_refuse(o->device, PCLIB_OK, piece->item == PROOF ? PCLIB_PROOF : PCLIB_COMMITMENT, 0);
    if (given.size != pclib_point_bytes(o->device, PCLIB_G1)) return PCLIB_WRONG_LENGTH;
    return pclib_read_point(piece->room, o->device, PCLIB_G1, given);
}

static void take_given(void *context, size_t index) {
    opening *o = context;
    pclib_copy(o->points[index], o->result, pclib_point_words(o->device, PCLIB_G1));
}

static pclib_error make_term(void *context, pclib_piece *piece) {
    const opening *o = context;
    const pclib_descriptor *own = o->device->descriptor;
    const uint32_t *scalar = o->scalars[piece->item];
    if (piece->field == PCLIB_FIELD_POINT) {
        const uint32_t *point =
            piece->item == GENERATOR ? own->generators[0] : o->points[piece->item];
        pclib_code_point(piece->room, o->device, PCLIB_G1, point);
    } else if (piece->item == GENERATOR) {
        pclib_copy(piece->room, scalar, own->r.words);
    } else {
        uint64_t gap = 0;
        for (size_t i = 0; i < own->r.words; i++) {
            piece->room[i] = (uint32_t)(gap = (uint64_t)own->r.value[i] - scalar[i] - (gap >> 63));
        }
    }
    return PCLIB_OK;
}

/* The opening has its z and y. */
static pclib_error verify(opening *o, pclib_device *device, const uint32_t *setup,
                          pclib_bytes commitment, pclib_bytes proof) {
    uint32_t tau[PCLIB_POINT_WORDS];
    pclib_two_pairs pairs = {
        device, {o->result, o->points[PROOF]}, {device->descriptor->generators[1], tau}, NULL};
    if (setup) {
        if (setup[STAMP] != pclib_stamp(device)) {
            return pclib_refuse(device, PCLIB_WRONG_CURVE, PCLIB_SETUP, 0);
        }
        pairs.q[1] = setup + TAU;
        if (setup[HAS_LINES]) pairs.lines = setup + pclib_kzg_setup_words(device, false);
    } else {
        PCLIB_TRY(ethereum_tau(tau, device));
    }
    o->device = device;
    o->given[COMMITMENT] = commitment;
    o->given[PROOF] = proof;
    pclib_clear(o->scalars[COMMITMENT], sizeof *o->scalars);
    o->scalars[COMMITMENT][0] = 1;
    PCLIB_TRY(pclib_decompress(o->result, device, PCLIB_G1, 2, PCLIB_VALIDATE, make_given,
                               take_given, o));
    PCLIB_TRY(pclib_product(o->result, device, PCLIB_G1, TERMS, PCLIB_TRUSTED, make_term, o));
    return pclib_check_two(&pairs);
}

pclib_error pclib_kzg_verify(pclib_device *device, const uint32_t *setup, pclib_bytes commitment,
                             pclib_bytes z, pclib_bytes y, pclib_bytes proof) {
    opening o;
    pclib_refuse(device, PCLIB_OK, PCLIB_KZG_Z, 0);
    PCLIB_TRY(pclib_read_scalar(o.scalars[PROOF], device, z));
    pclib_refuse(device, PCLIB_OK, PCLIB_KZG_Y, 0);
    PCLIB_TRY(pclib_read_scalar(o.scalars[GENERATOR], device, y));
    return verify(&o, device, setup, commitment, proof);
}

pclib_error pclib_kzg_verify_blob(pclib_device *device, const uint32_t *setup, pclib_bytes blob,
                                  pclib_bytes commitment, pclib_bytes proof) {
    static const uint8_t domain[32] = {'F',
                                       'S',
                                       'B',
                                       'L',
                                       'O',
                                       'B',
                                       'V',
                                       'E',
                                       'R',
                                       'I',
                                       'F',
                                       'Y',
                                       '_',
                                       'V',
                                       '1',
                                       '_',
                                       [30] = BLOB_NUMBERS >> 8};
    const pclib_bytes parts[] = {{domain, sizeof domain}, blob, commitment};
    const pclib_modulus *r = &device->descriptor->r;
    uint8_t challenge[SCALAR];
    opening o;
    PCLIB_TRY(require_ethereum(device));
    if (blob.size != PCLIB_BLOB_BYTES)
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_BLOB, 0);
    PCLIB_TRY(pclib_digest(challenge, SCALAR, pclib_sha256_of(device), parts, 3));
    pclib_reduce(o.scalars[PROOF], r->words, challenge, SCALAR, r);
    PCLIB_TRY(pclib_evaluate_blob(o.scalars[GENERATOR], device, blob, o.scalars[PROOF]));
    return verify(&o, device, setup, commitment, proof);
}

pclib_error pclib_kzg_point_evaluation(uint8_t *out, pclib_device *device, const uint32_t *setup,
                                       pclib_bytes input) {
    enum {
        AT_Z = SCALAR,
        AT_Y = 2 * SCALAR,
        AT_COMMITMENT = 3 * SCALAR,
        AT_PROOF = AT_COMMITMENT + POINT
    };
    const uint32_t numbers = BLOB_NUMBERS;
    uint8_t hash[SCALAR];
    pclib_clear(out, 2 * SCALAR);
    PCLIB_TRY(require_ethereum(device));
    if (input.size != AT_PROOF + POINT)
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_INPUT, 0);
    pclib_bytes commitment = pclib_slice(input, AT_COMMITMENT, POINT);
    PCLIB_TRY(pclib_digest(hash, SCALAR, pclib_sha256_of(device), &commitment, 1));
    hash[0] = VERSION;
    for (size_t i = 0; i < SCALAR; i++) {
        if (hash[i] != input.data[i])
            return pclib_refuse(device, PCLIB_WRONG_HASH, PCLIB_VERSIONED_HASH, 0);
    }
    PCLIB_TRY(pclib_kzg_verify(device, setup, commitment, pclib_slice(input, AT_Z, SCALAR),
                               pclib_slice(input, AT_Y, SCALAR),
                               pclib_slice(input, AT_PROOF, POINT)));
    pclib_write_number(out, SCALAR, &numbers, 1);
    pclib_write_number(out + SCALAR, SCALAR, device->descriptor->r.value, SCALAR / 4);
    return PCLIB_OK;
}
