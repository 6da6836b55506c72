/* On the simulated core, prints the outcome of each line. A line is a precompile's address and its
 * input; or a Groth16 key, proof and inputs from gnark, which are verified whole and then prepared.
 * All are in hex, after a letter x. */
#include <stdio.h>
#include <string.h>

#include "example/platform.h"
#include "pclib_core_bls12_381.h"

enum { FILES = 3, MOST = 4096, ROOM = 8192 };

static void report(const pclib_device *device, pclib_error error) {
    printf("%s %s ", pclib_error_name(error), pclib_element_name(device->blame.element));
}

int main(void) {
    static char line[2 * FILES * MOST];
    static uint8_t data[FILES][MOST], out[256];
    static uint32_t key[ROOM];
    pclib_device device;
    pcaxi_core core;
    if (pclib_open_core_bls12_381(&device, &core, &platform_bus, platform_timeout)) return 1;
    while (fgets(line, sizeof line, stdin)) {
        pclib_file f[FILES];
        size_t n = 0;
        for (char *text = strtok(line, " \n"); text; text = strtok(NULL, " \n"), n++) {
            f[n] = (pclib_file){PCLIB_GNARK, {data[n], strlen(++text) / 2}};
            for (size_t i = 0; i < f[n].bytes.size; i++) sscanf(text + 2 * i, "%2hhx", &data[n][i]);
        }
        if (n == FILES) {
            report(&device, pclib_groth16_verify(&device, f, f + 1, f + 2, PCLIB_VALIDATE));
            report(&device, pclib_groth16_prepare(key, ROOM, &device, f));
            report(&device,
                   pclib_groth16_verify_prepared(&device, key, f + 1, f + 2, PCLIB_VALIDATE));
        } else {
            pclib_address address = (pclib_address)data[0][0];
            size_t size = pclib_precompile_bytes(address);
            report(&device,
                   pclib_precompile(out, size, &device, address, f[1].bytes, PCLIB_VALIDATE));
            for (size_t i = 0; i < size; i++) printf("%02x", out[i]);
        }
        puts("");
    }
    return 0;
}
