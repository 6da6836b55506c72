/* What a generated program calls, besides arithmetic. A word is two elements, side by side.
 *
 * A refusal does not end a job early, since that would be a branch on its input: the first fault is
 * kept, and the output is cleared at the end. */
#pragma once

#include "field.h"
#include "paircore.h"

/* Called when a job has used up its input. It may wait, then append to `in` and `in_words`. */
typedef void pc_refill(paircore_job *host);

/* paircore_run, for a job whose input is not all there yet. `refill` may be null. */
paircore_error pc_run(paircore_job *host, pc_refill *refill);

typedef struct {
    paircore_job *host;
    pc_refill *refill;
    uint32_t options, remaining, chunk;
    size_t taken;
    pc_limb flag; /* all ones, or 0 */
    pc_limb fault, taken_at_fault;
} pc_job;

#define PC_NOINLINE __attribute__((noinline))

/* Generated functions declare the same things, whatever they use. */
#define PC_GENERATED                                                                               \
    _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")                                       \
        _Pragma("GCC diagnostic ignored \"-Wunused-variable\"")

/* Tests define this to watch a routine's parameters. */
#ifndef PC_RETURNING
#define PC_RETURNING(routine, p0, p1, p2)
#endif

/* Generated. */
void pc_enter(pc_job *job, uint32_t entry);

void pc_take(pc_job *job, uint32_t most);
void pc_receive(pc_job *job, pc_limb *word);
void pc_send(pc_job *job, const pc_limb *word);
void pc_receive_flag(pc_job *job);
void pc_test_zero(pc_job *job, const pc_limb *word);
void pc_select(pc_job *job, pc_limb *out, const pc_limb *if_set, const pc_limb *if_clear);
void pc_require(pc_job *job, const pc_limb *word, int zero, int fault);
void pc_invert(pc_limb *word);
