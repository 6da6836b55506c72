/* Everything that touches a secret key. No branch or address depends on one, not even on whether it
 * is in range: the work is done regardless, and its result is masked. */
#include "paircore_wipe.h"
#include "pclib_private.h"

enum { DIGEST = 32, BLOCK = 64, LEAST_SEED = 32, MOST_PARTS = 4 };
enum { MOST_FLAGS = 32 * (PCAXI_MAX_SCALAR_WORDS + 1) };

/* Below the frame that notes its depth: the walker and the hash, and 1 KB for a caller's own. A
 * device wipes its own stack. */
#define BENEATH (4096 + 4 * PC_SMALL_FRAMES)

typedef struct {
    uint8_t *out;
    size_t size;
    pclib_device *device;
    const pclib_suite *suite;
    pclib_bytes secret;         /* or the seed */
    const pclib_bytes *message; /* null for a public key; or KeyGen's info */
} request;

/* Keeps the output if `is_valid` is 1, and otherwise refuses the secret key. */
static int finish(const request *asked, uint32_t is_valid) {
    uint32_t refused = is_valid - 1;
    for (size_t i = 0; i < asked->size; i++) asked->out[i] &= (uint8_t)~refused;
    asked->device->blame.element = (pclib_element)(PCLIB_SECRET_KEY & refused);
    return (int)(PCLIB_OUT_OF_RANGE & refused);
}

static pclib_error wiped(pc_work *work, request *asked) {
    pclib_clear(asked->out, asked->size);
    return (pclib_error)pc_wiped(work, asked, BENEATH);
}

/* ---- KeyGen ---- */

/* `parts[0]` is left for the padded key. */
static pclib_error hmac(uint8_t *out, const pclib_hash *sha256, const uint8_t *key,
                        pclib_bytes *parts, size_t count) {
    uint8_t padded[BLOCK], inner[DIGEST];
    parts[0].data = padded, parts[0].size = BLOCK;
    for (size_t i = 0; i < BLOCK; i++) padded[i] = (i < DIGEST ? key[i] : 0) ^ 0x36;
    PCLIB_TRY(pclib_digest(inner, DIGEST, sha256, parts, count));
    for (size_t i = 0; i < BLOCK; i++) padded[i] ^= 0x36 ^ 0x5c;
    const pclib_bytes outer[] = {{padded, BLOCK}, {inner, DIGEST}};
    return pclib_digest(out, DIGEST, sha256, outer, 2);
}

/* The draft tries again with a new salt if the key is 0. That has a chance of 1 / r, and would be a
 * branch on the key, so here it is an error. */
static int derive(void *argument, uintptr_t *lowest) {
    static const pclib_bytes label = PCLIB_TEXT("BLS-SIG-KEYGEN-SALT-");
    const request *asked = argument;
    pclib_device *device = asked->device;
    const pclib_hash *sha256 = pclib_sha256_of(device);
    const pclib_modulus *r = &device->descriptor->r;
    uint8_t salt[DIGEST], extracted[DIGEST], expanded[2 * PCLIB_MAX_NUMBER_BYTES];
    uint32_t key[PCLIB_MAX_WORDS];
    size_t length = (3 * r->bits + 15) / 16;
    uint8_t ending[] = {0, (uint8_t)length, 0}; /* two bytes of length, and HKDF's counter */
    pclib_bytes parts[MOST_PARTS];
    pc_note_depth(lowest);
    if (asked->secret.size < LEAST_SEED) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_SEED, 0);
    }
    if (asked->size != pclib_scalar_bytes(device)) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
    }
    pclib_blame_nothing(device);

    PCLIB_TRY(pclib_digest(salt, DIGEST, sha256, &label, 1));
    parts[1] = asked->secret;
    parts[2].data = ending, parts[2].size = 1;
    PCLIB_TRY(hmac(extracted, sha256, salt, parts, 3));
    parts[1].data = expanded, parts[1].size = 0;
    parts[2] = *asked->message;
    parts[3].data = ending, parts[3].size = sizeof ending;
    for (size_t done = 0; done < length; done += DIGEST) {
        ending[2]++;
        PCLIB_TRY(hmac(expanded + done, sha256, extracted, parts, 4));
        parts[1].data = expanded + done, parts[1].size = DIGEST;
    }
    pclib_reduce(key, r->words, expanded, length, r);
    pclib_write_number(asked->out, asked->size, key, r->words);
    return finish(asked, pclib_is_zero(key, r->words) ^ 1);
}

pclib_error pclib_bls_keygen(uint8_t *secret, size_t size, pclib_device *device, pclib_bytes seed,
                             pclib_bytes info) {
    request asked = {secret, size, device, NULL, seed, &info};
    return wiped(derive, &asked);
}

/* ---- Multiplying by the key ---- */

