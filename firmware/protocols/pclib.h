/* Pairing protocols on bytes, for a paircore or for a CPU.
 *
 * Freestanding C11, with no heap and no state of its own. Every function checks all of its input,
 * and only PCLIB_OK means success: a false signature is an error like any other. After an error,
 * the outputs are zeros. An output may not overlap an input. */
#ifndef PCLIB_H /* a guard, since the exports of two curves each have a copy */
#define PCLIB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum {
    PCLIB_OK = 0,

    /* The input is well formed, and false. */
    PCLIB_FALSE,
    PCLIB_REPEATED_MESSAGE, /* which the basic scheme forbids */
    PCLIB_KEYS_CANCEL,      /* keys that sign one message add up to infinity */

    /* An element is refused. The device's `blame` says which. */
    PCLIB_WRONG_LENGTH,
    PCLIB_WRONG_FLAGS,
    PCLIB_STRAY_BITS,   /* beside the flag for infinity */
    PCLIB_OUT_OF_RANGE, /* a coordinate is not below p, or a secret key is not in [1, r) */
    PCLIB_NOT_ON_CURVE,
    PCLIB_NOT_IN_SUBGROUP,
    PCLIB_INFINITY,        /* which is no key */
    PCLIB_WRONG_PADDING,   /* the top bytes of a precompile's number are not zero */
    PCLIB_WRONG_HASH,      /* a versioned hash is not the commitment's */
    PCLIB_WRONG_COUNT,     /* of public inputs, for the key */
    PCLIB_HAS_COMMITMENTS, /* gnark's extension of Groth16, which is not supported */

    /* The call is at fault. */
    PCLIB_BAD_ARGUMENT, /* such as an unknown group or scheme */
    PCLIB_BAD_COUNT,    /* more than PCLIB_MAX_ITEMS, or none where one is needed */
    PCLIB_NO_ROOM,      /* too little scratch memory */
    PCLIB_WRONG_CURVE,  /* the device's curve is not that of the precompile, format or prepared data
                         */

    /* The device is at fault. */
    PCLIB_NO_SUCH_JOB,   /* its program lacks the job: export it with `--profile suite` */
    PCLIB_WRONG_DEVICE,  /* the core is not the one that this export describes */
    PCLIB_DEVICE_FAILED, /* its `fault` has the driver's or the CPU library's own error */
    PCLIB_HASH_FAILED,   /* the caller's hash function returned false */
    PCLIB_ALERT,         /* the core computed wrongly, and that was caught: reset it */
    PCLIB_NO_ENTROPY,    /* a hardened core's entropy source gave nothing, or is stuck */
} pclib_error;

typedef enum {
    PCLIB_NO_ELEMENT = 0,
    PCLIB_OUTPUT,
    PCLIB_POINT,
    PCLIB_SCALAR,
    PCLIB_TAG,
    PCLIB_MESSAGE,
    PCLIB_KEY,
    PCLIB_SIGNATURE,
    PCLIB_SECRET_KEY,
    PCLIB_SEED,
    PCLIB_PAIR_P,
    PCLIB_PAIR_Q,
    PCLIB_INPUT,  /* a precompile's, as a whole */
    PCLIB_NUMBER, /* that is mapped to a curve */
    PCLIB_VERSIONED_HASH,
    PCLIB_SETUP,
    PCLIB_COMMITMENT,
    PCLIB_PROOF,
    PCLIB_KZG_Z,
    PCLIB_KZG_Y,
    PCLIB_BLOB, /* the index is that of a number in it */
    PCLIB_VERIFYING_KEY,
    PCLIB_ALPHA,
    PCLIB_BETA, /* index 1 is gnark's copy in G1 */
    PCLIB_GAMMA,
    PCLIB_DELTA, /* likewise */
    PCLIB_IC,
    PCLIB_PROOF_A,
    PCLIB_PROOF_B,
    PCLIB_PROOF_C,
    PCLIB_PUBLIC_INPUTS, /* as a whole */
    PCLIB_PUBLIC_INPUT,
} pclib_element;

typedef struct {
    pclib_element element;
    size_t index; /* among the call's elements of that kind */
} pclib_blame;

/* The names in lower case, without the prefix; or "unknown". */
const char *pclib_error_name(pclib_error error);
const char *pclib_element_name(pclib_element element);

/* ---- Bytes and hash functions ---- */

typedef struct {
    const uint8_t *data;
    size_t size;
} pclib_bytes;

/* An initialiser, from a string literal. */
#define PCLIB_TEXT(text) {(const uint8_t *)("" text), sizeof(text) - 1}

