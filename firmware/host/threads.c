#define _GNU_SOURCE
#include "threads.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>

#include "runtime.h"

enum { MOST_THREADS = 8, WORD = sizeof(uint32_t) };

/* The C library may save a job's registers on the stack: all of them, when it binds a symbol. */
enum { C_LIBRARY_STACK = 8192 };

typedef struct {
    paircore_job job; /* first, so that a refill can find its worker */
    paircore_error error;
    unsigned index, next_child; /* the second counts up from the first */
    uint32_t *in, *out;
    size_t in_room;
    sem_t start, done;
    pthread_t thread;
} worker;

/* What a dealt item gave. */
typedef struct {
    paircore_job job;
    paircore_error error;
} outcome;

static worker workers[MOST_THREADS];
static unsigned threads;
static bool dealing;
static const paircore_job *whole;
static outcome *outcomes;

static void *resized(void *block, size_t bytes) {
    if (!(block = realloc(block, bytes ? bytes : 1))) abort();
    return block;
}

static void await(sem_t *signal) {
    while (sem_wait(signal) != 0) continue;
}

/* memcpy would leave the words in registers that only the C library knows of. */
static void copy(volatile uint32_t *to, const uint32_t *from, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[i];
    pc_clear_registers();
}

static void erase_output(paircore_job *job) {
    explicit_bzero(job->out, job->words_sent * WORD);
}

/* realloc would leave the old words behind. */
static void append(worker *w, const void *words, size_t count) {
    size_t had = w->job.in_words;
    if (!w->in || had + count > w->in_room) {
        w->in_room = 2 * (had + count);
        uint32_t *larger = resized(NULL, w->in_room * WORD);
        copy(larger, w->in, had);
        if (had) explicit_bzero(w->in, had * WORD);
        free(w->in);
        w->in = larger;
    }
    copy(w->in + had, words, count);
    w->job.in = w->in;
    w->job.in_words += count;
}

/* Returns false if no child is left. */
static bool hear_child(worker *w) {
    if (w->next_child == threads || w->index & w->next_child) return false;
    worker *child = w + w->next_child;
    w->next_child *= 2;
    await(&child->done);
    if (!w->error) w->error = child->error;
    append(w, child->out, child->job.words_sent);
    erase_output(&child->job);
    return true;
}

static int await_input(void *argument, uintptr_t *lowest) {
    worker *w = argument;
    size_t had = w->job.in_words;
    pc_note_depth(lowest);
    while (w->job.in_words == had && hear_child(w)) continue;
    return 0;
}

static void refill(paircore_job *job) {
    pc_wiped(await_input, job, C_LIBRARY_STACK);
}

static paircore_error run_exactly(paircore_job *job, pc_refill *more) {
    paircore_error error = pc_run(job, more);
    if (more) more(job); /* a child may have sent what nobody asked for */
    return !error && job->words_taken < job->in_words ? PAIRCORE_ABORTED : error;
}

/* A child's fault comes first, since its parent then works on zeros. */
static void work_together(worker *w) {
    w->job = *whole;
    w->job.entry += w->index;
    w->job.in_words = 0;
    w->job.out = w->out;
    w->error = PAIRCORE_OK;
    w->next_child = 1;
    append(w, whole->in, whole->in_words);
    paircore_error own = run_exactly(&w->job, refill);
    while (hear_child(w)) continue;
    if (!w->error) w->error = own;
    explicit_bzero(w->in, w->job.in_words * WORD);
}

static void work_dealt(worker *w) {
    size_t used = 0;
    for (size_t item = w->index; item < whole->items; item += threads) {
        paircore_job *job = &outcomes[item].job;
        *job = *whole;
        job->items = 1;
        job->in_words /= whole->items;
        job->in = (const uint32_t *)whole->in + item * job->in_words;
        job->out = w->out + used;
        job->out_room -= used;
        outcomes[item].error = run_exactly(job, NULL);
        used += job->words_sent;
    }
}

static void *serve(void *argument) {
    for (worker *w = argument;; sem_post(&w->done)) {
        await(&w->start);
        (dealing ? work_dealt : work_together)(w);
    }
    return NULL;
}

static paircore_error collect(paircore_job *job, const paircore_job *part, paircore_error error) {
    job->words_taken += part->words_taken;
    if (!error && part->words_sent > job->out_room - job->words_sent) error = PAIRCORE_ABORTED;
    if (error) {
        job->words_sent = 0;
        return error;
    }
    copy((uint32_t *)job->out + job->words_sent, part->out, part->words_sent);
    job->words_sent += part->words_sent;
    return PAIRCORE_OK;
}

static paircore_error run_together(paircore_job *job) {
    work_together(workers);
    paircore_error error = collect(job, &workers->job, workers->error);
    erase_output(&workers->job);
    if (job->words_taken > job->in_words) job->words_taken = job->in_words;
    return error;
}

static paircore_error run_dealt(paircore_job *job) {
    work_dealt(workers);
    for (unsigned i = 1; i < threads; i++) await(&workers[i].done);
    paircore_error error = PAIRCORE_OK;
    for (size_t item = 0; item < job->items && !error; item++) {
        error = collect(job, &outcomes[item].job, outcomes[item].error);
    }
    for (size_t item = 0; item < job->items; item++) erase_output(&outcomes[item].job);
    return error;
}

bool threads_open(unsigned count, bool dealt, size_t out_room) {
    if (count != 2 && count != 4 && count != 8) return false;
    threads = count;
    dealing = dealt;
    for (unsigned i = 0; i < count; i++) {
        worker *w = &workers[i];
        w->index = i;
        w->thread = pthread_self();
        w->out = resized(NULL, out_room * WORD);
        if (sem_init(&w->start, 0, 0) || sem_init(&w->done, 0, 0)) return false;
        if (i > 0 && pthread_create(&w->thread, NULL, serve, w)) return false;
    }
    return true;
}

void threads_pin(void) {
    cpu_set_t allowed, one;
    if (sched_getaffinity(0, sizeof allowed, &allowed)) return;
    if (CPU_COUNT(&allowed) < (int)threads) return;
    for (unsigned i = 0, cpu = 0; i < threads; cpu++) {
        if (!CPU_ISSET(cpu, &allowed)) continue;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        pthread_setaffinity_np(workers[i++].thread, sizeof one, &one);
    }
}

paircore_error threads_run(paircore_job *job) {
    job->words_taken = job->words_sent = 0;
    whole = job;
    if (dealing) outcomes = resized(outcomes, job->items * sizeof *outcomes);
    for (unsigned i = 1; i < threads; i++) sem_post(&workers[i].start);
    return dealing ? run_dealt(job) : run_together(job);
}
