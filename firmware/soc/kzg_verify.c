/* The fields are a prepared set-up, the commitment, z, y and the proof. All four are validated. */
#include "firmware.h"

int operate(results *out, pclib_device *device, const pclib_bytes *fields) {
    const uint32_t *setup = (const void *)fields[0].data;
    (void)out;
    return pclib_kzg_verify(device, setup, fields[1], fields[2], fields[3], fields[4]);
}
