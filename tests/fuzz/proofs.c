/* The precompiles, KZG and Groth16 on a mock device, which may fail anywhere.
 *
 * The input is a header, then three files that each start with two bytes of length. Each file and
 * output has an allocation of its own, so that the sanitiser sees any access beyond it. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "mock_device.h"

enum { FUNCTION, CHOICES, FAULT, FAULT_AT, HEADER };
enum { FILES = 3, FUNCTIONS = 6 };

static pclib_error precompile(pclib_device *device, pclib_address address, pclib_bytes input) {
    size_t size = pclib_precompile_bytes(address);
    uint8_t *out = memset(malloc(size + !size), 1, size);
    pclib_error error = pclib_precompile(out, size, device, address, input, PCLIB_VALIDATE);
    for (size_t i = 0; error && i < size; i++) assert(out[i] == 0);
    free(out);
    return error;
}

static pclib_error terms(pclib_device *device, pclib_address address, pclib_bytes input) {
    pclib_group group = address == PCLIB_BLS12_G2MSM ? PCLIB_G2 : PCLIB_G1;
    uint8_t scalar[32], *point = malloc(2 * pclib_point_bytes(device, group));
    pclib_error error = PCLIB_OK;
    for (size_t i = 0; !error; i++)
        error = pclib_precompile_term(point, scalar, device, address, input, i);
    free(point);
    return error;
}

static pclib_error prepared_groth16(pclib_device *device, const pclib_file *files) {
    size_t count;
    pclib_groth16_inputs(&count, device, files);
    size_t room = pclib_groth16_prepared_words(device, count);
    uint32_t *key = malloc(room * sizeof *key);
    pclib_error error = pclib_groth16_prepare(key, room, device, files);
    if (!error) error = pclib_groth16_verify_prepared(device, key, files + 1, files + 2, 0);
    free(key);
    return error;
}

/* The files are a set-up, a point that serves as both, and a scalar or the start of a blob. */
static pclib_error kzg(pclib_device *device, const pclib_file *files, bool lines, bool of_blob) {
    size_t room = pclib_kzg_setup_words(device, lines);
    uint32_t *setup = malloc(room * sizeof *setup);
    pclib_bytes point = files[1].bytes, scalar = files[2].bytes;
    pclib_error error = pclib_kzg_prepare(setup, room, device, files[0].bytes);
    if (!error && of_blob) {
        size_t size = PCLIB_BLOB_BYTES - scalar.size % 2;
        uint8_t *blob = calloc(size, 1);
        if (scalar.size) memcpy(blob, scalar.data, scalar.size);
        error = pclib_kzg_verify_blob(device, setup, (pclib_bytes){blob, size}, point, point);
        free(blob);
    } else if (!error) {
        error = pclib_kzg_verify(device, setup, point, scalar, scalar, point);
    }
    free(setup);
    return error;
}

static pclib_error call(pclib_device *device, const uint8_t *header, const pclib_file *files) {
    switch (header[FUNCTION] % FUNCTIONS) {
    case 0:
        return precompile(device, (pclib_address)header[CHOICES], files->bytes);
    case 1:
        return terms(device, (pclib_address)header[CHOICES], files->bytes);
    case 2:
        return kzg(device, files, header[CHOICES] & 1, header[CHOICES] == 0xb1); /* which is slow */
    case 3:
        return prepared_groth16(device, files);
    default:
        return pclib_groth16_verify(device, files, files + 1, files + 2, PCLIB_VALIDATE);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER) return 0;
    mock_failure failure = {data[FAULT], 4u * data[FAULT_AT]};
    pclib_file files[FILES];
    pclib_device device;
    for (size_t i = 0, at = HEADER; i < FILES; i++) {
        size_t length = at + 2 <= size ? (size_t)data[at] << 8 | data[at + 1] : 0;
        if ((at += 2) <= size && length > size - at) length = size - at;
        files[i].format = (pclib_format)(data[CHOICES] >> 2 * i & 3);
        files[i].bytes =
            (pclib_bytes){length ? memcpy(malloc(length), data + at, length) : NULL, length};
        at += length;
    }
    open_device(&device, &failure);
    tally(pclib_error_name(call(&device, data, files)));
    for (size_t i = 0; i < FILES; i++) free((void *)files[i].bytes.data);
    return 0;
}
