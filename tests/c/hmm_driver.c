/* For each record of its input, writes a * b, j * a + k * b, x's element and a's integer. */
#include <stdio.h>

#include "hmm.h"

int main(void) {
    struct {
        pc_limb a[PC_LIMBS], b[PC_LIMBS];
        pc_signed_limb j, k;
        uint32_t x[2 * PC_LIMBS];
    } in;
    struct {
        pc_limb product[PC_LIMBS], sum[PC_LIMBS], element[PC_LIMBS];
        uint32_t integer[2 * PC_LIMBS];
    } out = {0};
    while (fread(&in, sizeof in, 1, stdin)) {
        pc_hmm_sum sum;
        pc_hmm_product(out.product, in.a, in.b);
        pc_hmm_clear(&sum);
        pc_hmm_add(&sum, in.j, in.a);
        pc_hmm_add(&sum, in.k, in.b);
        pc_hmm_normalise(out.sum, &sum);
        pc_from_integer(out.element, in.x);
        pc_to_integer(out.integer, in.a);
        fwrite(&out, sizeof out, 1, stdout);
    }
    return 0;
}
