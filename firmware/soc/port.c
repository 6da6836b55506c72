/* The simulated system's host port, which moves whole words. */
#include <stdio.h>

#include "firmware.h"
#include "system.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

uint32_t host_cycles(void) {
    return REGISTER(HOST_CYCLES);
}

size_t fread(void *items, size_t size, size_t count, FILE *file) {
    (void)file;
    for (size_t i = 0; i < size * count / 4; i++) ((uint32_t *)items)[i] = REGISTER(HOST_WORD);
    return count;
}

size_t fwrite(const void *items, size_t size, size_t count, FILE *file) {
    (void)file;
    for (size_t i = 0; i < size * count / 4; i++)
        REGISTER(HOST_WORD) = ((const uint32_t *)items)[i];
    return count;
}
