/* Starts a program and serves stdio.h by Linux's system calls, which QEMU's user mode answers.
 *
 * The compiler for RV32 comes with no C library. */
#include <stdarg.h>

#include "stdio.h"
#include "string.h"

enum { READ = 63, WRITE = 64 };

int main();

/* Link-time optimisation does not see the call in the assembly below. */
__attribute__((used)) static int (*const kept)() = main;

__asm__(".globl _start\n"
        "_start:\n"
        ".option push\n"
        ".option norelax\n"
        "    lla gp, __global_pointer$\n"
        ".option pop\n"
        "    lw a0, 0(sp)\n"
        "    addi a1, sp, 4\n"
        "    call main\n"
        "    li a7, 93\n" /* exit */
        "    ecall");

static size_t transfer(int way, FILE *file, const char *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        register long result __asm__("a0") = *file;
        register const char *at __asm__("a1") = bytes + done;
        register size_t left __asm__("a2") = size - done;
        register int number __asm__("a7") = way;
        __asm__ volatile("ecall" : "+r"(result) : "r"(at), "r"(left), "r"(number) : "memory");
        if (result <= 0) break;
        done += (size_t)result;
    }
    return done;
}

size_t fread(void *items, size_t size, size_t count, FILE *file) {
    return transfer(READ, file, items, size * count) / size;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *file) {
    return transfer(WRITE, file, items, size * count) / size;
}

static size_t put_number(FILE *file, unsigned number, unsigned base, int width) {
    size_t before =
        number >= base || width > 1 ? put_number(file, number / base, base, width - 1) : 0;
    return before + fwrite(&"0123456789abcdef"[number % base], 1, 1, file);
}

int fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t count = 0;
    for (; *format; format++) {
        if (*format != '%') {
            count += fwrite(format, 1, 1, file);
            continue;
        }
        int width = 0;
        while (*++format >= '0' && *format <= '9') width = 10 * width + *format - '0';
        format += *format == 'z';
        if (*format == 's') {
            const char *text = va_arg(arguments, const char *);
            count += fwrite(text, 1, strlen(text), file);
        } else {
            count += put_number(file, va_arg(arguments, unsigned), *format == 'x' ? 16 : 10, width);
        }
    }
    va_end(arguments);
    return (int)count;
}
