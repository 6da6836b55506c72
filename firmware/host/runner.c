/* Runs the job on standard input: the 32-bit words `entry options items count words...`.
 *
 *   runner run          writes the words `fault words_taken outputs...`
 *   runner repeat N     runs the job N times, and writes nothing
 *   runner time NS      repeats it for that long, and prints the nanoseconds of the best run
 *   runner stack        prints the bytes of stack that it used
 *
 * `together N` or `dealt N` before any of these puts the job on N threads. */
#define _XOPEN_SOURCE 600
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "limbs.h"
#include "paircore.h"

#include "adx.h"
#include "stopwatch.h"
#include "threads.h"

#ifndef OUT_ROOM
#define OUT_ROOM (16 << 20)
#endif

enum { STACK_BYTES = 1 << 20, PAINT = 0xa5, NO_ADX = 4 };

static paircore_job job;
static paircore_error (*run_job)(paircore_job *) = paircore_run;

static int read_job(void) {
    uint32_t header[4];
    if (fread(header, sizeof header, 1, stdin) != 1) return 0;
    uint32_t *in = calloc(header[3] ? header[3] : 1, sizeof *in);
    uint32_t *out = malloc(OUT_ROOM * sizeof *out);
    job = (paircore_job){header[0], header[1], header[2], in, header[3], out, OUT_ROOM, 0, 0};
    return in && out && fread(in, sizeof *in, job.in_words, stdin) == job.in_words;
}

static void repeat(long times) {
    while (times-- > 0) run_job(&job);
}

static void once(void) {
    repeat(1);
}

static size_t stack_used(void) {
    static unsigned char stack[STACK_BYTES];
    static ucontext_t caller, callee;
    memset(stack, PAINT, sizeof stack);
    getcontext(&callee);
    callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    callee.uc_link = &caller;
    makecontext(&callee, once, 0);
    swapcontext(&caller, &callee);
    size_t untouched = 0;
    while (stack[untouched] == PAINT) untouched++;
    return sizeof stack - untouched;
}

int main(int argc, char **argv) {
    if (argc < 2 || !read_job()) return 2;
#if PC_ADX
    pc_look_for_adx();
    if (!pc_has_adx()) return NO_ADX; /* the library would quietly run its C twin */
#endif
    bool dealt = !strcmp(argv[1], "dealt");
    if (dealt || !strcmp(argv[1], "together")) {
        if (argc < 4 || !threads_open((unsigned)atoi(argv[2]), dealt, OUT_ROOM)) return 2;
        run_job = threads_run;
        argc -= 2;
        argv += 2;
        if (!strcmp(argv[1], "time")) threads_pin();
    }
    double number = argc > 2 ? atof(argv[2]) : 0;
    if (!strcmp(argv[1], "repeat")) repeat((long)number);
    if (!strcmp(argv[1], "time")) printf("%.1f\n", best_time(repeat, number));
    if (!strcmp(argv[1], "stack")) printf("%zu\n", stack_used());
    if (!strcmp(argv[1], "run")) {
        uint32_t header[2] = {run_job(&job)};
        header[1] = (uint32_t)job.words_taken;
        fwrite(header, sizeof header, 1, stdout);
        fwrite(job.out, sizeof *header, job.words_sent, stdout);
    }
    return fflush(stdout) != 0;
}
