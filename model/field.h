/* The core's arithmetic, exact to the bit but with no clock. Nothing here wraps around, so a
 * datapath that is too narrow shows as a mismatch. */
#pragma once

#include "wide.h"

typedef struct {
    wide coef[PC_COEFS];
} pc_element;

typedef struct {
    pc_element lane[2];
} pc_word;

/* A product in whatever form its multiplier adds products up. */
typedef struct {
    wide column[2 * PC_COEFS];
} pc_columns;

/* Adds x * y to the sum. Each multiplier has its own file, for this and the next. */
void pc_add_product(pc_columns *sum, const pc_element *x, const pc_element *y);

/* The sum over R, with loose coefficients. */
pc_element pc_reduce_sum(pc_columns sum);

/* A loose number less `quotient` times the modulus, within the stored bounds. Each number format
 * has its own file, for this and the next. */
pc_element pc_restore(const pc_element *loose, wide quotient);

/* Takes the next lower coefficient into an integer of PC_INTEGER_WORDS, which starts as 0. */
void pc_convert(uint32_t *integer, wide coefficient);

/* A quotient from the leading bits: (value >> drop) * reciprocal / 2^shift, rounded. */
wide pc_estimate(wide value, int drop, int reciprocal, int shift);

/* The loose result of a multiply instruction. */
pc_word pc_word_product(unsigned opcode, unsigned mode, const pc_word *a, const pc_word *b);

/* Adds a word times an encoded term to the sum. */
void pc_accumulate(pc_word *sum, const pc_word *word, unsigned term);

/* Brings a loose word back within the stored bounds. */
pc_word pc_normalise(const pc_word *loose);
