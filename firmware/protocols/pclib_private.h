/* What the library's files share. Numbers are 32-bit words, the lowest first. */
#pragma once

#include "pclib_descriptor.h"

/* Returns any error of the call. */
#define PCLIB_TRY(call)                                                                            \
    do {                                                                                           \
        pclib_error failure = (call);                                                              \
        if (failure) return failure;                                                               \
    } while (0)

/* ---- pclib_errors.c ---- */

/* Sets the blame, and returns the error. */
pclib_error pclib_refuse(pclib_device *device, pclib_error error, pclib_element element,
                         size_t index);

static inline void pclib_blame_nothing(pclib_device *device) {
    pclib_refuse(device, PCLIB_OK, PCLIB_NO_ELEMENT, 0);
}

/* ---- pclib_numbers.c: no branch or address depends on a value ---- */

void pclib_clear(void *memory, size_t bytes);
void pclib_copy(uint32_t *out, const uint32_t *in, size_t words);

/* Big-endian. Reading returns false if the bytes do not fit the words. */
bool pclib_read_number(uint32_t *out, size_t words, const uint8_t *bytes, size_t size);
void pclib_write_number(uint8_t *out, size_t size, const uint32_t *number, size_t words);

/* Each gives 1 or 0. */
uint32_t pclib_is_zero(const uint32_t *number, size_t words);
uint32_t pclib_is_below(const uint32_t *a, const uint32_t *b, size_t words);

/* `out` gets `words` words. The bytes fill at most modulus->words + modulus->spare. */
void pclib_reduce(uint32_t *out, size_t words, const uint8_t *bytes, size_t size,
                  const pclib_modulus *modulus);

/* In place, on numbers of the modulus's words. A result is below it if the operands are. */
void pclib_add_modulo(uint32_t *x, const uint32_t *y, const pclib_modulus *modulus);
void pclib_halve(uint32_t *x, const pclib_modulus *modulus);

/* ---- pclib_walker.c ---- */

/* A coded point is x and y, each with its lowest coefficient first, and then these flags. */
enum { PCLIB_IS_COMPRESSED, PCLIB_IS_LARGER, PCLIB_IS_INFINITY, PCLIB_POINT_FLAGS };

enum {
    PCLIB_POINT_WORDS = 4 * PCLIB_MAX_WORDS, /* the most in x and y */
    PCLIB_ROOM = PCLIB_POINT_WORDS + PCLIB_POINT_FLAGS,
};

static inline size_t pclib_point_words(const pclib_device *device, pclib_group group) {
    return 2 * (size_t)group * device->descriptor->words;
}

/* One field of one item, or one slice of it if the layout interleaves the field. */
typedef struct {
    pclib_field_name field;
    pclib_group group; /* of a point */
    size_t item, slice;
    size_t last; /* past the chunk. A field that is alone in its loop may be made for more items at
                    once: the maker then raises `item` to the last of them */
    uint32_t *room;        /* PCLIB_ROOM words to make it in */
    const uint32_t *words; /* `room`, unless the maker has it elsewhere */
    size_t count;          /* the layout's; the maker lowers it for a field that varies */
} pclib_piece;

/* Makes a piece, and sets the device's blame to the element that it comes from. A point is made
 * coded, even for a job that takes an ordinary one. After a fault, a piece may be made again. */
typedef pclib_error pclib_maker(void *context, pclib_piece *piece);

/* Takes a result from the call's `out`, before the next one overwrites it. */
typedef void pclib_taker(void *context, size_t index);

typedef struct {
    pclib_job_name job;
    pclib_group group; /* G1 for a job that has none */
    size_t items;
    uint32_t options; /* beyond those that choose the job */
    pclib_maker *make;
    void *context;
    pclib_taker *take; /* may be null */
    uint32_t *out;
    size_t out_words, results;
} pclib_call;

static inline uint32_t pclib_options(pclib_trust trust) {
    return trust == PCLIB_TRUSTED ? PCAXI_NO_VALIDATE : 0;
}

/* These clear the blame. They refuse an unknown group, and a job that the device lacks. */
pclib_error pclib_require_group(pclib_device *device, pclib_group group);
pclib_error pclib_require_job(pclib_device *device, pclib_job_name job, pclib_group group);

pclib_error pclib_run(pclib_device *device, const pclib_call *call);

/* Runs a job whose result is a verdict. */
pclib_error pclib_judge(pclib_device *device, pclib_job_name job, pclib_group group, size_t items,
                        uint32_t options, pclib_maker *make, void *context);

/* ---- pclib_encoding.c: the ZCash encoding ---- */

/* Makes a coded point, whose numbers are below p. The job does the other checks. */
pclib_error pclib_read_point(uint32_t *coded, const pclib_device *device, pclib_group group,
                             pclib_bytes bytes);

/* Makes a coded point from a job's result, which may be in the same place. */
void pclib_code_point(uint32_t *coded, const pclib_device *device, pclib_group group,
                      const uint32_t *result);

