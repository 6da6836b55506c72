/* Everything that touches a secret key. No branch or address depends on one, not even on whether it
 * is in range: the work is done regardless, and its result is masked. */
#include "paircore_wipe.h"
#include "pclib_private.h"

enum { DIGEST = 32, BLOCK = 64, LEAST_SEED = 32, MOST_PARTS = 4 };
enum { MOST_FLAGS = 32 * (PCAXI_MAX_SCALAR_WORDS + 1), MOST_BLINDING_FLAGS = 64 };

/* Below the frame that notes its depth: the walker and the hash, and 1 KB for a caller's own. A
 * device wipes its own stack. */
#define BENEATH (4096 + 4 * PC_SMALL_FRAMES)

typedef struct {
    uint8_t *out;
    size_t size;
    pclib_device *device;
    const pclib_suite *suite;
    const pclib_bytes *secret;  /* the key's shares, or the seed */
    size_t shares;              /* 1 for a whole key */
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
    if (asked->secret->size < LEAST_SEED) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_SEED, 0);
    }
    if (asked->size != pclib_scalar_bytes(device)) {
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
    }
    pclib_blame_nothing(device);

    PCLIB_TRY(pclib_digest(salt, DIGEST, sha256, &label, 1));
    parts[1] = *asked->secret;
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
    request asked = {secret, size, device, NULL, &seed, 1, &info};
    return wiped(derive, &asked);
}

/* ---- Multiplying by the key ---- */

typedef struct {
    const request *asked;
    uint32_t *flags, *random; /* the second is null unless the core is hardened */
    size_t room;              /* for flags */
    pclib_bytes key;          /* for the augmented scheme */
    const uint32_t *point;    /* the next job's base, or its public key */
    uint32_t shares[2][PCLIB_MAX_WORDS], is_zero;
} signing;

static pclib_error make(void *context, pclib_piece *piece) {
    const signing *s = context;
    const request *asked = s->asked;
    size_t half = piece->count / 2;
    switch (piece->field) {
    case PCLIB_FIELD_U:
        PCLIB_TRY(
            pclib_bls_hash(piece->room, asked->device, asked->suite, s->key, *asked->message));
        if (s->random && asked->suite->tag.nonuniform) {
            pclib_copy(piece->room + half, piece->room, half);
        }
        return PCLIB_OK;
    case PCLIB_FIELD_SCALAR:
        piece->words = s->flags;
        return PCLIB_OK;
    default:
        pclib_code_point(piece->room, asked->device, piece->group, s->point);
        return PCLIB_OK;
    }
}

/* The caller gave no point, so a point that is refused is one that the device computed wrongly. */
static pclib_error run(uint32_t *result, signing *s, pclib_job_name job, pclib_group group,
                       uint32_t options) {
    pclib_device *device = s->asked->device;
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {
        job, group, job != PCLIB_JOB_BLS_SIGN, options, make, s, NULL, result, words, 1,
    };
    pclib_error error = pclib_run(device, &call);
    if (error < PCLIB_OUT_OF_RANGE || error > PCLIB_NOT_IN_SUBGROUP) return error;
    return pclib_refuse(device, s->random ? PCLIB_ALERT : PCLIB_DEVICE_FAILED, PCLIB_NO_ELEMENT, 0);
}

/* Only a hardened core takes the second share. */
static pclib_error recode(signing *s, pclib_group group, const uint32_t *first,
                          const uint32_t *second) {
    pclib_device *device = s->asked->device;
    const pcaxi_comb *comb = device->descriptor->combs[group - PCLIB_G1];
    if (!s->random) return pcaxi_recode(comb, first, s->flags, s->room) ? PCLIB_NO_ROOM : PCLIB_OK;
    size_t count = comb->random_words;
    const pclib_call call = {
        PCLIB_JOB_RANDOM, PCLIB_G1, comb->random_items, 0, NULL, NULL, NULL, s->random, count, 1,
    };
    if (count > PCAXI_MAX_RANDOM_WORDS) return PCLIB_NO_ROOM;
    PCLIB_TRY(pclib_run(device, &call));
    pcaxi_error error =
        pcaxi_recode_shares(comb, first, second, s->random, count, s->flags, s->room);
    return error ? PCLIB_NO_ROOM : PCLIB_OK;
}

