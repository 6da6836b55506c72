/* Montgomery multiplication. However the RTL cuts the quotient into digits, it is this number. */
#include "field.h"

enum { FACTOR_BITS = PC_DIGITS * PC_DIGIT_BITS };

/* Each product is reduced before it is added. */
void pc_add_product(pc_columns *sum, const pc_element *x, const pc_element *y) {
    static const wide modulus[PC_COEFS] = PC_MODULUS_DIGITS, negated_inverse = PC_NEGATED_INVERSE;
    wide product = wide_mul(x->coef[0], y->coef[0]);
    wide quotient = wide_low(wide_mul(product, negated_inverse), FACTOR_BITS);
    wide total = wide_add(product, wide_mul(quotient, modulus[0]));
    sum->column[0] = wide_add(sum->column[0], wide_high(total, FACTOR_BITS));
}

pc_element pc_reduce_sum(pc_columns sum) {
    return (pc_element){{sum.column[0]}};
}
