/* Runs the job in example_job.h on the core, and checks its answer.
 *
 * A core with a program RAM is loaded first, from the image file that the one argument names. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../pcaxi.h"
#include "example_job.h"
#include "platform.h"

static void check(const char *step, pcaxi_error error) {
    if (error == PCAXI_OK) return;
    fprintf(stderr, "%s: %s\n", step, pcaxi_error_name(error));
    exit(EXIT_FAILURE);
}

static pcaxi_error load(pcaxi_core *core, const char *path) {
    static uint8_t image[EXAMPLE_IMAGE_BYTES];
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    size_t bytes = fread(image, 1, sizeof image, file);
    fclose(file);
    return pcaxi_load(core, image, bytes);
}

int main(int argc, char **argv) {
    pcaxi_core core;
    check("probe", pcaxi_probe(&core, &platform_bus, platform_timeout));
    check("probe", core.curve_id == EXAMPLE_CURVE_ID ? PCAXI_OK : PCAXI_WRONG_CURVE);
    check("abort", pcaxi_abort(&core)); /* whatever an earlier program left running */
    if (argc > 1) check("load", load(&core, argv[1]));

    static uint32_t out[sizeof example_out / sizeof *example_out];
    pcaxi_job job = {
        .entry = EXAMPLE_ENTRY,
        .options = EXAMPLE_OPTIONS,
        .items = EXAMPLE_ITEMS,
        .in = example_in,
        .in_words = EXAMPLE_IN_WORDS,
        .out = out,
        .out_room = EXAMPLE_OUT_WORDS,
    };
    check("run", pcaxi_run(&core, &job));

    for (size_t number = 0; number < job.words_sent; number += core.number_words) {
        printf("0x");
        for (size_t i = core.number_words; i-- > 0;) printf("%08" PRIx32, out[number + i]);
        printf("\n");
    }
    if (EXAMPLE_IS_RANDOM) {
        printf("the " EXAMPLE_NAME " depends on the entropy, so it is not checked\n");
        return EXIT_SUCCESS;
    }
    bool right = job.words_sent == job.out_room && memcmp(out, example_out, sizeof out) == 0;
    printf("the " EXAMPLE_NAME " is %s, after %" PRIu32 " cycles\n", right ? "right" : "wrong",
           job.cycles);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