typedef struct {
    /* Writes `size` bytes: the hash of the parts joined. Returns false if it failed. */
    bool (*digest)(void *context, uint8_t *out, size_t size, const pclib_bytes *parts,
                   size_t count);
    void *context;
    size_t digest_bytes; /* 32 to 64; or 0 for an extendable output, such as SHAKE's */
    size_t block_bytes;  /* at most 168 */
} pclib_hash;

extern const pclib_hash pclib_sha256;

/* ---- Devices ---- */

/* A job as a stream. `pull` points `words` at the next stretch of input and returns its length, or
 * 0 at the end. `push` takes output. Both get `context`. */
typedef struct {
    uint32_t entry, options, items;
    size_t (*pull)(void *context, const uint32_t **words);
    void (*push)(void *context, const uint32_t *words, size_t count);
    void *context;
    bool cut_short;     /* the input ended early, so the job need not run */
    size_t words_taken; /* for the device to set: how many it had read at a fault */
} pclib_job;

typedef struct pclib_descriptor pclib_descriptor;

/* An export's `pclib_open_...` fills this in. Calls on one device must not overlap. */
typedef struct {
    const pclib_descriptor *descriptor;        /* the curve, and the layouts of the jobs */
    int (*run)(void *context, pclib_job *job); /* returns 0, a core's fault, or above that */
    void *context;
    const pclib_hash *sha256; /* null for pclib_sha256; set it to use your own */

    /* After an error. */
    pclib_blame blame;
    int fault;
} pclib_device;

enum { PCLIB_MAX_ITEMS = 65535 };

/* ---- Points ----
 *
 * They are in the ZCash encoding: big-endian, with the upper coefficient first in G2, and under
 * three flag bits. An input may be compressed or not. An output's `size` chooses its form. */

typedef enum { PCLIB_G1 = 1, PCLIB_G2 = 2 } pclib_group;

/* Of a compressed point. An uncompressed one has twice as many. */
size_t pclib_point_bytes(const pclib_device *device, pclib_group group);

/* Of a scalar or a secret key, which are big-endian. */
size_t pclib_scalar_bytes(const pclib_device *device);

/* PCLIB_TRUSTED skips the curve and subgroup checks, for points that have passed them before. */
typedef enum { PCLIB_VALIDATE = 0, PCLIB_TRUSTED = 0x7e57 } pclib_trust;

/* How to hash a message, by RFC 9380. */
typedef struct {
    pclib_bytes dst;        /* the domain separation tag, which may not be empty */
    const pclib_hash *hash; /* null for the device's SHA-256 */
    bool nonuniform;        /* encode_to_curve, in place of hash_to_curve */
} pclib_tag;

pclib_error pclib_expand_message(uint8_t *out, size_t size, pclib_device *device,
                                 const pclib_tag *tag, pclib_bytes message);

/* These two write `count` points, of `size` bytes each. */
pclib_error pclib_hash_to_curve(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                                const pclib_tag *tag, const pclib_bytes *messages, size_t count);

/* Validates, and compresses or decompresses. With a null `out` it only validates. */
pclib_error pclib_convert(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                          const pclib_bytes *points, size_t count, pclib_trust trust);

pclib_error pclib_add(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                      const pclib_bytes *points, size_t count, pclib_trust trust);

/* The sum of each point times its scalar. The time depends on both, so they must be public. A
 * scalar has at most pclib_scalar_bytes, and need not be below r. */
pclib_error pclib_msm(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                      const pclib_bytes *points, const pclib_bytes *scalars, size_t count,
                      pclib_trust trust);

/* ---- BLS signatures (draft-irtf-cfrg-bls-signature) ----
 *
 * A signature or a proof is compressed, and is always validated. A key may be in either form. */

typedef enum {
    PCLIB_NUL = 0, /* basic: the messages of an aggregate must differ */
    PCLIB_AUG,     /* each key signs itself followed by the message */
    PCLIB_POP,     /* each key must have passed pclib_bls_verify_proof */
} pclib_scheme;

typedef struct {
    pclib_tag tag;
    pclib_group group; /* of the signatures; the keys are in the other */
    pclib_scheme scheme;
    pclib_bytes proof_dst; /* for proofs of possession; it must differ from the tag */
} pclib_suite;

