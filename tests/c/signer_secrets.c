/* Under memcheck, with the secret marked undefined: prints how often it steered signer.c's modes
 * below the first argument. A second argument plants such a branch. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include <memcheck.h>

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count);

int main(int argc, char **argv) {
    uint32_t in[9] = {0, 1, 2, 3, 4, 5, 6, 7, 8}, out[24];
    unsigned before = VALGRIND_COUNT_ERRORS;
    VALGRIND_MAKE_MEM_UNDEFINED(in + 1, sizeof in - sizeof *in);
    for (; in[0] < (uint32_t)atoi(argv[1]); in[0]++) {
        int error = subject(out, 24, in, 9);
        VALGRIND_MAKE_MEM_DEFINED(&error, sizeof error);
        if (error) return 1;
        if (argc > 2 && ((const uint8_t *)out)[15] & 1) putchar(' ');
    }
    return printf("%u\n", VALGRIND_COUNT_ERRORS - before) < 0;
}
