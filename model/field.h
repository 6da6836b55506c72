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

/* x * y / R, with loose coefficients. Each multiplier has its own file. */
pc_element pc_fp_product(const pc_element *x, const pc_element *y);

/* A loose number less `quotient` times the modulus, within the stored bounds. Each number format
 * has its own file, for this and the next. */
pc_element pc_restore(const pc_element *loose, wide quotient);

/* Takes the next lower coefficient into an integer of PC_INTEGER_WORDS, which starts as 0. */
void pc_convert(uint32_t *integer, wide coefficient);

/* The loose result of a multiply instruction. */
pc_word pc_word_product(unsigned opcode, unsigned mode, const pc_word *a, const pc_word *b);

/* Adds a word times an encoded term to the sum. */
void pc_accumulate(pc_word *sum, const pc_word *word, unsigned term);

/* Brings a loose word back within the stored bounds. */
pc_word pc_normalise(const pc_word *loose);
