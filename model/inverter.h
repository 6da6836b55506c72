/* What the inverter computes. */
#pragma once

#include "integer.h"

/* Replaces an integer below p by its inverse modulo p, and 0 by 0. */
void pc_gcd_inverse(uint32_t *x);
