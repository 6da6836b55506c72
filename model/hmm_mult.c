/* Hybrid modular multiplication: Montgomery's, on polynomials in t = 2^m + s. */
#include "field.h"

/* Returns the part of `value` that stays, and adds the part that is a multiple of t to `next`. */
static wide reduce_by_t(wide value, wide *next) {
    wide high = wide_high(value, PC_RADIX_BITS);
    *next = wide_add(*next, high);
    return wide_add_times(wide_low(value, PC_RADIX_BITS), high, -PC_RADIX_OFFSET);
}

pc_element pc_fp_product(const pc_element *x, const pc_element *y) {
    static const int polynomial[PC_COEFS + 1] = PC_POLYNOMIAL;
    wide c[2 * PC_COEFS] = {{{0}}};
    for (int j = 0; j < PC_COEFS; j++) {
        for (int i = 0; i < PC_COEFS; i++) {
            c[i + j] =
                wide_add(c[i + j], reduce_by_t(wide_mul(x->coef[i], y->coef[j]), &c[i + j + 1]));
        }
    }
    for (int j = 0; j < PC_COEFS; j++) {
        wide quotient = j == PC_COEFS - 1 ? reduce_by_t(c[j], &c[j + 1]) : c[j];
        for (int i = 1; i <= PC_COEFS; i++)
            c[i + j] = wide_add_times(c[i + j], quotient, -polynomial[i]);
    }
    pc_element out;
    for (int i = 0; i < PC_COEFS; i++) out.coef[i] = c[PC_COEFS + i];
    return out;
}
