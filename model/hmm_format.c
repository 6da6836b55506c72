/* Numbers as polynomials in t = 2^m + s: the normaliser and the converter. */
#include "field.h"

pc_element pc_restore(const pc_element *loose, wide quotient) {
    static const wide modulus[PC_COEFS] = PC_MODULUS_DIGITS;
    wide carry = wide_of(0);
    pc_element out;
    for (int i = 0; i < PC_COEFS; i++) {
        wide kept = loose->coef[i], carry_in = carry;
        if (i < PC_COEFS - 1) {
            wide digit = wide_balanced(kept, PC_RADIX_BITS);
            carry = wide_high(wide_sub(kept, digit), PC_RADIX_BITS);
            kept = wide_add_times(digit, carry, -PC_RADIX_OFFSET);
        }
        out.coef[i] = wide_sub(wide_add(kept, carry_in), wide_mul(quotient, modulus[i]));
    }
    return out;
}

/* integer * t + coefficient */
void pc_convert(uint32_t *integer, wide coefficient) {
    wide t = {{0}}, carry = coefficient;
    t.limb[PC_RADIX_BITS / 32] = (uint32_t)1 << PC_RADIX_BITS % 32;
    t = wide_add(t, wide_of(PC_RADIX_OFFSET));
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        carry = wide_add(carry, wide_mul(wide_of(integer[i]), t));
        integer[i] = carry.limb[0];
        carry = wide_high(carry, 32);
    }
}
