/* Reads a count of fields, and then each one's size and its bytes, padded to whole words. Writes
 * the operation's status, its cycles and its results. */
#include <stdio.h>

#include "firmware.h"

enum { MOST_FIELDS = 8, ROOM = 32768 }; /* words, for a prepared key on the largest curve */

int main(void) {
    static uint32_t in[ROOM];
    static results out;
    pclib_bytes fields[MOST_FIELDS];
    uint32_t count, size, used = 0;
    if (!fread(&count, sizeof count, 1, stdin) || count > MOST_FIELDS) return 2;
    for (uint32_t i = 0; i < count; i++) {
        if (!fread(&size, sizeof size, 1, stdin) || size > sizeof *in * (ROOM - used)) return 2;
        fields[i] = (pclib_bytes){(const uint8_t *)(in + used), size};
        used += fread(in + used, sizeof *in, (size + sizeof *in - 1) / sizeof *in, stdin);
    }

    pclib_device device;
    int status = open_device(&device);
    uint32_t start = host_cycles();
    if (!status) status = operate(&out, &device, fields);
    uint32_t cycles = host_cycles() - start;

    fwrite(&status, sizeof status, 1, stdout);
    fwrite(&cycles, sizeof cycles, 1, stdout);
    fwrite(out.words, sizeof *out.words, out.count, stdout);
    return 0;
}
