/* Inversion modulo p by Bernstein and Yang's divsteps, in constant time.
 *
 * From (f, g) = (p, x), divsteps reach (+-1, 0). The same linear maps, applied modulo p to
 * (d, e) = (0, 1), keep f = d * x and g = e * x, so d ends as +-1 / x. */
#include "field.h"

/* With delta starting at 1/2, g is 0 after n steps if 0 <= g <= f <= 2^b and 4096 n > 9437 b.
 * That bound is proved in HOL Light, as DIVSTEP_ENDTOEND_BITS_SIMPLE. */
#define GCD_STEPS (9437 * PC_PRIME_BITS / 4096 + 1)

/* A run is as many steps as leave room in one limb for a number and two matrix entries. */
#define GCD_RUN ((PC_LIMB_BITS - 4) / 3)
#define GCD_RUNS_IN_BATCH 3
#define GCD_BATCH (GCD_RUNS_IN_BATCH * GCD_RUN)

#define GCD_DIGIT_BITS (PC_LIMB_BITS - 2)
#define GCD_DIGITS (PC_PRIME_BITS / GCD_DIGIT_BITS + 1)
#define GCD_DIGIT_MASK ((pc_limb) - 1 >> 2)

/* The top digit has the sign; the others lie in [0, 2^GCD_DIGIT_BITS). */
typedef pc_signed_limb gcd_number[GCD_DIGITS];

/* Takes (f, g) to (u f + v g, q f + r g), times a power of two that bounds |u| + |v| and
 * |q| + |r|. */
typedef struct {
    pc_signed_limb u, v, q, r;
} gcd_matrix;

static inline pc_signed_limb gcd_sign(pc_signed_limb x) {
    return (pc_signed_limb)pc_opaque((pc_limb)(x >> (PC_LIMB_BITS - 1)));
}

/* The low GCD_RUN bits of x, as a signed number. */
static inline pc_signed_limb gcd_low_bits(pc_limb x) {
    return (pc_signed_limb)(x << (PC_LIMB_BITS - GCD_RUN)) >> (PC_LIMB_BITS - GCD_RUN);
}

/* An entry lies in (-2^GCD_RUN, 2^GCD_RUN], since the matrix is never singular. */
static inline void gcd_unpack_row(pc_signed_limb *left, pc_signed_limb *right, pc_signed_limb row) {
    const pc_signed_limb one = (pc_signed_limb)1 << GCD_RUN;
    pc_signed_limb entries = (row + one / 2) >> GCD_RUN;
    *right = (entries + one - 1) >> (GCD_RUN + 1);
    *left = entries - *right * 2 * one;
}

/* GCD_RUN steps; `level` is -(delta + 1/2). The low bits of f and of g each share a limb with
 * their row of the matrix, at bits GCD_RUN and 2 GCD_RUN + 1, so one sum moves all three. */
static inline gcd_matrix gcd_run(pc_signed_limb *level, pc_limb f_low, pc_limb g_low) {
    pc_signed_limb f = gcd_low_bits(f_low) + ((pc_signed_limb)1 << 2 * GCD_RUN);
    pc_signed_limb g = gcd_low_bits(g_low) + ((pc_signed_limb)1 << (3 * GCD_RUN + 1));
    pc_signed_limb z = *level;
    PC_UNROLL
    for (int i = 0; i < GCD_RUN; i++) {
        pc_signed_limb subtract = gcd_sign(z);
        pc_signed_limb odd = (pc_signed_limb)pc_opaque(-((pc_limb)g & 1));
        pc_signed_limb swap = subtract & odd;
        pc_signed_limb term = ((f ^ subtract) - subtract) & odd;
        f ^= (f ^ g) & swap;
        g = (g + term) >> 1;
        z = (z ^ swap) - 1;
    }
    *level = z;
    gcd_matrix m;
    gcd_unpack_row(&m.u, &m.v, f);
    gcd_unpack_row(&m.q, &m.r, g);
    return m;
}

/* GCD_BATCH steps, as a matrix times 2^GCD_DIGIT_BITS: dividing by that drops a whole digit. */
static inline gcd_matrix gcd_batch(pc_signed_limb *level, pc_limb f, pc_limb g) {
    const pc_signed_limb scale = 1 << (GCD_DIGIT_BITS - GCD_BATCH);
    gcd_matrix all = {scale, 0, 0, scale};
    for (int i = 0; i < GCD_RUNS_IN_BATCH; i++) {
        gcd_matrix m = gcd_run(level, f, g);
        pc_limb next_f = ((pc_limb)m.u * f + (pc_limb)m.v * g) >> GCD_RUN;
        g = ((pc_limb)m.q * f + (pc_limb)m.r * g) >> GCD_RUN;
        f = next_f;
        all = (gcd_matrix){m.u * all.u + m.v * all.q, m.u * all.v + m.v * all.r,
                           m.q * all.u + m.r * all.q, m.q * all.v + m.r * all.r};
    }
    return all;
}

static inline pc_signed_double_limb gcd_product(pc_signed_limb a, pc_signed_limb b) {
    return (pc_signed_double_limb)a * b;
}

