/* Hybrid modular multiplication: Montgomery's, on polynomials in the seed t.
 *
 * It multiplies and reduces step by step, and so does not rest on the RTL's table of slots. */
#include "field.h"

enum { HALF = PC_COEFS / 2, LOW = PC_LOWEST_POWER, HIGH = LOW + PC_INPUTS };

static wide barrett_quotient(wide value) {
    static const int shifts[PC_BARRETT_ROWS] = PC_BARRETT_SHIFTS,
                     signs[PC_BARRETT_ROWS] = PC_BARRETT_SIGNS;
    wide estimate = wide_of(0);
    for (int n = 0; n < PC_BARRETT_ROWS; n++)
        estimate = wide_add_times(estimate, wide_high(value, shifts[n]), signs[n]);
    return wide_high(estimate, PC_GUARD_BITS);
}

/* Divides each of `count` columns by t, and moves the quotient to the next. */
static void carry_once(wide *columns, int count) {
    static const wide radix = PC_RADIX;
    for (int k = count - 1; k >= 0; k--) {
        wide quotient = PC_DIVIDES_BY_SHIFTS ? wide_high(columns[k], PC_RADIX_BITS)
                                             : barrett_quotient(columns[k]);
        columns[k] = wide_sub(columns[k], wide_mul(quotient, radix));
        columns[k + 1] = wide_add(columns[k + 1], quotient);
    }
}

/* Subtracts quotient * Polynomial(t). */
static void subtract_modulus(wide *columns, wide quotient) {
    static const int polynomial[PC_COEFS + 1] = PC_POLYNOMIAL;
    for (int i = 0; i <= PC_COEFS; i++)
        columns[i] = wide_add_times(columns[i], quotient, -polynomial[i]);
}

/* low * (the low half) + high * (the high half) */
static wide mixed(const pc_element *x, int i, int low, int high) {
    return wide_add_times(wide_add_times(wide_of(0), x->coef[i], low), x->coef[HALF + i], high);
}

void pc_add_product(pc_columns *sum, const pc_element *x, const pc_element *y) {
    /* Karatsuba's parts matter here only because shifts round each one's quotients apart. */
    static const struct {
        int low, high, weights[3]; /* of 1, t^HALF and t^PC_COEFS */
    } parts[] = {{1, 0, {1, 1, 0}}, {1, -1, {0, -1, 0}}, {0, 1, {0, 1, 1}}};
    for (int n = 0; n < 3; n++) {
        wide part[PC_COEFS] = {{{0}}}, a[HALF], b[HALF];
        for (int i = 0; i < HALF; i++) {
            a[i] = mixed(x, i, parts[n].low, parts[n].high);
            b[i] = mixed(y, i, parts[n].low, parts[n].high);
        }
        for (int i = 0; i < HALF; i++) {
            for (int j = 0; j < HALF; j++)
                part[i + j] = wide_add(part[i + j], wide_mul(a[i], b[j]));
        }
        if (PC_DIVIDES_BY_SHIFTS) carry_once(part, PC_COEFS - 1);
        for (int power = 0; power < 3; power++) {
            wide *columns = &sum->column[power * HALF];
            for (int k = 0; k < PC_COEFS && parts[n].weights[power]; k++)
                columns[k] = wide_add_times(columns[k], part[k], parts[n].weights[power]);
        }
    }
}

pc_element pc_reduce_sum(pc_columns sum) {
    wide *c = sum.column;
    for (int k = 0; k < LOW; k++) subtract_modulus(&c[k], c[k]);
    /* Columns are left above HIGH only if the polynomial's leading coefficient is 1. */
    for (int k = 2 * PC_COEFS - 1; k > HIGH; k--) subtract_modulus(&c[k - PC_COEFS], c[k]);
    carry_once(&c[LOW], PC_DIVIDES_BY_SHIFTS ? 1 : PC_COEFS);
    subtract_modulus(&c[LOW], c[LOW]);
    pc_element out;
    for (int i = 0; i < PC_COEFS; i++) out.coef[i] = c[LOW + 1 + i];
    return out;
}
