#include "pclib_private.h"

/* Through volatile pointers, so that these are neither dropped nor made calls of the C library. */
void pclib_clear(void *memory, size_t bytes) {
    for (volatile uint8_t *at = memory; bytes > 0; bytes--) *at++ = 0;
}

void pclib_copy(uint32_t *out, const uint32_t *in, size_t words) {
    for (volatile uint32_t *at = out; words > 0; words--) *at++ = *in++;
}

bool pclib_read_number(uint32_t *out, size_t words, const uint8_t *bytes, size_t size) {
    uint32_t beyond = 0;
    for (; size > 4 * words; size--) beyond |= *bytes++;
    for (; size >= 4; words--) {
        const uint8_t *at = bytes + (size -= 4);
        *out++ = (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
    }
    for (volatile uint32_t *at = out; words > 0; words--) {
        uint32_t word = 0;
        for (; size > 0; size--) word = word << 8 | *bytes++;
        *at++ = word;
    }
    return !beyond;
}

void pclib_write_number(uint8_t *out, size_t size, const uint32_t *number, size_t words) {
    for (size_t i = 0; i < size; i++) {
        out[size - 1 - i] = i / 4 < words ? (uint8_t)(number[i / 4] >> i % 4 * 8) : 0;
    }
}

/* Hides a bit from the optimiser, which might otherwise turn its use into a branch. */
static uint32_t opaque(uint32_t bit) {
    volatile uint32_t hidden = bit;
    return hidden;
}

uint32_t pclib_is_zero(const uint32_t *number, size_t words) {
    uint32_t bits = 0;
    for (size_t i = 0; i < words; i++) bits |= number[i];
    return opaque(~(bits | (0 - bits)) >> 31);
}

uint32_t pclib_is_below(const uint32_t *a, const uint32_t *b, size_t words) {
    uint32_t borrow = 0;
    for (size_t i = 0; i < words; i++) borrow = (uint32_t)(((uint64_t)a[i] - b[i] - borrow) >> 63);
    return opaque(borrow);
}

/* x -= factor * number, in `count` words. Returns what is still to be taken from the next word. */
static uint32_t take_row(uint32_t *x, const uint32_t *number, uint32_t factor, size_t count) {
    uint32_t carry = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t sum = (uint64_t)factor * number[i] + carry + (uint32_t)~x[i];
        x[i] = ~(uint32_t)sum;
        carry = (uint32_t)(sum >> 32);
    }
    return carry;
}

/* Barrett's method. The quotient is estimated from the top words, and is at most 2 too small. */
void pclib_reduce(uint32_t *out, size_t words, const uint8_t *bytes, size_t size,
                  const pclib_modulus *modulus) {
    uint32_t x[2 * PCLIB_MAX_WORDS], complement[2 * PCLIB_MAX_WORDS + 3];
    size_t n = modulus->words, given = (size + 3) / 4, more = given > n ? given - n : 1;
    const uint32_t *reciprocal = modulus->reciprocal + modulus->spare - more;
    pclib_read_number(x, n + more, bytes, size);

    /* Taking the product from all ones leaves its complement, so that one kind of row will do. */
    for (size_t i = 0; i < more + 2; i++) ((volatile uint32_t *)complement)[i] = UINT32_MAX;
    for (size_t i = 0; i <= more; i++) {
        complement[i + more + 2] = ~take_row(complement + i, reciprocal, x[n - 1 + i], more + 2);
    }
    x[n] -= take_row(x, modulus->value, ~complement[more + 2], n);
    for (size_t i = 1; i <= more && i <= n; i++) {
        take_row(x + i, modulus->value, ~complement[more + 2 + i], n + 1 - i);
    }
    for (int i = 0; i < 2; i++) {
        uint32_t is_below = pclib_is_below(x, modulus->value, n) & pclib_is_zero(x + n, 1);
        x[n] -= take_row(x, modulus->value, is_below ^ 1, n);
    }
    pclib_copy(out, x, n);
    pclib_clear(out + n, 4 * (words - n));
}

/* x += y if the bit is 1. Returns the carry. */
static uint32_t add_if(uint32_t *x, const uint32_t *y, uint32_t bit, size_t words) {
    const uint32_t mask = 0 - opaque(bit);
    uint64_t carry = 0;
    for (size_t i = 0; i < words; i++, carry >>= 32) {
        carry += (uint64_t)x[i] + (y[i] & mask);
        x[i] = (uint32_t)carry;
    }
    return (uint32_t)carry;
}

void pclib_add_modulo(uint32_t *x, const uint32_t *y, const pclib_modulus *modulus) {
    size_t n = modulus->words;
    uint32_t carry = add_if(x, y, 1, n);
    take_row(x, modulus->value, carry | (pclib_is_below(x, modulus->value, n) ^ 1), n);
}

void pclib_halve(uint32_t *x, const pclib_modulus *modulus) {
    size_t n = modulus->words;
    uint32_t carry = add_if(x, modulus->value, x[0] & 1, n);
    for (size_t i = 0; i < n; i++) x[i] = x[i] >> 1 | (i + 1 < n ? x[i + 1] : carry) << 31;
}
