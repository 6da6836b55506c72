/* Makes one call of the protocol library on a CPU, for `paircore bench`. Standard input has a count
 * of byte strings, and then each after its length; both are 32-bit words.
 *
 *   calls OPERATION run        writes the error as a word, and then any point
 *   calls OPERATION repeat N   makes the call N times, where N is one digit, and writes nothing
 *   calls OPERATION time NS    repeats it for that long, and prints the nanoseconds of the best
 * call
 *
 * DEVICE_HEADER and OPEN_DEVICE name the curve's device. */
#define _XOPEN_SOURCE 600
#include <stdio.h>
#include <string.h>

#include DEVICE_HEADER

#if __STDC_HOSTED__
#include <stdlib.h>

#include "../host/stopwatch.h"
#endif

enum { MOST_STRINGS = 1024, ROOM = 1 << 17, SETUP_WORDS = 1 << 14, MOST_POINT_BYTES = 256 };

static pclib_device device;
static pclib_suite suite = PCLIB_SUITE(G2, POP);
static pclib_bytes given[MOST_STRINGS];
static uint32_t count, setup[SETUP_WORDS];
static uint8_t point[MOST_POINT_BYTES];
static size_t point_bytes;

static pclib_error take_tag(void) {
    suite.tag.dst = given[0];
    return PCLIB_OK;
}

static pclib_error bls_verify(void) {
    return pclib_bls_verify(&device, &suite, given[1], given[2], given[3], PCLIB_VALIDATE);
}

static pclib_error bls_sign(void) {
    point_bytes = pclib_point_bytes(&device, PCLIB_G2);
    return pclib_bls_sign(point, point_bytes, &device, &suite, given[1], given[2]);
}

static pclib_error bls_trusted_keys(void) {
    return pclib_bls_fast_aggregate_verify(&device, &suite, given + 3, count - 3, given[1],
                                           given[2], PCLIB_TRUSTED);
}

static pclib_error bls_batch(void) {
    const pclib_bytes *keys = given + 2;
    size_t n = (count - 2) / 3;
    return pclib_bls_batch_verify(&device, &suite, keys, keys + n, keys + 2 * n, n, PCLIB_VALIDATE,
                                  given[1]);
}

static pclib_error kzg_prepare(void) {
    return pclib_kzg_prepare(setup, pclib_kzg_setup_words(&device, true), &device, given[0]);
}

static pclib_error kzg_verify(void) {
    return pclib_kzg_verify(&device, setup, given[1], given[2], given[3], given[4]);
}

static pclib_error g1_msm(void) {
    point_bytes = pclib_point_bytes(&device, PCLIB_G1);
    return pclib_msm(point, point_bytes, &device, PCLIB_G1, given, given + count / 2, count / 2,
                     PCLIB_VALIDATE);
}

static pclib_error groth16(void) {
    const pclib_file key = {PCLIB_PLAIN, given[0]}, proof = {PCLIB_PLAIN, given[1]};
    const pclib_file inputs = {PCLIB_PLAIN, given[2]};
    return pclib_groth16_verify(&device, &key, &proof, &inputs, PCLIB_VALIDATE);
}

static const struct {
    const char *name;
    pclib_error (*prepare)(void), (*call)(void);
} OPERATIONS[] = {
    {"bls-verify", take_tag, bls_verify},
    {"bls-sign", take_tag, bls_sign},
    {"bls-trusted-keys", take_tag, bls_trusted_keys},
    {"bls-batch", take_tag, bls_batch},
    {"kzg-verify", kzg_prepare, kzg_verify},
    {"g1-msm", NULL, g1_msm},
    {"groth16", NULL, groth16},
};

static pclib_error (*call)(void);

static void repeat(long times) {
    while (times-- > 0) call();
}

static bool read_strings(void) {
    static uint8_t room[ROOM];
    if (!fread(&count, sizeof count, 1, stdin) || count > MOST_STRINGS) return false;
    for (uint32_t i = 0, used = 0, size; i < count; i++, used += size) {
        if (!fread(&size, sizeof size, 1, stdin) || size > ROOM - used) return false;
        if (fread(room + used, 1, size, stdin) != size) return false;
        given[i] = (pclib_bytes){room + used, size};
    }
    return true;
}

int main(int argc, char **argv) {
    if (argc < 3 || !read_strings() || OPEN_DEVICE(&device)) return 2;
    for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++) {
        if (strcmp(argv[1], OPERATIONS[i].name)) continue;
        if (OPERATIONS[i].prepare && OPERATIONS[i].prepare()) return 2;
        call = OPERATIONS[i].call;
    }
    if (!call) return 2;
    if (!strcmp(argv[2], "run")) {
        uint32_t error = call();
        fwrite(&error, sizeof error, 1, stdout);
        return fwrite(point, 1, point_bytes, stdout) != point_bytes;
    }
    if (argc < 4) return 2;
    if (!strcmp(argv[2], "repeat")) repeat(*argv[3] - '0');
#if __STDC_HOSTED__
    if (!strcmp(argv[2], "time")) printf("%.1f\n", best_time(repeat, atof(argv[3])));
#endif
    return 0;
}
