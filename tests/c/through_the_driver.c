/* On the simulated core, for each line `message signature key...` in hex: prints the outcome of
 * verifying it under Ethereum's suite. */
#include <stdio.h>

#include "example/platform.h"
#include "hex_words.h"
#include "pclib_core_bls12_381.h"

int main(void) {
    static const pclib_suite suite = PCLIB_SUITE(G2, POP);
    pclib_bytes given[MOST_WORDS];
    pclib_device device;
    pcaxi_core core;
    if (pclib_open_core_bls12_381(&device, &core, &platform_bus, platform_timeout)) return 1;
    for (size_t n; (n = read_hex_words(given));) {
        pclib_error error = pclib_bls_fast_aggregate_verify(&device, &suite, given + 2, n - 2,
                                                            given[0], given[1], PCLIB_VALIDATE);
        printf("%s %s %zu\n", pclib_error_name(error), pclib_element_name(device.blame.element),
               device.blame.index);
    }
    return 0;
}
