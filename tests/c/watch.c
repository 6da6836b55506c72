/* The library, writing each routine's number and parameters to standard output as it returns. */
#include <stdint.h>
#include <stdio.h>

#include "limbs.h"

static void watch(uint32_t routine, const pc_limb *p0, const pc_limb *p1, const pc_limb *p2) {
    static const size_t words[] = {
#include "sizes.h"
    };
    const pc_limb *parameters[] = {p0, p1, p2};
    fwrite(&routine, sizeof routine, 1, stdout);
    for (int i = 0; i < 3 && parameters[i]; i++) {
        fwrite(parameters[i], 2 * PC_LIMBS * sizeof(pc_limb), words[3 * routine + i], stdout);
    }
}

#define PC_RETURNING watch
#include "paircore.c"
