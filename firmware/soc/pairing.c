/* The one field is a pair, in the words of a job. Its points are validated. */
#include "firmware.h"

int operate(results *out, pclib_device *device, const pclib_bytes *fields) {
    (void)device;
    return pair_on_device(out, (const void *)fields->data, fields->size / sizeof(uint32_t));
}
