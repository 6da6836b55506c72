/* Inverts each integer of its input. */
#include <stdio.h>

#include "field.h"

int main(void) {
    uint32_t integer[PC_INTEGER_WORDS];
    while (fread(integer, sizeof integer, 1, stdin)) {
        pc_invert_integer(integer);
        fwrite(integer, sizeof integer, 1, stdout);
    }
    return 0;
}