static pclib_error multiply(uint32_t *product, signing *s, pclib_group group, const uint32_t *base,
                            const uint32_t *first, const uint32_t *second) {
    PCLIB_TRY(pclib_require_job(s->asked->device, PCLIB_JOB_MULTIPLY, group));
    PCLIB_TRY(recode(s, group, first, second));
    s->point = base;
    return run(product, s, PCLIB_JOB_MULTIPLY, group, PCAXI_NO_VALIDATE);
}

static const uint32_t *generator(const signing *s) {
    return s->asked->device->descriptor->generators[pclib_key_group(s->asked->suite) - PCLIB_G1];
}

/* As words and as bytes. It shows whether two shares cancel, without their being added up. */
static pclib_error public_key(uint32_t *key, uint8_t *out, size_t size, signing *s) {
    pclib_device *device = s->asked->device;
    pclib_group group = pclib_key_group(s->asked->suite);
    PCLIB_TRY(multiply(key, s, group, generator(s), s->shares[0], s->shares[1]));
    s->is_zero |= pclib_is_zero(key, pclib_point_words(device, group));
    pclib_write_point(out, size, device, group, key);
    return PCLIB_OK;
}

/* A hardened core's. The public key is in `point`, and the signature takes its place. */
static pclib_error sign_and_check(uint32_t *point, signing *s) {
    const pclib_descriptor *curve = s->asked->device->descriptor;
    const pclib_suite *suite = s->asked->suite;
    pclib_group keys = pclib_key_group(suite);
    uint32_t small[PCLIB_MAX_WORDS];
    pclib_clear(small, sizeof small);

    /* The key 0 would fail the check and lock the core, so 1 signs in its place. */
    small[0] = s->is_zero;
    pclib_add_modulo(s->shares[0], small, &curve->r);
    for (size_t i = 0; i < pclib_point_words(s->asked->device, keys); i++) {
        point[i] |= generator(s)[i] & (0 - s->is_zero);
    }

    /* A nonuniform tag's one field element is sent twice, which doubles the hash, so half the key
     * signs. Its public key comes from the one that is hashed, so the check covers both. */
    if (suite->tag.nonuniform) {
        small[0] = 1;
        pclib_halve(small, &curve->r);
        PCLIB_TRY(multiply(point, s, keys, point, small, NULL));
        for (size_t i = 0; i < 2; i++) pclib_halve(s->shares[i], &curve->r);
    }
    PCLIB_TRY(recode(s, suite->group, s->shares[0], s->shares[1]));
    s->point = point;
    return run(point, s, PCLIB_JOB_BLS_SIGN, suite->group, PCAXI_NO_VALIDATE);
}

static pclib_error sign(uint32_t *point, signing *s) {
    uint8_t key[2 * PCLIB_MAX_NUMBER_BYTES];
    const request *asked = s->asked;
    const pclib_suite *suite = asked->suite;
    s->key.data = key, s->key.size = pclib_point_bytes(asked->device, pclib_key_group(suite));
    if (s->random || suite->scheme == PCLIB_AUG) PCLIB_TRY(public_key(point, key, s->key.size, s));
    if (s->random) {
        PCLIB_TRY(sign_and_check(point, s));
    } else {
        pclib_job_name job = suite->tag.nonuniform ? PCLIB_JOB_ENCODE : PCLIB_JOB_HASH;
        PCLIB_TRY(run(point, s, job, suite->group, 0));
        PCLIB_TRY(multiply(point, s, suite->group, point, s->shares[0], NULL));
    }
    pclib_write_point(asked->out, asked->size, asked->device, suite->group, point);
    return PCLIB_OK;
}

