/* Numbers as polynomials in the seed t: the normaliser and the converter. */
#include "field.h"

static const wide RADIX = PC_RADIX;

pc_element pc_restore(const pc_element *loose, wide quotient) {
    static const wide modulus[PC_COEFS] = PC_MODULUS_DIGITS;
    wide carry = wide_of(0);
    pc_element out;
    for (int i = 0; i < PC_COEFS; i++) {
        wide kept = loose->coef[i], carry_in = carry;
        if (i < PC_COEFS - 1) {
            carry = pc_estimate(kept, PC_CARRY_DROP, PC_CARRY_RECIPROCAL, PC_CARRY_SHIFT);
            kept = wide_sub(kept, wide_mul(carry, RADIX));
        }
        out.coef[i] = wide_sub(wide_add(kept, carry_in), wide_mul(quotient, modulus[i]));
    }
    return out;
}

/* integer * t + coefficient */
void pc_convert(uint32_t *integer, wide coefficient) {
    wide carry = coefficient;
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        carry = wide_add(carry, wide_mul(wide_of(integer[i]), RADIX));
        integer[i] = carry.limb[0];
        carry = wide_high(carry, 32);
    }
}
