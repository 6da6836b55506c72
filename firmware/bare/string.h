/* What our own programs need of it, and what a compiler may call by itself. */
#pragma once

#include <stddef.h>

void *memcpy(void *to, const void *from, size_t size);
void *memset(void *to, int byte, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);
int strncmp(const char *a, const char *b, size_t most);
#define strcmp(a, b) strncmp(a, b, (size_t)-1)
