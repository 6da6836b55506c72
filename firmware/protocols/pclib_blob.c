/* Evaluates a blob's polynomial, in the scalar field of BLS12-381.
 *
 * A blob holds the values at the powers of w in bit-reversed order, so neighbours a and b are those
 * at some x and -x. Then (a + b) + (z / x)(a - b) is the value at x^2 of a polynomial of half the
 * degree, whose value at z^2 is twice the one that is wanted. Twelve such folds leave one number.
 * That takes no inversion and no table, and is right where z is one of the x. */
#include "pclib_pairings.h"

enum { WORDS = 8, BYTES = 4 * WORDS, LEVELS = 12 };

typedef uint32_t scalar[WORDS];

/* w^-3, where w = 7^((r - 1) / 4096). */
static const scalar FIRST_STEP = {0x1fba4133, 0x84658d7d, 0xa915287b, 0x8a775193,
                                  0x8623b90e, 0x26a96b6d, 0xb97880c2, 0x2229dd16};

/* out = a + (b & mask), and the carry. */
static uint32_t add_masked(scalar out, const scalar a, const scalar b, uint32_t mask) {
    uint64_t sum = 0;
    for (size_t i = 0; i < WORDS; i++)
        out[i] = (uint32_t)(sum = (sum >> 32) + a[i] + (b[i] & mask));
    return (uint32_t)(sum >> 32);
}

/* Below r, if a - b is in [-r, r). */
static void subtract(scalar out, const scalar a, const scalar b, const scalar r) {
    uint64_t gap = 0;
    for (size_t i = 0; i < WORDS; i++)
        out[i] = (uint32_t)(gap = (uint64_t)a[i] - b[i] - (gap >> 63));
    add_masked(out, out, r, (uint32_t)(gap >> 32));
}

static void add(scalar out, const scalar a, const scalar b, const scalar r) {
    add_masked(out, a, b, UINT32_MAX);
    subtract(out, out, r, r);
}

static void halve(scalar a, const scalar r) {
    add_masked(a, a, r, 0 - (a[0] & 1));
    for (size_t i = 0; i < WORDS; i++) a[i] = a[i] >> 1 | (i + 1 < WORDS ? a[i + 1] << 31 : 0);
}

/* Montgomery's a b / 2^256. It relies on r's clear top bit, and on its lowest word being 1. */
static void multiply(scalar out, const scalar a, const scalar b, const scalar r) {
    scalar total;
    pclib_clear(total, sizeof total);
    for (size_t i = 0; i < WORDS; i++) {
        uint64_t product = (uint64_t)a[0] * b[i] + total[0];
        uint32_t factor = 0 - (uint32_t)product;
        uint64_t reduced = (uint64_t)factor + (uint32_t)product;
        for (size_t j = 1; j < WORDS; j++) {
            product = (uint64_t)a[j] * b[i] + total[j] + (product >> 32);
            reduced = (uint64_t)factor * r[j] + (uint32_t)product + (reduced >> 32);
            total[j - 1] = (uint32_t)reduced;
        }
        total[WORDS - 1] = (uint32_t)((product >> 32) + (reduced >> 32));
    }
    subtract(out, total, r, r);
}

/* Times 2^256, so that `multiply` by it is exact. */
static void lift(scalar out, const scalar a, const scalar r) {
    pclib_copy(out, a, WORDS);
    for (size_t i = 0; i < 32 * WORDS; i++) add(out, out, out, r);
}

static size_t trailing_ones(size_t n) {
    size_t count = 0;
    for (; n & 1; n >>= 1) count++;
    return count;
}

pclib_error pclib_evaluate_blob(uint32_t *y, pclib_device *device, pclib_bytes blob,
                                const uint32_t *z) {
    const uint32_t *r = device->descriptor->r.value;
    scalar waiting[LEVELS], ratios[LEVELS]; /* at each level: a, and z / x */
    scalar steps[LEVELS], gap;              /* x over the next x, by the index's trailing ones */
    lift(ratios[0], z, r);
    lift(gap, FIRST_STEP, r);
    pclib_clear(steps[LEVELS - 1], BYTES); /* after the last pair */
    for (size_t level = 1; level < LEVELS; level++) {
        multiply(ratios[level], ratios[level - 1], ratios[level - 1], r);
        subtract(steps[LEVELS - 1 - level], r, gap, r);
        multiply(gap, gap, gap, r);
    }

    for (size_t i = 0; i < 1 << LEVELS; i++) {
        pclib_error error = pclib_read_scalar(y, device, pclib_slice(blob, i * BYTES, BYTES));
        if (error) return pclib_refuse(device, error, PCLIB_BLOB, i);
        size_t level = 0;
        for (; i >> level & 1; level++) {
            subtract(gap, waiting[level], y, r);
            multiply(gap, gap, ratios[level], r);
            add(y, y, waiting[level], r);
            add(y, y, gap, r);
            multiply(ratios[level], ratios[level], steps[trailing_ones(i >> level >> 1)], r);
        }
        if (level < LEVELS) pclib_copy(waiting[level], y, WORDS);
    }
    for (size_t level = 0; level < LEVELS; level++) halve(y, r);
    return PCLIB_OK;
}
