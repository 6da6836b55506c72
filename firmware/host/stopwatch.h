/* The runners' stopwatch, for POSIX systems. */
#pragma once

#include <time.h>

enum { BATCH_NS = 100000 };

static double now(void) {
    struct timespec t;
    clock_gettime(CLOCK_MONOTONIC, &t);
    return 1e9 * (double)t.tv_sec + (double)t.tv_nsec;
}

/* In nanoseconds. Short runs go in batches, so that reading the clock does not count. */
static double best_time(void (*repeat)(long times), double duration) {
    double start = now(), best = 1e18;
    long batch = 1;
    do {
        double before = now();
        repeat(batch);
        double taken = now() - before;
        if (taken / (double)batch < best) best = taken / (double)batch;
        if (taken < BATCH_NS) batch *= 2;
    } while (now() - start < duration);
    return best;
}
