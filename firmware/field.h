/* What the run-time needs of a number format: montgomery.c and hmm.c each provide it.
 *
 * An element is PC_LIMBS limbs and need not be fully reduced; all zeros is a form of 0. An integer
 * is PC_INTEGER_WORDS words of 32 bits, the lowest first, and lies in [0, p). No branch or address
 * here depends on either. */
#pragma once

#include "limbs.h"

void pc_from_integer(pc_limb *element, const uint32_t *integer);
void pc_to_integer(uint32_t *integer, const pc_limb *element);

/* All ones if the element is a form of 0, and else 0. */
pc_limb pc_is_zero(const pc_limb *element);

/* In place; 0 stays 0. */
void pc_invert_integer(uint32_t *integer);
