/* Runs each block in assembly and in C on the same words, which are drawn from EDGES. */
#include <stdio.h>
#include <string.h>

#include "cases.h"
#include "paircore.c"

enum { ELEMENTS = 512 };

typedef void block(pc_job *, pc_limb *, pc_limb *, pc_limb *, pc_limb *);
typedef pc_limb memory[4][ELEMENTS * PC_LIMBS];

#define TWINS(n) {pc_assembly_block_##n, block_##n}
static block *const blocks[][2] = {BLOCKS};
static const pc_limb edges[] = {EDGES}, stored[] = {STORED};

static size_t draw(void) {
    static uint32_t state = 1;
    return (state = state * 1664525 + 1013904223) >> 8;
}

static int within_bounds(const pc_limb *element) {
    int i = PC_LIMBS - 1;
    while (i > 0 && element[i] == stored[i]) i--;
    return element[i] <= stored[i];
}

/* Returns what the block did to its job. */
static pc_limb run(block *function, memory m) {
    paircore_job host = {0};
    pc_job job = {.host = &host};
    function(&job, m[0], m[1], m[2], m[3]);
    return job.flag ^ job.fault;
}

int main(void) {
    static memory ours, theirs;
    size_t count = sizeof blocks / sizeof *blocks, choices = sizeof edges / (sizeof stored);
    for (size_t round = 0; round < ROUNDS; round++) {
        /* Few choices in a round, so that whole words meet at their extremes. */
        size_t first = draw(), spread = 1 + round % choices;
        for (size_t i = 0; i < 4 * ELEMENTS; i++) {
            const pc_limb *edge = edges + (first + draw() % spread) % choices * PC_LIMBS;
            memcpy(&ours[i % 4][i / 4 * PC_LIMBS], edge, sizeof stored);
        }
        for (size_t n = 0; n < count; n++) {
            static memory before;
            memcpy(before, ours, sizeof ours);
            memcpy(theirs, ours, sizeof ours);
            int good = run(blocks[n][0], ours) == run(blocks[n][1], theirs);
            good &= !memcmp(ours, theirs, sizeof ours);
            for (size_t i = 0; i < 4 * 64; i++)
                good &= within_bounds(&ours[i % 4][i / 4 * PC_LIMBS]);
            if (!good) return printf("block %zu fails in round %zu\n", n, round) < 0;
            memcpy(ours, before, sizeof ours);
        }
    }
    return printf("agreed %zu\n", count) < 0;
}
