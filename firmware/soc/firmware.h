/* The firmware of `paircore soc`: main.c, a file for the operation, a device and a host. */
#pragma once

#include "pclib.h"

/* These two macros name the export's device. A pairing is a plain job, which even a curve without
 * protocols has, so its firmware has neither. */
#if defined(PCLIB_HEADER) && defined(PCLIB_OPEN)
#include PCLIB_HEADER
#endif

enum { MOST_WORDS = 1024 };

typedef struct {
    uint32_t count, words[MOST_WORDS];
} results;

/* The operation, which is timed. Each field is aligned for words. Returns 0 or an error. */
int operate(results *out, pclib_device *device, const pclib_bytes *fields);

/* with_core.c or without_core.c. Each returns 0 or an error. */
int open_device(pclib_device *device);
int pair_on_device(results *out, const uint32_t *pair, size_t words);

/* port.c or emulated.c. The first also has fread and fwrite. */
uint32_t host_cycles(void);
