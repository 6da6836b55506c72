/* The fields are the tag, a key in G1, the message and the signature. Both points are validated. */
#include "firmware.h"

int operate(results *out, pclib_device *device, const pclib_bytes *fields) {
    const pclib_suite suite = {.tag.dst = fields[0], .group = PCLIB_G2, .scheme = PCLIB_POP};
    (void)out;
    return pclib_bls_verify(device, &suite, fields[1], fields[2], fields[3], PCLIB_VALIDATE);
}
