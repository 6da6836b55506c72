/* The two modes of the cluster, with a thread for each core. docs/cluster.md describes them. */
#pragma once

#include <stdbool.h>

#include "paircore.h"

/* Starts the threads, which then wait for jobs. `count` is 2, 4 or 8, with the caller's own. */
bool threads_open(unsigned count, bool dealt, size_t out_room);

/* Gives each thread a processor of its own, if there are enough. Otherwise Linux tends to wake a
 * thread beside its waker, and a job ends before the two are moved apart. */
void threads_pin(void);

/* As paircore_run, but after an error there is no output. */
paircore_error threads_run(paircore_job *job);
