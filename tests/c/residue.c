/* Runs `subject` on each record of its input: a count, then that many words. After each, it writes
 * the subject's status, then the stack, the registers and all static storage as they were left.
 *
 * A trap right after the call makes the system save every register, on the signal stack. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 17, SIGNAL_BYTES = 1 << 16, MOST_WORDS = 1 << 14, PAINT = 0xa5 };

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count);

extern char __data_start[], _end[];

static _Alignas(64) char stack[STACK_BYTES], registers[SIGNAL_BYTES];
static uint32_t *in, *out, count;
static volatile int status;
static sigjmp_buf next;

static void trapped(int signal) {
    siglongjmp(next, signal);
}

static void run(void) {
    status = subject(out, MOST_WORDS, in, count);
    __builtin_trap();
}

static void send(const void *bytes, uint32_t size) {
    if (write(1, &size, sizeof size) < 0 || write(1, bytes, size) != (ssize_t)size) exit(2);
}

int main(void) {
    static ucontext_t context;
    in = calloc(MOST_WORDS, sizeof *in);
    out = calloc(MOST_WORDS, sizeof *out);
    sigaltstack(&(stack_t){.ss_sp = registers, .ss_size = sizeof registers}, NULL);
    struct sigaction action = {.sa_handler = trapped, .sa_flags = SA_ONSTACK};
    sigaction(SIGILL, &action, NULL);
    sigaction(SIGTRAP, &action, NULL);
    getcontext(&context);
    if (sigsetjmp(next, 1)) {
        send(&(int){status}, sizeof status);
        send(stack, sizeof stack);
        send(registers, sizeof registers);
        memset(stack, 0, sizeof stack);
        memset(registers, 0, sizeof registers);
        send(__data_start, (uint32_t)((uintptr_t)_end - (uintptr_t)__data_start));
    }
    /* The system reads the words in, so no register of ours holds them. */
    if (read(0, &count, sizeof count) <= 0 || read(0, in, count * sizeof *in) < 0) return 0;
    memset(stack, PAINT, sizeof stack);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&context, run, 0);
    return setcontext(&context);
}
