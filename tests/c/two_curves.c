/* Prints a word of each curve's pairing, and how signing and verifying went on each. */
#include <stdio.h>

#include "bls12-381/protocols/pclib_cpu_bls12_381.h"
#include "bn254/protocols/pclib_cpu_bn254.h"

uint32_t on_bn254(void), on_bls12_381(void);

static const char *round_trip(pclib_device *device) {
    static const pclib_suite suite = {.tag.dst = PCLIB_TEXT("TWO-CURVES"), .group = PCLIB_G1};
    static const uint8_t scalar[32] = {1, 2, 3};
    uint8_t pk[PCLIB_BLS12_381_G2_BYTES], sig[PCLIB_BLS12_381_G1_BYTES];
    pclib_bytes secret = {scalar, sizeof scalar}, message = PCLIB_TEXT("abc");
    pclib_bytes key = {pk, pclib_point_bytes(device, PCLIB_G2)};
    pclib_bytes signature = {sig, pclib_point_bytes(device, PCLIB_G1)};
    pclib_error error = pclib_bls_public_key(pk, key.size, device, &suite, secret);
    if (!error) error = pclib_bls_sign(sig, signature.size, device, &suite, secret, message);
    if (!error && pclib_bls_verify(device, &suite, key, secret, signature, 0) != PCLIB_FALSE) {
        return "forged";
    }
    if (!error) error = pclib_bls_verify(device, &suite, key, message, signature, 0);
    return pclib_error_name(error);
}

int main(void) {
    pclib_device bn, bls;
    if (pclib_open_cpu_bn254(&bn) || pclib_open_cpu_bls12_381(&bls)) return 1;
    printf("%u %u ", (unsigned)on_bn254(), (unsigned)on_bls12_381());
    return printf("%s %s\n", round_trip(&bn), round_trip(&bls)) < 0;
}
