/* On the simulated core, for each line `message signature key...` in hex: prints the outcome of
 * verifying it under Ethereum's suite. */
#include <stdio.h>
#include <string.h>

#include "example/platform.h"
#include "pclib_core_bls12_381.h"

enum { MOST = 16 };

int main(void) {
    static const pclib_suite suite = PCLIB_SUITE(G2, POP);
    static char line[256 * MOST];
    static uint8_t data[MOST][128];
    pclib_device device;
    pcaxi_core core;
    if (pclib_open_core_bls12_381(&device, &core, &platform_bus, platform_timeout)) return 1;
    while (fgets(line, sizeof line, stdin)) {
        pclib_bytes given[MOST];
        size_t n = 0;
        for (char *text = strtok(line, " \n"); text; text = strtok(NULL, " \n"), n++) {
            given[n] = (pclib_bytes){data[n], strlen(text) / 2};
            for (size_t i = 0; i < given[n].size; i++) sscanf(text + 2 * i, "%2hhx", &data[n][i]);
        }
        pclib_error error = pclib_bls_fast_aggregate_verify(&device, &suite, given + 2, n - 2,
                                                            given[0], given[1], PCLIB_VALIDATE);
        printf("%s %s %zu\n", pclib_error_name(error), pclib_element_name(device.blame.element),
               device.blame.index);
    }
    return 0;
}