/* An initialiser for the draft's suites on BLS12-381. Ethereum's is PCLIB_SUITE(G2, POP). */
#define PCLIB_SUITE(group, scheme)                                                                 \
    {{PCLIB_TEXT("BLS_SIG_BLS12381" #group "_XMD:SHA-256_SSWU_RO_" #scheme "_"), NULL, false},     \
     PCLIB_##group,                                                                                \
     PCLIB_##scheme,                                                                               \
     PCLIB_TEXT("BLS_POP_BLS12381" #group "_XMD:SHA-256_SSWU_RO_POP_")}

/* In these four, no branch or address depends on the seed or the secret key, and neither is left
 * in the stack or the registers. The seed is at least 32 secret, random bytes. A hardened core gets
 * the key as fresh shares, and verifies a signature or a proof before it sends it. */
pclib_error pclib_bls_keygen(uint8_t *secret, size_t size, pclib_device *device, pclib_bytes seed,
                             pclib_bytes info);
pclib_error pclib_bls_public_key(uint8_t *key, size_t size, pclib_device *device,
                                 const pclib_suite *suite, pclib_bytes secret);
pclib_error pclib_bls_sign(uint8_t *signature, size_t size, pclib_device *device,
                           const pclib_suite *suite, pclib_bytes secret, pclib_bytes message);
pclib_error pclib_bls_prove(uint8_t *proof, size_t size, pclib_device *device,
                            const pclib_suite *suite, pclib_bytes secret);

/* The same, for a key that is the sum modulo r of two `shares`, each below r. The host never adds
 * them up for a hardened core. Any two keys from pclib_bls_keygen are the shares of a third. */
pclib_error pclib_bls_public_key_shared(uint8_t *key, size_t size, pclib_device *device,
                                        const pclib_suite *suite, const pclib_bytes shares[2]);
pclib_error pclib_bls_sign_shared(uint8_t *signature, size_t size, pclib_device *device,
                                  const pclib_suite *suite, const pclib_bytes shares[2],
                                  pclib_bytes message);
pclib_error pclib_bls_prove_shared(uint8_t *proof, size_t size, pclib_device *device,
                                   const pclib_suite *suite, const pclib_bytes shares[2]);

pclib_error pclib_bls_aggregate(uint8_t *signature, size_t size, pclib_device *device,
                                const pclib_suite *suite, const pclib_bytes *signatures,
                                size_t count);
pclib_error pclib_bls_aggregate_keys(uint8_t *key, size_t size, pclib_device *device,
                                     const pclib_suite *suite, const pclib_bytes *keys,
                                     size_t count, pclib_trust trust);

/* The draft's KeyValidate. It writes each key in `size` bytes, unless `out` is null. Uncompressed
 * and with PCLIB_TRUSTED, they are then the quickest to use. */
pclib_error pclib_bls_validate_keys(uint8_t *out, size_t size, pclib_device *device,
                                    const pclib_suite *suite, const pclib_bytes *keys,
                                    size_t count);

pclib_error pclib_bls_verify(pclib_device *device, const pclib_suite *suite, pclib_bytes key,
                             pclib_bytes message, pclib_bytes signature, pclib_trust trust);
pclib_error pclib_bls_verify_proof(pclib_device *device, const pclib_suite *suite, pclib_bytes key,
                                   pclib_bytes proof);

/* Every key signed the one message. */
pclib_error pclib_bls_fast_aggregate_verify(pclib_device *device, const pclib_suite *suite,
                                            const pclib_bytes *keys, size_t count,
                                            pclib_bytes message, pclib_bytes signature,
                                            pclib_trust trust);

/* Each key signed its own message. Equal messages are found in `scratch`, which has `room` words:
 * at least pclib_bls_scratch_words. */
size_t pclib_bls_scratch_words(const pclib_device *device, const pclib_suite *suite, size_t count);
pclib_error pclib_bls_aggregate_verify(pclib_device *device, const pclib_suite *suite,
                                       const pclib_bytes *keys, const pclib_bytes *messages,
                                       size_t count, pclib_bytes signature, pclib_trust trust,
                                       uint32_t *scratch, size_t room);

/* Every one of `count` separate signatures holds. The seed is at least 32 fresh random bytes that
 * no signer knows; a false batch then passes with a chance of 2^-64. The tag must be uniform. */
pclib_error pclib_bls_batch_verify(pclib_device *device, const pclib_suite *suite,
                                   const pclib_bytes *keys, const pclib_bytes *messages,
                                   const pclib_bytes *signatures, size_t count, pclib_trust trust,
                                   pclib_bytes seed);

/* ---- KZG proofs (EIP-4844) ----
 *
 * A commitment or a proof is a compressed point of G1, and is always validated. z and y are scalars
 * below r. A null `setup` is Ethereum's, which needs BLS12-381, as does a blob. */

enum { PCLIB_BLOB_BYTES = 131072 };

/* Validates a set-up's point [tau] in G2, or takes Ethereum's if it is empty. With `room` for them,
 * it stores the Miller loop's lines too, which makes verifying quicker. */
size_t pclib_kzg_setup_words(const pclib_device *device, bool with_lines);
pclib_error pclib_kzg_prepare(uint32_t *setup, size_t room, pclib_device *device, pclib_bytes tau);

pclib_error pclib_kzg_verify(pclib_device *device, const uint32_t *setup, pclib_bytes commitment,
                             pclib_bytes z, pclib_bytes y, pclib_bytes proof);
pclib_error pclib_kzg_verify_blob(pclib_device *device, const uint32_t *setup, pclib_bytes blob,
                                  pclib_bytes commitment, pclib_bytes proof);

/* The precompile, under any set-up. It writes 64 bytes. */
pclib_error pclib_kzg_point_evaluation(uint8_t *out, pclib_device *device, const uint32_t *setup,
                                       pclib_bytes input);

/* ---- Ethereum's precompiles ---- */

/* Their addresses. On BLS12-377, those from G1ADD to PAIRING are EIP-2539's. */
typedef enum {
    PCLIB_BN254_ADD = 0x06,
    PCLIB_BN254_MUL = 0x07,
    PCLIB_BN254_PAIRING = 0x08,
    PCLIB_POINT_EVALUATION = 0x0a,
    PCLIB_BLS12_G1ADD = 0x0b,
    PCLIB_BLS12_G1MSM = 0x0c,
    PCLIB_BLS12_G2ADD = 0x0d,
    PCLIB_BLS12_G2MSM = 0x0e,
    PCLIB_BLS12_PAIRING = 0x0f,
    PCLIB_BLS12_MAP_FP_TO_G1 = 0x10,
    PCLIB_BLS12_MAP_FP2_TO_G2 = 0x11,
} pclib_address;

/* Of the output, which is at most 256. It is 0 for an unknown address. */
size_t pclib_precompile_bytes(pclib_address address);

/* The call fails exactly where the precompile does, given PCLIB_VALIDATE and a sound device. So a
 * pairing check that is false gives PCLIB_OK, and writes zeros. */
pclib_error pclib_precompile(uint8_t *out, size_t size, pclib_device *device, pclib_address address,
                             pclib_bytes input, pclib_trust trust);

/* For multiplying in another way, such as in constant time. It reads one term of the input of a MUL
 * or an MSM: 32 bytes of scalar, and a point, uncompressed and not yet validated. Past the last
 * term, it returns PCLIB_FALSE. */
pclib_error pclib_precompile_term(uint8_t *point, uint8_t *scalar, pclib_device *device,
                                  pclib_address address, pclib_bytes input, size_t index);

/* ---- Groth16 ---- */

/* In each, a file's points are all compressed or all uncompressed. */
typedef enum {
    /* Points as above, with nothing between them: alpha, beta, gamma, delta and each IC; or A, B
     * and C. Public inputs are scalars. */
    PCLIB_PLAIN = 0,
    PCLIB_GNARK,    /* WriteTo or WriteRawTo; a public witness, or its bare numbers */
    PCLIB_ARKWORKS, /* CanonicalSerialize; public inputs with or without their count */
} pclib_format;

typedef struct {
    pclib_format format;
    pclib_bytes bytes;
} pclib_file;

/* A public input must be below r, and gamma and delta not infinity, whatever the trust. */
pclib_error pclib_groth16_verify(pclib_device *device, const pclib_file *key,
                                 const pclib_file *proof, const pclib_file *inputs,
                                 pclib_trust trust);

/* How many public inputs a key takes. It reads no point, and runs no job. */
pclib_error pclib_groth16_inputs(size_t *count, pclib_device *device, const pclib_file *key);

/* Validates a key once, for many proofs. The `room` words are trusted from then on, so keep them
 * as safe as the key. */
size_t pclib_groth16_prepared_words(const pclib_device *device, size_t inputs);
pclib_error pclib_groth16_prepare(uint32_t *prepared, size_t room, pclib_device *device,
                                  const pclib_file *key);
pclib_error pclib_groth16_verify_prepared(pclib_device *device, const uint32_t *prepared,
                                          const pclib_file *proof, const pclib_file *inputs,
                                          pclib_trust trust);

#ifdef __cplusplus
}
#endif

#endif
