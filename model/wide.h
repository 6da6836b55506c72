/* Signed integers wide enough for a product of two coefficients, in two's complement. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "pc_config.h"

typedef struct {
    uint32_t limb[PC_WIDE_LIMBS];
} wide;

static inline wide wide_of(int64_t value) {
    wide out;
    for (int i = 0; i < PC_WIDE_LIMBS; i++) {
        out.limb[i] = i < 2 ? (uint32_t)((uint64_t)value >> 32 * i) : value < 0 ? UINT32_MAX : 0;
    }
    return out;
}

static inline bool wide_bit(const wide *a, int bit) {
    return a->limb[bit / 32] >> bit % 32 & 1;
}

/* a + b * factor */
static inline wide wide_add_times(wide a, wide b, int32_t factor) {
    int64_t carry = 0;
    for (int i = 0; i < PC_WIDE_LIMBS; i++) {
        int64_t sum = carry + a.limb[i] + (int64_t)b.limb[i] * factor;
        a.limb[i] = (uint32_t)sum;
        carry = (sum - a.limb[i]) / ((int64_t)1 << 32);
    }
    return a;
}

static inline wide wide_add(wide a, wide b) {
    return wide_add_times(a, b, 1);
}

static inline wide wide_sub(wide a, wide b) {
    return wide_add_times(a, b, -1);
}

static inline wide wide_mul(wide a, wide b) {
    wide out = {{0}};
    for (int i = 0; i < PC_WIDE_LIMBS; i++) {
        uint64_t carry = 0;
        for (int j = 0; i + j < PC_WIDE_LIMBS; j++) {
            carry += out.limb[i + j] + (uint64_t)a.limb[i] * b.limb[j];
            out.limb[i + j] = (uint32_t)carry;
            carry >>= 32;
        }
    }
    return out;
}

/* floor(a / 2^bits) */
static inline wide wide_high(wide a, int bits) {
    uint32_t fill = wide_bit(&a, 32 * PC_WIDE_LIMBS - 1) ? UINT32_MAX : 0;
    wide out;
    for (int i = 0, from = bits / 32; i < PC_WIDE_LIMBS; i++, from++) {
        uint64_t low = from < PC_WIDE_LIMBS ? a.limb[from] : fill;
        uint64_t high = from + 1 < PC_WIDE_LIMBS ? a.limb[from + 1] : fill;
        out.limb[i] = (uint32_t)((high << 32 | low) >> bits % 32);
    }
    return out;
}

/* The low bits of a, under the given fill. */
static inline wide wide_filled(wide a, int bits, uint32_t fill) {
    for (int i = bits / 32; i < PC_WIDE_LIMBS; i++) {
        uint32_t kept = i == bits / 32 ? ((uint32_t)1 << bits % 32) - 1 : 0;
        a.limb[i] = (a.limb[i] & kept) | (fill & ~kept);
    }
    return a;
}

/* a mod 2^bits, in [0, 2^bits) */
static inline wide wide_low(wide a, int bits) {
    return wide_filled(a, bits, 0);
}

/* a mod 2^bits, in [-2^(bits - 1), 2^(bits - 1)) */
static inline wide wide_balanced(wide a, int bits) {
    return wide_filled(a, bits, wide_bit(&a, bits - 1) ? UINT32_MAX : 0);
}

/* Bits [from, from + bits) of an array of `count` 32-bit words, which is zero past its end. */
static inline wide wide_field(const uint32_t *words, int count, int from, int bits) {
    wide out = {{0}};
    for (int i = 0; i < bits && from + i < 32 * count; i++) {
        out.limb[i / 32] |= (words[(from + i) / 32] >> (from + i) % 32 & 1) << i % 32;
    }
    return out;
}