typedef struct {
    const request *asked;
    pclib_bytes key; /* for the augmented scheme */
    const uint32_t *base;
    uint32_t scalar[PCLIB_MAX_WORDS], flags[MOST_FLAGS];
} signing;

static pclib_error make(void *context, pclib_piece *piece) {
    const signing *s = context;
    const request *asked = s->asked;
    switch (piece->field) {
    case PCLIB_FIELD_U:
        return pclib_bls_hash(piece->room, asked->device, asked->suite, s->key, *asked->message);
    case PCLIB_FIELD_SCALAR:
        piece->words = s->flags;
        return PCLIB_OK;
    default:
        pclib_code_point(piece->room, asked->device, piece->group, s->base);
        return PCLIB_OK;
    }
}

static pclib_error run(uint32_t *result, signing *s, pclib_job_name job, pclib_group group,
                       uint32_t options) {
    pclib_device *device = s->asked->device;
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {job, group, 1, options, make, s, NULL, result, words, 1};
    return pclib_run(device, &call);
}

static pclib_error multiply(uint8_t *out, size_t size, signing *s, pclib_group group,
                            const uint32_t *base) {
    uint32_t product[PCLIB_POINT_WORDS];
    pclib_device *device = s->asked->device;
    PCLIB_TRY(pclib_require_job(device, PCLIB_JOB_MULTIPLY, group));
    const pcaxi_comb *comb = device->descriptor->combs[group - PCLIB_G1];
    if (pcaxi_recode(comb, s->scalar, s->flags, MOST_FLAGS)) return PCLIB_NO_ROOM;
    s->base = base;
    PCLIB_TRY(run(product, s, PCLIB_JOB_MULTIPLY, group, PCAXI_NO_VALIDATE));
    pclib_write_point(out, size, device, group, product);
    return PCLIB_OK;
}

static pclib_error public_key(uint8_t *out, size_t size, signing *s) {
    pclib_group group = pclib_key_group(s->asked->suite);
    return multiply(out, size, s, group,
                    s->asked->device->descriptor->generators[group - PCLIB_G1]);
}

static pclib_error sign(signing *s) {
    uint8_t key[2 * PCLIB_MAX_NUMBER_BYTES];
    uint32_t hashed[PCLIB_POINT_WORDS];
    const request *asked = s->asked;
    const pclib_suite *suite = asked->suite;
    s->key.data = key, s->key.size = pclib_point_bytes(asked->device, pclib_key_group(suite));
    if (suite->scheme == PCLIB_AUG) PCLIB_TRY(public_key(key, s->key.size, s));
    pclib_job_name job = suite->tag.nonuniform ? PCLIB_JOB_ENCODE : PCLIB_JOB_HASH;
    PCLIB_TRY(run(hashed, s, job, suite->group, 0));
    return multiply(asked->out, asked->size, s, suite->group, hashed);
}

static int use_key(void *argument, uintptr_t *lowest) {
    const request *asked = argument;
    pclib_device *device = asked->device;
    const pclib_modulus *r = &device->descriptor->r;
    signing s;
    pc_note_depth(lowest);
    if (asked->message) {
        PCLIB_TRY(pclib_require_suite(device, asked->suite));
        PCLIB_TRY(pclib_require_signature(device, asked->suite, asked->size));
    } else {
        PCLIB_TRY(pclib_require_group(device, asked->suite->group));
        PCLIB_TRY(pclib_require_output(device, pclib_key_group(asked->suite), asked->size));
    }
    if (asked->secret.size != pclib_scalar_bytes(device)) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_SECRET_KEY, 0);
    }
    s.asked = asked;
    pclib_read_number(s.scalar, r->words, asked->secret.data, asked->secret.size);
    PCLIB_TRY(asked->message ? sign(&s) : public_key(asked->out, asked->size, &s));
    uint32_t is_zero = pclib_is_zero(s.scalar, r->words);
    return finish(asked, pclib_is_below(s.scalar, r->value, r->words) & (is_zero ^ 1));
}

pclib_error pclib_bls_public_key(uint8_t *key, size_t size, pclib_device *device,
                                 const pclib_suite *suite, pclib_bytes secret) {
    request asked = {key, size, device, suite, secret, NULL};
    return wiped(use_key, &asked);
}

pclib_error pclib_bls_sign(uint8_t *signature, size_t size, pclib_device *device,
                           const pclib_suite *suite, pclib_bytes secret, pclib_bytes message) {
    request asked = {signature, size, device, suite, secret, &message};
    return wiped(use_key, &asked);
}

pclib_error pclib_bls_prove(uint8_t *proof, size_t size, pclib_device *device,
                            const pclib_suite *suite, pclib_bytes secret) {
    pclib_suite own;
    const pclib_bytes nothing = {proof, 0};
    pclib_clear(proof, size);
    PCLIB_TRY(pclib_proof_suite(&own, device, suite));
    return pclib_bls_sign(proof, size, device, &own, secret, nothing);
}
