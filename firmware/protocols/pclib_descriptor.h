/* What the library knows of a curve and of a program's jobs. Private: paircore generates the data,
 * from the layouts whose jobs and fields have names here. */
#pragma once

#include "pcaxi_scalar.h"
#include "pclib.h"

enum {
    PCLIB_MAX_WORDS = PCAXI_MAX_SCALAR_WORDS + 1, /* in a number */
    PCLIB_MAX_NUMBER_BYTES = 4 * PCLIB_MAX_WORDS,
};

typedef enum {
    PCLIB_JOB_HASH,
    PCLIB_JOB_ENCODE,
    PCLIB_JOB_DECOMPRESS,
    PCLIB_JOB_SUM,
    PCLIB_JOB_MSM,
    PCLIB_JOB_MULTIPLY,
    PCLIB_JOB_BLS_VERIFY,
    PCLIB_JOB_BLS_BATCH,
    PCLIB_JOB_CURVE_SUM,
    PCLIB_JOB_OPTIMAL_ATE,
    PCLIB_JOB_PRECOMPUTE,
    PCLIB_JOB_FIXED_ARGUMENT,
    PCLIB_JOB_GROTH16_VERIFY,
    PCLIB_JOB_GROTH16_PREPARED,
    PCLIB_JOB_BLS_SIGN,
    PCLIB_JOB_RANDOM,
    PCLIB_JOBS,
} pclib_job_name;

typedef enum {
    PCLIB_FIELD_ZEROS, /* which the walker sends by itself */
    PCLIB_FIELD_U,
    PCLIB_FIELD_POINT,
    PCLIB_FIELD_DIGITS,
    PCLIB_FIELD_ELEMENT,
    PCLIB_FIELD_SCALAR,
    PCLIB_FIELD_KEY,
    PCLIB_FIELD_SIGNATURE,
    PCLIB_FIELD_WEIGHT,
    PCLIB_FIELD_P,
    PCLIB_FIELD_Q,
    PCLIB_FIELD_NO_Q,
    PCLIB_FIELD_LINE,
    PCLIB_FIELD_A,
    PCLIB_FIELD_B,
    PCLIB_FIELD_C,
    PCLIB_FIELD_ALPHA,
    PCLIB_FIELD_BETA,
    PCLIB_FIELD_GAMMA,
    PCLIB_FIELD_DELTA,
    PCLIB_FIELD_IC0,
    PCLIB_FIELD_SUM,
    PCLIB_FIELD_KEY_LINES,
    PCLIB_FIELD_KEY_PRODUCT,
} pclib_field_name;

/* A layout is a little program. Each loop is two steps, `jump` apart. */
typedef enum {
    PCLIB_STEP_END,
    PCLIB_STEP_FIELD,   /* of `size` words */
    PCLIB_STEP_VARYING, /* a field of at most that many */
    PCLIB_STEP_CODED,   /* a coded point */
    PCLIB_STEP_PLAIN,   /* an ordinary point */
    PCLIB_STEP_ITEMS,   /* for each of `size` slices, for each item of the chunk */
    PCLIB_STEP_NEXT_ITEM,
    PCLIB_STEP_CHUNKS, /* for each chunk of `size` items; with no `jump`, at least once */
    PCLIB_STEP_NEXT_CHUNK,
} pclib_step_kind;

typedef struct {
    uint8_t kind, field, group, jump;
    uint32_t size;
} pclib_step;

typedef struct {
    const pclib_step *steps;
    uint8_t entry, options;
    uint16_t checked_together; /* points of one group that it may take before it checks any */
} pclib_layout;

typedef struct {
    uint32_t bits, words;
    const uint32_t *value;      /* padded to the words of a job's number */
    uint32_t spare;             /* how many more words a number that is reduced may have */
    const uint32_t *reciprocal; /* 2^(32 (words + spare + 1)) / value, in `spare` + 2 words */
} pclib_modulus;

/* Where there is one for each group, that of G1 comes first. */
struct pclib_descriptor {
    uint32_t words; /* of a job's number */
    pclib_modulus p, r;
    const uint32_t *generators[2]; /* x and y */
    const pcaxi_comb *combs[2];    /* of `multiply` */
    struct {
        uint32_t width, places;
    } digits[2];    /* of `msm`, which splits a scalar as the comb does */
    uint32_t lines; /* that `precompute` sends for a point */
    const pclib_layout *jobs[PCLIB_JOBS][2];
};

static inline void pclib_open(pclib_device *device, const pclib_descriptor *descriptor,
                              int (*run)(void *, pclib_job *), void *context) {
    device->descriptor = descriptor;
    device->run = run;
    device->context = context;
    device->sha256 = NULL;
    device->blame.element = PCLIB_NO_ELEMENT;
    device->blame.index = 0;
    device->fault = 0;
}
