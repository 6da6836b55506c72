/* The binary extended gcd, which is not the RTL's method: an inverse has only one value. */
#include "inverter.h"

#include <string.h>

/* Stein's steps keep u = a x and v = b x modulo p, and end with v = 1, unless x is 0. */
void pc_gcd_inverse(uint32_t *x) {
    uint32_t numbers[4][PC_INTEGER_WORDS] = {{0}, PC_PRIME, {1}, {0}};
    uint32_t *u = numbers[0], *v = numbers[1], *a = numbers[2], *b = numbers[3];
    memcpy(u, x, sizeof numbers[0]);
    while (!integer_is_zero(u)) {
        if (u[0] & 1) {
            if (integer_is_below(u, v)) {
                uint32_t *smaller = u, *its_factor = a;
                u = v, a = b;
                v = smaller, b = its_factor;
            }
            integer_add(u, v, -1);
            if (integer_is_below(a, b)) integer_add(a, INTEGER_P, 1);
            integer_add(a, b, -1);
        }
        if (a[0] & 1) integer_add(a, INTEGER_P, 1);
        integer_halve(u);
        integer_halve(a);
    }
    memcpy(x, b, sizeof numbers[0]);
}
