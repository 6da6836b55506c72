/* Numbers as single signed integers: the normaliser and the converter. */
#include "field.h"

pc_element pc_restore(const pc_element *loose, wide quotient) {
    static const wide modulus[PC_COEFS] = PC_MODULUS_DIGITS;
    return (pc_element){{wide_sub(loose->coef[0], wide_mul(quotient, modulus[0]))}};
}

void pc_convert(uint32_t *integer, wide coefficient) {
    for (int i = 0; i < PC_INTEGER_WORDS; i++) integer[i] = wide_high(coefficient, 32 * i).limb[0];
}
