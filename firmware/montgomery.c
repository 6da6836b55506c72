#include "montgomery.h"

enum { WORDS_IN_A_LIMB = PC_LIMB_BITS / 32 };

#if PC_ADX
int pc_adx;
#endif

static const pc_limb minus_prime[PC_LIMBS] = {PC_MINUS_PRIME};

void pc_fold(pc_limb *out, const pc_limb *in) {
    const pc_limb *lead = in + PC_FOLD_DROP / PC_LIMB_BITS;
    pc_double_limb both = (pc_double_limb)lead[1] << PC_LIMB_BITS | lead[0];
    pc_limb top = (pc_limb)(both >> PC_FOLD_DROP % PC_LIMB_BITS), carry = 0;
    pc_limb quotient = (pc_limb)((pc_double_limb)top * PC_FOLD_RECIPROCAL >> PC_FOLD_SHIFT);
    PC_UNROLL
    for (int i = 0; i < PC_LIMBS; i++) {
        pc_double_limb sum = (pc_double_limb)minus_prime[i] * quotient + in[i] + carry;
        out[i] = (pc_limb)sum;
        carry = (pc_limb)(sum >> PC_LIMB_BITS);
    }
}

/* out = a * b / R, fully reduced, for a product below p * R. */
static void exact_product(pc_limb *out, const pc_limb *a, const pc_limb *b) {
    pc_limb product[PC_LIMBS];
    pc_signed_double_limb carry = 0;
    pc_montgomery(product, a, b);
    PC_COLUMNS(out, carry + product[i] + minus_prime[i])
    pc_limb was_below = pc_zero_mask((pc_limb)carry);
    for (int i = 0; i < PC_LIMBS; i++) out[i] ^= (out[i] ^ product[i]) & was_below;
}

void pc_from_integer(pc_limb *element, const uint32_t *integer) {
    static const pc_limb radix_squared[PC_LIMBS] = {PC_RADIX_SQUARED};
    pc_limb plain[PC_LIMBS];
    for (int i = 0; i < PC_LIMBS; i++) plain[i] = 0;
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        plain[i / WORDS_IN_A_LIMB] |= (pc_limb)integer[i] << i % WORDS_IN_A_LIMB * 32;
    }
    exact_product(element, plain, radix_squared);
}

void pc_to_integer(uint32_t *integer, const pc_limb *element) {
    static const pc_limb one[PC_LIMBS] = {1};
    pc_limb plain[PC_LIMBS];
    exact_product(plain, element, one);
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        integer[i] = (uint32_t)(plain[i / WORDS_IN_A_LIMB] >> i % WORDS_IN_A_LIMB * 32);
    }
}

/* A stored element is below 2p. */
pc_limb pc_is_zero(const pc_limb *element) {
    static const pc_limb prime[PC_LIMBS] = {PC_PRIME};
    pc_limb from_zero = 0, from_prime = 0;
    for (int i = 0; i < PC_LIMBS; i++) from_zero |= element[i], from_prime |= element[i] ^ prime[i];
    return pc_zero_mask(from_zero) | pc_zero_mask(from_prime);
}
