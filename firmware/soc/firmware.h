/* The firmware of `paircore soc`: main.c, a file for the operation, a device and a host. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data; /* aligned for words */
    size_t size;
} pclib_bytes;

enum { MOST_FIELDS = 8, MOST_WORDS = 1024 };

typedef struct {
    uint32_t count, words[MOST_WORDS];
} results;

/* The operation, which is timed. Returns 0 or an error. */
int operate(results *out, const pclib_bytes *fields);

/* with_core.c or without_core.c. Each returns 0 or an error. */
int open_device(void);
int pair_on_device(results *out, const uint32_t *pair, size_t words);

/* port.c or emulated.c. The first also has fread and fwrite. */
uint32_t host_cycles(void);
