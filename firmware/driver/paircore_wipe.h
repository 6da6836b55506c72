/* Runs a function, then clears the stack and the registers that it used. Private.
 *
 * The depth is measured as the function runs, so it holds for any compiler and flags, and a short
 * job wipes little. Registers that a callee must save need nothing: they hold the caller's again.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Lowers `lowest` to its stack pointer wherever it goes deep. Its result must not be secret. */
typedef int pc_work(void *argument, uintptr_t *lowest);

/* Room for a few nested functions that have no arrays. */
#define PC_SMALL_FRAMES (64 * sizeof(void *))

#if defined(__GNUC__)
#define PC_WIPES 1

/* A sanitiser would move the arrays here off the stack. */
#define PC_FRAME __attribute__((noinline, unused, no_sanitize_address)) static

/* An address below the whole of its caller's frame. */
PC_FRAME void pc_note_depth(uintptr_t *lowest) {
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here < *lowest) *lowest = here;
}

#define PC_ZERO(name)                                                                              \
    {                                                                                              \
        register uintptr_t zero __asm__(#name) = 0;                                                \
        __asm__ volatile("" : : "r"(zero));                                                        \
    }
#define PC_FOUR(each, a, b, c, d) each(a) each(b) each(c) each(d)
#define PC_0_TO_7(each) PC_FOUR(each, 0, 1, 2, 3) PC_FOUR(each, 4, 5, 6, 7)
#define PC_8_TO_15(each) PC_FOUR(each, 8, 9, 10, 11) PC_FOUR(each, 12, 13, 14, 15)
#define PC_16_TO_23(each) PC_FOUR(each, 16, 17, 18, 19) PC_FOUR(each, 20, 21, 22, 23)
#define PC_16_TO_31(each)                                                                          \
    PC_16_TO_23(each) PC_FOUR(each, 24, 25, 26, 27) PC_FOUR(each, 28, 29, 30, 31)

/* A write to the low part of a vector register clears the rest, except in SSE and on ARMv7. */
#if defined(__AVX__)
#define PC_XMM(n) __asm__ volatile("vxorps %%xmm" #n ", %%xmm" #n ", %%xmm" #n::: "xmm" #n);
#else
#define PC_XMM(n) __asm__ volatile("xorps %%xmm" #n ", %%xmm" #n::: "xmm" #n);
#endif
#define PC_ZMM(n) __asm__ volatile("vpxord %%zmm" #n ", %%zmm" #n ", %%zmm" #n::: "xmm" #n);
#define PC_MASK(n) __asm__ volatile("kxorw %%k" #n ", %%k" #n ", %%k" #n::: "k" #n);
#define PC_X(n) PC_ZERO(x##n)
#define PC_V(n) __asm__ volatile("movi v" #n ".2d, #0" ::: "v" #n);
#define PC_D(n) __asm__ volatile("vmov d" #n ", %0, %0" : : "r"(0) : "d" #n);

/* Only those that the compiler was allowed to use, since the others may not exist. */
__attribute__((always_inline)) static inline void pc_clear_registers(void){
/* clang-format off */
#if defined(__SSE__)
    PC_0_TO_7(PC_XMM)
#endif
#if defined(__SSE__) && defined(__x86_64__)
    PC_8_TO_15(PC_XMM)
#endif
#if defined(__AVX512F__)
    PC_0_TO_7(PC_MASK)
#endif
#if defined(__AVX512F__) && defined(__x86_64__)
    PC_16_TO_31(PC_ZMM)
#endif
#if defined(__aarch64__) && defined(__ARM_FP)
    PC_0_TO_7(PC_V) PC_16_TO_31(PC_V)
#elif defined(__ARM_FP)
    PC_0_TO_7(PC_D)
#if defined(__ARM_NEON)
    PC_16_TO_31(PC_D)
#endif
#endif

#if defined(__x86_64__)
    PC_FOUR(PC_ZERO, rax, rcx, rdx, rsi) PC_ZERO(rdi) PC_FOUR(PC_ZERO, r8, r9, r10, r11)
#elif defined(__i386__)
    PC_ZERO(eax) PC_ZERO(ecx) PC_ZERO(edx)
#elif defined(__aarch64__)
    PC_0_TO_7(PC_X) PC_8_TO_15(PC_X) PC_X(16) PC_X(17)
#elif defined(__arm__)
    PC_FOUR(PC_ZERO, r0, r1, r2, r3) PC_ZERO(r12)
#elif defined(__riscv)
    PC_FOUR(PC_ZERO, a0, a1, a2, a3) PC_FOUR(PC_ZERO, a4, a5, t0, t1) PC_ZERO(t2)
#if !defined(__riscv_32e)
    PC_ZERO(a6) PC_ZERO(a7) PC_FOUR(PC_ZERO, t3, t4, t5, t6)
#endif
#endif
    /* clang-format on */
}

/* No macro says whether a VFP without NEON has d16 to d31, but gcc knows. */
#if defined(__arm__) && defined(__ARM_FP) && !defined(__ARM_NEON) && __GNUC__ >= 12
#define PC_CLEARS_THE_REST __attribute__((zero_call_used_regs("all")))
#else
#define PC_CLEARS_THE_REST
#endif

/* The gap keeps the work clear of where the wipe will have its own frame, which it cannot wipe. */
PC_CLEARS_THE_REST PC_FRAME int pc_work_apart(pc_work *work, void *argument, uintptr_t *lowest) {
    uintptr_t gap[24];
    __asm__ volatile("" : "+r"(work) : "r"(gap) : "memory"); /* so that it is never inlined */
#if defined(__aarch64__)
    /* x18 is scratch on some systems and reserved on others. Putting it back suits both. */
    __asm__ volatile("mov %0, x18" : "=r"(gap[0]));
#endif
    volatile int result = work(argument, lowest);
#if defined(__aarch64__)
    __asm__ volatile("mov x18, %0" : : "r"(gap[0]));
#endif
    pc_clear_registers();
    return result;
}

#if defined(__SSE2__) || defined(__ARM_NEON)
typedef uint64_t pc_widest __attribute__((vector_size(16), aligned(sizeof(void *))));
#elif defined(__arm__)
typedef uint64_t pc_widest;
#else
typedef uintptr_t pc_widest;
#endif

#if defined(__aarch64__) && defined(__ARM_NEON) /* no compiler pairs volatile stores */
#define PC_STORE_TWO(n)                                                                            \
    __asm__ volatile("stp %q0, %q0, [%1, #32 * (7 - " #n ")]" : : "w"(zero), "r"(at) : "memory");
#else
#define PC_STORE_TWO(n) at[15 - 2 * n] = zero, at[14 - 2 * n] = zero;
#endif

/* It takes the stack before it writes, as a signal may use whatever lies below the pointer. */
PC_FRAME void pc_wipe_down_to(uintptr_t lowest) {
    enum { AT_ONCE = 16 };
    const pc_widest zero = {0};
    size_t bytes = (uintptr_t)__builtin_frame_address(0) - lowest;
    size_t count = (bytes / (AT_ONCE * sizeof zero) + 1) * AT_ONCE;
    volatile pc_widest *bottom = __builtin_alloca(count * sizeof zero), *at = bottom + count;
    /* Downwards, so that a stack that is too small meets its guard page. */
    do {
        at -= AT_ONCE;
        PC_0_TO_7(PC_STORE_TWO)
    } while (at != bottom);
}

/* `beneath` bounds the bytes of stack that `work` uses below the lowest depth that it notes. */
static inline int pc_wiped(pc_work *work, void *argument, size_t beneath) {
    uintptr_t lowest = UINTPTR_MAX;
    int result = pc_work_apart(work, argument, &lowest);
    pc_wipe_down_to(lowest - beneath);
    __asm__ volatile("" : "+r"(result) : : "memory"); /* so that the wipe is no tail call */
    return result;
}

#else /* ISO C cannot reach registers or dead frames. */
#define PC_WIPES 0

static inline void pc_note_depth(uintptr_t *lowest) {
    (void)lowest;
}

static inline void pc_clear_registers(void) {}

static inline int pc_wiped(pc_work *work, void *argument, size_t beneath) {
    uintptr_t lowest = UINTPTR_MAX;
    (void)beneath;
    return work(argument, &lowest);
}

#endif
