/* Runs the job in example_job.h, and compares its output with the known answer. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "example_job.h"
#include "paircore.h"

int main(void) {
    static uint32_t out[sizeof example_out / sizeof *example_out];
    paircore_job job = {
        .entry = EXAMPLE_ENTRY,
        .options = EXAMPLE_OPTIONS,
        .items = EXAMPLE_ITEMS,
        .in = example_in,
        .in_words = EXAMPLE_IN_WORDS,
        .out = out,
        .out_room = EXAMPLE_OUT_WORDS,
    };
    paircore_error error = paircore_run(&job);
    if (error != PAIRCORE_OK) {
        fprintf(stderr, "refused with error %d\n", error);
        return 1;
    }
    for (size_t number = 0; number < job.words_sent; number += PAIRCORE_WORDS) {
        printf("0x");
        for (size_t i = PAIRCORE_WORDS; i-- > 0;) printf("%08" PRIx32, out[number + i]);
        printf("\n");
    }
    int right = job.words_sent == job.out_room && memcmp(out, example_out, sizeof out) == 0;
    printf("the answer is %s\n", right ? "right" : "wrong");
    return !right;
}
