/* On the simulated core, prints the outcome of each line. A line is a precompile's address and its
 * input; or a Groth16 key, proof and inputs from gnark, which are verified whole and then prepared.
 * All are in hex, after a letter x. */
#include <stdio.h>

#include "example/platform.h"
#include "hex_words.h"
#include "pclib_core_bls12_381.h"

enum { FILES = 3, ROOM = 8192 };

static void report(const pclib_device *device, pclib_error error) {
    printf("%s %s ", pclib_error_name(error), pclib_element_name(device->blame.element));
}

int main(void) {
    static uint8_t out[256];
    static uint32_t key[ROOM];
    pclib_bytes given[MOST_WORDS];
    pclib_device device;
    pcaxi_core core;
    if (pclib_open_core_bls12_381(&device, &core, &platform_bus, platform_timeout)) return 1;
    for (size_t n; (n = read_hex_words(given));) {
        if (n == FILES) {
            pclib_file f[FILES];
            for (size_t i = 0; i < FILES; i++) f[i] = (pclib_file){PCLIB_GNARK, given[i]};
            report(&device, pclib_groth16_verify(&device, f, f + 1, f + 2, PCLIB_VALIDATE));
            report(&device, pclib_groth16_prepare(key, ROOM, &device, f));
            report(&device,
                   pclib_groth16_verify_prepared(&device, key, f + 1, f + 2, PCLIB_VALIDATE));
        } else {
            pclib_address address = (pclib_address)given[0].data[0];
            size_t size = pclib_precompile_bytes(address);
            report(&device,
                   pclib_precompile(out, size, &device, address, given[1], PCLIB_VALIDATE));
            for (size_t i = 0; i < size; i++) printf("%02x", out[i]);
        }
        puts("");
    }
    return 0;
}
