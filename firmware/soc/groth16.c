/* The fields are a prepared key, a proof and its public inputs. The proof's points are validated.
 */
#include "firmware.h"

int operate(results *out, pclib_device *device, const pclib_bytes *fields) {
    const pclib_file proof = {PCLIB_PLAIN, fields[1]}, inputs = {PCLIB_PLAIN, fields[2]};
    const uint32_t *key = (const void *)fields[0].data;
    (void)out;
    return pclib_groth16_verify_prepared(device, key, &proof, &inputs, PCLIB_VALIDATE);
}
