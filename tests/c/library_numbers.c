/* Reads a length and that many bytes, again and again. Writes each one's SHA-256, and then its
 * remainders modulo p and r if it is short enough. */
#include <stdio.h>

#include "mock_device.h"
#include "pclib_private.h"

int main(void) {
    pclib_device device;
    open_device(&device, NULL);
    const pclib_modulus *moduli[] = {&device.descriptor->p, &device.descriptor->r};
    uint8_t data[256], digest[32];
    for (int size; (size = getchar()) != EOF;) {
        size_t all = fread(data, 1, (size_t)size, stdin);
        const pclib_bytes parts[] = {{data, all / 3}, {NULL, 0}, {data + all / 3, all - all / 3}};
        pclib_digest(digest, sizeof digest, &pclib_sha256, parts, 3);
        fwrite(digest, sizeof digest, 1, stdout);
        for (int i = 0; i < 2; i++) {
            uint32_t rest[PCLIB_MAX_WORDS] = {0};
            if (all <= 4 * (moduli[i]->words + moduli[i]->spare)) {
                pclib_reduce(rest, PCLIB_MAX_WORDS, data, all, moduli[i]);
            }
            fwrite(rest, sizeof rest, 1, stdout);
        }
    }
    return 0;
}