static int use_key(signing *s, uintptr_t *lowest) {
    const request *asked = s->asked;
    pclib_device *device = asked->device;
    const pclib_modulus *r = &device->descriptor->r;
    uint32_t point[PCLIB_POINT_WORDS], fits[2] = {1, 1};
    pc_note_depth(lowest);
    if (asked->message) {
        PCLIB_TRY(pclib_require_suite(device, asked->suite));
        PCLIB_TRY(pclib_require_signature(device, asked->suite, asked->size));
    } else {
        PCLIB_TRY(pclib_require_group(device, asked->suite->group));
        PCLIB_TRY(pclib_require_output(device, pclib_key_group(asked->suite), asked->size));
    }
    pclib_clear(s->shares[1], sizeof s->shares[1]);
    for (size_t i = 0; i < asked->shares; i++) {
        if (asked->secret[i].size != pclib_scalar_bytes(device)) {
            return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_SECRET_KEY, i);
        }
        pclib_read_number(s->shares[i], r->words, asked->secret[i].data, asked->secret[i].size);
        fits[i] = pclib_is_below(s->shares[i], r->value, r->words);
    }
    s->is_zero = 0;
    if (!s->random) {
        pclib_add_modulo(s->shares[0], s->shares[1], r);
        s->is_zero = pclib_is_zero(s->shares[0], r->words);
    }
    PCLIB_TRY(asked->message ? sign(point, s) : public_key(point, asked->out, asked->size, s));
    device->blame.index = fits[0] & (fits[1] ^ 1);
    return finish(asked, fits[0] & fits[1] & (s->is_zero ^ 1));
}

/* These two have a frame each, so that only a hardened core's host needs the larger stack. */
static int use_whole_key(void *asked, uintptr_t *lowest) {
    uint32_t flags[MOST_FLAGS];
    signing s;
    s.asked = asked, s.flags = flags, s.room = MOST_FLAGS, s.random = NULL;
    return use_key(&s, lowest);
}

static int use_shares(void *asked, uintptr_t *lowest) {
    uint32_t flags[2 * (MOST_BLINDING_FLAGS + MOST_FLAGS)], random[PCAXI_MAX_RANDOM_WORDS];
    signing s;
    s.asked = asked, s.flags = flags, s.room = sizeof flags / sizeof *flags, s.random = random;
    return use_key(&s, lowest);
}

static pclib_error with_key(uint8_t *out, size_t size, pclib_device *device,
                            const pclib_suite *suite, const pclib_bytes *secret, size_t shares,
                            const pclib_bytes *message) {
    request asked = {out, size, device, suite, secret, shares, message};
    return wiped(device->descriptor->combs[0]->sharing ? use_shares : use_whole_key, &asked);
}

static pclib_error prove(uint8_t *proof, size_t size, pclib_device *device,
                         const pclib_suite *suite, const pclib_bytes *secret, size_t shares) {
    pclib_suite own;
    const pclib_bytes nothing = {proof, 0};
    pclib_clear(proof, size);
    PCLIB_TRY(pclib_proof_suite(&own, device, suite));
    return with_key(proof, size, device, &own, secret, shares, &nothing);
}

pclib_error pclib_bls_public_key(uint8_t *key, size_t size, pclib_device *device,
                                 const pclib_suite *suite, pclib_bytes secret) {
    return with_key(key, size, device, suite, &secret, 1, NULL);
}

pclib_error pclib_bls_sign(uint8_t *signature, size_t size, pclib_device *device,
                           const pclib_suite *suite, pclib_bytes secret, pclib_bytes message) {
    return with_key(signature, size, device, suite, &secret, 1, &message);
}

pclib_error pclib_bls_prove(uint8_t *proof, size_t size, pclib_device *device,
                            const pclib_suite *suite, pclib_bytes secret) {
    return prove(proof, size, device, suite, &secret, 1);
}

pclib_error pclib_bls_public_key_shared(uint8_t *key, size_t size, pclib_device *device,
                                        const pclib_suite *suite, const pclib_bytes shares[2]) {
    return with_key(key, size, device, suite, shares, 2, NULL);
}

pclib_error pclib_bls_sign_shared(uint8_t *signature, size_t size, pclib_device *device,
                                  const pclib_suite *suite, const pclib_bytes shares[2],
                                  pclib_bytes message) {
    return with_key(signature, size, device, suite, shares, 2, &message);
}

pclib_error pclib_bls_prove_shared(uint8_t *proof, size_t size, pclib_device *device,
                                   const pclib_suite *suite, const pclib_bytes shares[2]) {
    return prove(proof, size, device, suite, shares, 2);
}
