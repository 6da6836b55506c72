/* For residue.c and signer_secrets.c: `mode words...`. The words are a secret key, or a seed. */
#include "mock_device.h"

enum { KEYGEN, PUBLIC_KEY, SIGN, SIGN_SHARED, PROVE };

int subject(uint32_t *out, size_t room, const uint32_t *in, size_t count) {
    static const pclib_suite suite = PCLIB_SUITE(G2, POP);
    const pclib_bytes secret = {(const uint8_t *)(in + 1), 4 * (count - 1)};
    const pclib_bytes text = PCLIB_TEXT("public");
    uint8_t *bytes = (uint8_t *)out;
    pclib_device device;
    (void)room;
    open_device(&device, NULL);
    if (in[0] == KEYGEN) return pclib_bls_keygen(bytes, 32, &device, secret, text);
    if (in[0] == PUBLIC_KEY) return pclib_bls_public_key(bytes, 48, &device, &suite, secret);
    if (in[0] == SIGN) return pclib_bls_sign(bytes, 96, &device, &suite, secret, text);
    if (in[0] == SIGN_SHARED) {
        const pclib_suite nonuniform = {{suite.tag.dst, NULL, true}, PCLIB_G2, PCLIB_NUL, text};
        const pclib_bytes shares[] = {secret, secret};
        return pclib_bls_sign_shared(bytes, 96, &device, &nonuniform, shares, text);
    }
    return pclib_bls_prove(bytes, 96, &device, &suite, secret);
}
