/* Runs the kernel that its argument names on each record of its input: two pairs of operands.
 * Each output is followed by the limb above it, which must keep its filling. */
#include <stdio.h>
#include <string.h>

#include "kernels.h"

enum { OPERAND = PC_LIMBS + 1, FILLING = 0xa5 };

int main(int argc, char **argv) {
    pc_limb in[4][OPERAND], out[2][2 * PC_LIMBS + 1];
    if (argc != 2) return 2;
    const char *name = argv[1];
    size_t limbs = strncmp(name, "multiply", strlen("multiply")) ? PC_LIMBS : 2 * PC_LIMBS;
    while (fread(in, sizeof in, 1, stdin)) {
        memset(out, FILLING, sizeof out);
        for (int i = 0; i < 2; i++) {
            if (!strcmp(name, "multiply")) pc_multiply(out[i], in[2 * i], in[2 * i + 1]);
            if (!strcmp(name, "reduce")) pc_reduce(out[i], in[2 * i]);
            if (!strcmp(name, "montgomery")) pc_montgomery(out[i], in[2 * i], in[2 * i + 1]);
        }
        if (!strcmp(name, "multiply_two")) {
            pc_multiply_two(out[0], in[0], in[1], out[1], in[2], in[3]);
        }
        if (!strcmp(name, "reduce_two")) pc_reduce_two(out[0], in[0], out[1], in[2]);
        if (!strcmp(name, "montgomery_two")) {
            pc_montgomery_two(out[0], in[0], in[1], out[1], in[2], in[3]);
        }
        for (int i = 0; i < 2; i++) fwrite(out[i], sizeof(pc_limb), limbs + 1, stdout);
    }
    return 0;
}
