/* What a generated program calls, besides arithmetic. A word is two elements, side by side.
 *
 * A refusal does not end a job early, since that would be a branch on its input: the first fault is
 * kept, and the output is cleared at the end. */
#pragma once

#include "field.h"
#include "paircore.h"
#include "paircore_wipe.h"

/* Called when a job has used up its input. It may wait, then append to `in` and `in_words`. */
typedef void pc_refill(paircore_job *host);

/* paircore_run, for a job whose input is not all there yet. `refill` may be null. */
paircore_error pc_run(paircore_job *host, pc_refill *refill);

typedef struct {
    paircore_pull *pull; /* null again once the input has ended */
    paircore_push *push;
    void *context;
} pc_stream;

typedef struct {
    uintptr_t lowest; /* the stack pointer so far; first, where assembly finds it */
    paircore_job *host;
    pc_refill *refill;
    uint32_t options, remaining, chunk;
    size_t taken;
    pc_limb flag; /* all ones, or 0 */
    pc_limb fault, taken_at_fault;
    pc_stream *stream; /* null if the words are in memory */
    size_t passed;     /* the words that came before the host's `in` */
} pc_job;

#define PC_NOINLINE __attribute__((noinline))
#define PC_INLINE inline __attribute__((always_inline))

#if defined(__x86_64__) && defined(__LP64__)
#define PC_READ_STACK_POINTER "mov %%rsp, %0"
#elif defined(__i386__)
#define PC_READ_STACK_POINTER "mov %%esp, %0"
#elif defined(__arm__) || defined(__aarch64__)
#define PC_READ_STACK_POINTER "mov %0, sp"
#elif defined(__riscv)
#define PC_READ_STACK_POINTER "mv %0, sp"
#endif

/* Kernels are too hot to note their depth, so the wipe goes this far below the lowest block. It is
 * about twice what gcc or clang takes, and tests/cpu/test_residue.py holds each of them to it. */
#if defined(__has_feature)
#define PC_HAS(feature) __has_feature(feature)
#else
#define PC_HAS(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || PC_HAS(address_sanitizer) || PC_HAS(memory_sanitizer) ||      \
    PC_HAS(undefined_behavior_sanitizer)
#define PC_FRAME_GROWTH 8
#elif defined(__OPTIMIZE__)
#define PC_FRAME_GROWTH 1
#else
#define PC_FRAME_GROWTH 2
#endif
#define PC_BENEATH_A_BLOCK (PC_FRAME_GROWTH * (32 * PC_LIMBS + 128) * sizeof(pc_limb))

/* Notes the depth of its caller. `local`, any array of the caller's, makes its
 * frame come first. */
static PC_INLINE void pc_descend(pc_job *job, pc_limb *local) {
#if defined(PC_READ_STACK_POINTER)
    uintptr_t here;
    __asm__ volatile(PC_READ_STACK_POINTER : "=r"(here), "=m"(*local) : : "memory");
    if (__builtin_expect(here < job->lowest, 0)) job->lowest = here;
#else
    (void)local;
    pc_note_depth(&job->lowest);
#endif
}

/* A long block or routine has a frame, whose depth it notes. A short one is part of its caller's,
 * except a block that is a twin of assembly, and so is called through a pointer. */
#define PC_LONG PC_NOINLINE
#define PC_LONG_FRAME(name, limbs)                                                                 \
    pc_limb name[limbs];                                                                           \
    pc_descend(job, name)
#if PC_ASSEMBLY_BLOCKS
#define PC_SHORT PC_LONG
#define PC_SHORT_FRAME PC_LONG_FRAME
#else
#define PC_SHORT PC_INLINE
#define PC_SHORT_FRAME(name, limbs) pc_limb name[limbs]
#endif

/* Generated functions declare the same things, whatever they use. */
#define PC_GENERATED                                                                               \
    _Pragma("GCC diagnostic ignored \"-Wunused-parameter\"")                                       \
        _Pragma("GCC diagnostic ignored \"-Wunused-variable\"")

/* Tests define this to watch a routine's parameters. */
#ifndef PC_RETURNING
#define PC_RETURNING(routine, p0, p1, p2)
#endif

/* Generated. */
void pc_assembly_clear_vectors(void);
void pc_enter(pc_job *job, uint32_t entry);

void pc_take(pc_job *job, uint32_t most);
void pc_receive(pc_job *job, pc_limb *word);
void pc_send(pc_job *job, const pc_limb *word);
void pc_receive_flag(pc_job *job);
void pc_receive_public_flag(pc_job *job);
void pc_test_zero(pc_job *job, const pc_limb *word);
void pc_test_odd(pc_job *job, const pc_limb *word);
void pc_select(pc_job *job, pc_limb *out, const pc_limb *if_set, const pc_limb *if_clear);
void pc_require(pc_job *job, const pc_limb *word, int zero, int fault);
void pc_invert(pc_job *job, pc_limb *word);
