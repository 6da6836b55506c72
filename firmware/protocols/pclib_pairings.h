/* What the precompiles, KZG and Groth16 share. Private. */
#pragma once

#include "pclib_private.h"

/* A standard's curve is known by the top word of p. */
enum { PCLIB_BN254 = 0x30644e72, PCLIB_BLS12_381 = 0x1a0111ea, PCLIB_BLS12_377 = 0x01ae3a46 };

static inline uint32_t pclib_curve(const pclib_device *device) {
    return device->descriptor->p.value[device->descriptor->p.words - 1];
}

/* The first word of prepared data, which suits only a device with the same curve and numbers. */
static inline uint32_t pclib_stamp(const pclib_device *device) {
    return pclib_curve(device) ^ device->descriptor->p.value[0] ^ device->descriptor->words << 8;
}

static inline pclib_bytes pclib_slice(pclib_bytes bytes, size_t at, size_t size) {
    return (pclib_bytes){bytes.data + at, size};
}

/* ---- pclib_pairings.c ---- */

/* Whether `size` is a multiple of `each`. Some processors cannot divide. */
bool pclib_divides(size_t *count, size_t size, size_t each);

/* A big-endian scalar of the full length, which must be below r. */
pclib_error pclib_read_scalar(uint32_t *out, const pclib_device *device, pclib_bytes bytes);

/* Whether the product of the pairings of each `p` and `q` is 1. */
pclib_error pclib_check_pairs(pclib_device *device, pclib_job_name job, size_t count,
                              pclib_trust trust, pclib_maker *make, void *context);

/* Two pairs of validated points, as jobs send them. */
typedef struct {
    pclib_device *device;
    const uint32_t *p[2], *q[2];
    const uint32_t *lines; /* of the two q, by turns; or null */
} pclib_two_pairs;

size_t pclib_lines_words(const pclib_device *device);

/* It reads only q, which must be finite. */
pclib_error pclib_store_lines(uint32_t *lines, pclib_two_pairs *pairs);

pclib_error pclib_check_two(pclib_two_pairs *pairs);

/* The product, in the 12 numbers of GT, and under PEER_POWER. */
pclib_error pclib_pair_two(uint32_t *product, pclib_two_pairs *pairs);

/* ---- pclib_blob.c ---- */

/* The value at z of the blob's polynomial. The curve must be BLS12-381, and the size right. */
pclib_error pclib_evaluate_blob(uint32_t *y, pclib_device *device, pclib_bytes blob,
                                const uint32_t *z);

/* ---- pclib_groth16_files.c ---- */

typedef enum { PCLIB_ZCASH_POINTS, PCLIB_GNARK_POINTS, PCLIB_ARKWORKS_POINTS } pclib_encoding;

/* A key or a proof whose length fits its format. No point has been read yet. */
typedef struct {
    const pclib_file *file;
    pclib_encoding encoding;
    size_t unit;          /* bytes in a point of G1; one of G2 has twice as many */
    size_t ic_at, inputs; /* of a key */
} pclib_frame;

pclib_error pclib_frame_key(pclib_frame *key, pclib_device *device, const pclib_file *file);
pclib_error pclib_frame_proof(pclib_frame *proof, pclib_device *device, const pclib_file *file);

/* Refuses a file that has not `count` public inputs. */
pclib_error pclib_frame_inputs(pclib_file *bare, pclib_device *device, const pclib_file *file,
                               size_t count);

/* Each sets the blame. */
pclib_error pclib_read_framed(uint32_t *coded, pclib_device *device, const pclib_frame *frame,
                              pclib_element element, size_t index);
pclib_error pclib_read_input(uint32_t *out, pclib_device *device, const pclib_file *bare,
                             size_t index);