/* Whether y is the larger root, as 1 or 0. */
uint32_t pclib_is_larger(const pclib_device *device, pclib_group group, const uint32_t *y);

/* Refuses an unknown group, and a size that is neither form's. */
pclib_error pclib_require_output(pclib_device *device, pclib_group group, size_t size);

/* Writes a job's result, in constant time. */
void pclib_write_point(uint8_t *out, size_t size, const pclib_device *device, pclib_group group,
                       const uint32_t *result);

/* ---- pclib_sha256.c and pclib_hashing.c ---- */

/* A hash function's longest block. pclib_sha256 knows its state after a block of these. */
enum { PCLIB_MOST_BLOCK = 168 };
extern const uint8_t pclib_zeros[PCLIB_MOST_BLOCK];

/* A context for pclib_sha256, for inputs that differ only in their first block. It then extends
 * their last block once. */
typedef struct {
    bool is_known;
    uint32_t schedule[64];
} pclib_last_block;

static inline const pclib_hash *pclib_sha256_of(const pclib_device *device) {
    return device->sha256 ? device->sha256 : &pclib_sha256;
}

pclib_error pclib_digest(uint8_t *out, size_t size, const pclib_hash *hash,
                         const pclib_bytes *parts, size_t count);

/* The field `u` for the prefix followed by the message: one element if the tag is nonuniform, and
 * otherwise two. */
pclib_error pclib_hash_to_field(uint32_t *u, pclib_device *device, pclib_group group,
                                const pclib_tag *tag, pclib_bytes prefix, pclib_bytes message);

/* ---- pclib_points.c: jobs on points in any encoding, which `make` reads ---- */

/* Each point goes through `result` to `take`. */
pclib_error pclib_decompress(uint32_t *result, pclib_device *device, pclib_group group,
                             size_t count, pclib_trust trust, pclib_maker *make, pclib_taker *take,
                             void *context);

pclib_error pclib_sum(uint32_t *result, pclib_device *device, pclib_group group, size_t count,
                      pclib_trust trust, pclib_maker *make, void *context);

/* A list in the ZCash encoding. Keys may not be infinity, and signatures must be compressed. */
typedef struct {
    pclib_device *device;
    pclib_element element;
    const pclib_bytes *points;
    const uint32_t *order; /* the points' indexes; null for 0, 1, 2 and so on */
} pclib_list;

pclib_error pclib_read_element(uint32_t *coded, pclib_device *device, pclib_group group,
                               pclib_element element, const pclib_bytes *points, size_t index);

/* The maker whose context is a pclib_list. */
pclib_maker pclib_make_listed;

pclib_error pclib_convert_list(uint8_t *out, size_t size, pclib_list *list, pclib_group group,
                               size_t count, pclib_trust trust);
pclib_error pclib_add_list(uint8_t *out, size_t size, pclib_list *list, pclib_group group,
                           size_t count, pclib_trust trust);

/* ---- pclib_msm.c ---- */

/* `make` gives each `point`, and for `digits` leaves the scalar in the piece's room, as a number of
 * r's words. It need not be below r. */
pclib_error pclib_product(uint32_t *result, pclib_device *device, pclib_group group, size_t count,
                          pclib_trust trust, pclib_maker *make, void *context);

/* ---- pclib_bls_*.c ---- */

static inline pclib_group pclib_key_group(const pclib_suite *suite) {
    return (pclib_group)((PCLIB_G1 + PCLIB_G2) ^ (unsigned)suite->group); /* unknown stays so */
}

/* Orders by length, and then by content. */
int pclib_compare(pclib_bytes a, pclib_bytes b);

pclib_error pclib_require_suite(pclib_device *device, const pclib_suite *suite);

/* Refuses an output that is not the size of a signature. */
pclib_error pclib_require_signature(pclib_device *device, const pclib_suite *suite, size_t size);

/* A proof of possession is an augmented signature of no message, under its own tag. */
pclib_error pclib_proof_suite(pclib_suite *out, pclib_device *device, const pclib_suite *suite);

/* The field `u` for what a key signs. The key matters only under PCLIB_AUG. */
pclib_error pclib_bls_hash(uint32_t *u, pclib_device *device, const pclib_suite *suite,
                           pclib_bytes key, pclib_bytes message);

/* A term is the index of a key and its message. If it also has n times PCLIB_TERM_SUM, the nth of
 * `sums` stands in for the key. */
#define PCLIB_TERM_SUM UINT32_C(0x10000)

typedef struct {
    pclib_device *device;
    const pclib_suite *suite;
    const pclib_bytes *keys, *messages;
    bool one_message;
    pclib_bytes signature;
    const uint32_t *terms; /* null for 0, 1, 2 and so on */
    const uint32_t *sums;
} pclib_claim;

/* The pairing equation for `count` terms, without the scheme's rules. */
pclib_error pclib_verify_claim(const pclib_claim *claim, size_t count, pclib_trust trust);