/* (x, y) = (m (x, y) + (x_times, y_times) p) / 2^GCD_DIGIT_BITS, which must be exact. */
__attribute__((always_inline)) static inline void gcd_apply(gcd_number x, gcd_number y,
                                                            const gcd_matrix *m, const gcd_number p,
                                                            pc_signed_limb x_times,
                                                            pc_signed_limb y_times) {
    pc_signed_double_limb x_sum = 0, y_sum = 0;
    for (int i = 0; i < GCD_DIGITS; i++) {
        x_sum += gcd_product(m->u, x[i]) + gcd_product(m->v, y[i]) + gcd_product(x_times, p[i]);
        y_sum += gcd_product(m->q, x[i]) + gcd_product(m->r, y[i]) + gcd_product(y_times, p[i]);
        if (i > 0) {
            x[i - 1] = (pc_signed_limb)((pc_limb)x_sum & GCD_DIGIT_MASK);
            y[i - 1] = (pc_signed_limb)((pc_limb)y_sum & GCD_DIGIT_MASK);
        }
        x_sum >>= GCD_DIGIT_BITS;
        y_sum >>= GCD_DIGIT_BITS;
    }
    x[GCD_DIGITS - 1] = (pc_signed_limb)x_sum;
    y[GCD_DIGITS - 1] = (pc_signed_limb)y_sum;
}

/* The multiple of p that clears the low digit of a d + b e and keeps the quotient in (-2p, p):
 * one p for each of d and e that is negative, less under 2^GCD_DIGIT_BITS more. */
static inline pc_signed_limb gcd_multiple(pc_signed_limb a, const gcd_number d, pc_signed_limb b,
                                          const gcd_number e) {
    pc_signed_limb lift = (a & gcd_sign(d[GCD_DIGITS - 1])) + (b & gcd_sign(e[GCD_DIGITS - 1]));
    pc_limb low = (pc_limb)a * (pc_limb)d[0] + (pc_limb)b * (pc_limb)e[0];
    return lift - (pc_signed_limb)(((pc_limb)lift - low * PC_MINUS_INVERSE) & GCD_DIGIT_MASK);
}

/* Adds p to a negative x; then negates x if `negate` is all ones. */
static void gcd_lift(gcd_number x, const gcd_number p, pc_signed_limb negate) {
    pc_signed_limb negative = gcd_sign(x[GCD_DIGITS - 1]), carry = 0;
    for (int i = 0; i < GCD_DIGITS; i++) {
        carry += ((x[i] + (p[i] & negative)) ^ negate) - negate;
        x[i] = i < GCD_DIGITS - 1 ? carry & (pc_signed_limb)GCD_DIGIT_MASK : carry;
        carry >>= GCD_DIGIT_BITS;
    }
}

static inline void gcd_from_words(gcd_number x, const uint32_t *words) {
    PC_UNROLL
    for (int i = 0; i < GCD_DIGITS; i++) {
        int first = i * GCD_DIGIT_BITS / 32, skipped = i * GCD_DIGIT_BITS % 32;
        pc_limb digit = first < PC_INTEGER_WORDS ? words[first] >> skipped : 0;
        for (int j = 1; 32 * j - skipped < GCD_DIGIT_BITS && first + j < PC_INTEGER_WORDS; j++) {
            digit |= (pc_limb)words[first + j] << (32 * j - skipped);
        }
        x[i] = (pc_signed_limb)(digit & GCD_DIGIT_MASK);
    }
}

static inline void gcd_to_words(uint32_t *words, const gcd_number x) {
    PC_UNROLL
    for (int i = 0; i < PC_INTEGER_WORDS; i++) {
        int first = 32 * i / GCD_DIGIT_BITS, skipped = 32 * i % GCD_DIGIT_BITS;
        pc_limb word = (pc_limb)x[first] >> skipped;
        if (first + 1 < GCD_DIGITS) word |= (pc_limb)x[first + 1] << (GCD_DIGIT_BITS - skipped);
        words[i] = (uint32_t)word;
    }
}

void pc_invert_integer(uint32_t *integer) {
    static const uint32_t prime_words[PC_INTEGER_WORDS] = {PC_PRIME_WORDS};
    gcd_number p, f, g, d, e;
    gcd_from_words(p, prime_words);
    gcd_from_words(g, integer);
    PC_UNROLL
    for (int i = 0; i < GCD_DIGITS; i++) {
        f[i] = p[i];
        d[i] = 0;
        e[i] = i == 0;
    }
    pc_signed_limb level = -1;
    for (int done = 0; done < GCD_STEPS; done += GCD_BATCH) {
        gcd_matrix m = gcd_batch(&level, (pc_limb)f[0], (pc_limb)g[0]);
        gcd_apply(f, g, &m, p, 0, 0);
        gcd_apply(d, e, &m, p, gcd_multiple(m.u, d, m.v, e), gcd_multiple(m.q, d, m.r, e));
    }
    gcd_lift(d, p, gcd_sign(f[GCD_DIGITS - 1]));
    gcd_lift(d, p, 0);
    gcd_to_words(integer, d);
}
