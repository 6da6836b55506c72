#include "pclib_private.h"

pclib_error pclib_refuse(pclib_device *device, pclib_error error, pclib_element element,
                         size_t index) {
    device->blame.element = element;
    device->blame.index = index;
    return error;
}

/* One string in place of a table of pointers, which is smaller and needs no relocation. */
static const char *name_among(const char *names, size_t index) {
    for (; index && *names; index--) {
        while (*names++) continue;
    }
    return *names ? names : "unknown";
}

const char *pclib_error_name(pclib_error error) {
    return name_among("ok\0false\0repeated_message\0keys_cancel\0wrong_length\0wrong_flags\0"
                      "stray_bits\0out_of_range\0not_on_curve\0not_in_subgroup\0infinity\0"
                      "wrong_padding\0wrong_hash\0wrong_count\0has_commitments\0"
                      "bad_argument\0bad_count\0no_room\0wrong_curve\0no_such_job\0wrong_device\0"
                      "device_failed\0hash_failed\0alert\0no_entropy\0",
                      (size_t)error);
}

const char *pclib_element_name(pclib_element element) {
    return name_among("no_element\0output\0point\0scalar\0tag\0message\0key\0signature\0"
                      "secret_key\0seed\0"
                      "pair_p\0pair_q\0input\0number\0versioned_hash\0setup\0"
                      "commitment\0proof\0kzg_z\0kzg_y\0blob\0verifying_key\0"
                      "alpha\0beta\0gamma\0delta\0ic\0proof_a\0"
                      "proof_b\0proof_c\0public_inputs\0public_input\0",
                      (size_t)element);
}
