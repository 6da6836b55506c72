/* What our own programs need of it. printf knows %s, %d, %zu, and %x with a width. */
#pragma once

#include <stddef.h>

typedef const int FILE;
#define stdin (&(FILE){0})
#define stdout (&(FILE){1})
#define stderr (&(FILE){2})

size_t fread(void *items, size_t size, size_t count, FILE *file);
size_t fwrite(const void *items, size_t size, size_t count, FILE *file);
int fprintf(FILE *file, const char *format, ...);
#define printf(...) fprintf(stdout, __VA_ARGS__)
#define puts(text) printf("%s\n", text)
