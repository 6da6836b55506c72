/* Plain integers of PC_INTEGER_WORDS words, lowest first. They wrap around, and have no sign. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "pc_config.h"

static const uint32_t INTEGER_P[PC_INTEGER_WORDS] = PC_PRIME;

static inline bool integer_is_zero(const uint32_t *a) {
    uint32_t bits = 0;
    for (int i = 0; i < PC_INTEGER_WORDS; i++) bits |= a[i];
    return bits == 0;
}

static inline bool integer_is_below(const uint32_t *a, const uint32_t *b) {
    int i = PC_INTEGER_WORDS - 1;
    while (i > 0 && a[i] == b[i]) i--;
    return a[i] < b[i];
}

/* a += b * factor */
static inline void integer_add(uint32_t *a, const uint32_t *b, int factor) {
    int64_t carry = 0;
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        int64_t sum = carry + a[i] + (int64_t)b[i] * factor;
        a[i] = (uint32_t)sum;
        carry = (sum - a[i]) / ((int64_t)1 << 32);
    }
}

static inline void integer_halve(uint32_t *a) {
    for (int i = 0; i < PC_INTEGER_WORDS; i++)
        a[i] = a[i] >> 1 | (i + 1 < PC_INTEGER_WORDS ? a[i + 1] << 31 : 0);
}
