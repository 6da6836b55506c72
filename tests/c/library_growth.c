/* Runs each protocol on as many items as the argument says, and prints its bytes of stack. */
#define _XOPEN_SOURCE 600
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

#include "mock_device.h"

enum { PROTOCOLS = 11, PAINT = 0xa5 };

static size_t count, room;
static pclib_bytes *keys, *messages, *signatures;
static uint32_t *scratch;
static uint8_t *out, *zeros;
static uint32_t *prepared;
static pclib_file key, proof, inputs;
static pclib_device device;
static pclib_error error;

static pclib_error run(int protocol) {
    static const pclib_suite pop = PCLIB_SUITE(G2, POP), nul = PCLIB_SUITE(G2, NUL);
    const pclib_bytes sig = *signatures;
    switch (protocol) {
    case 0:
        return pclib_msm(out, 48, &device, PCLIB_G1, keys, messages, count, 0);
    case 1:
        return pclib_hash_to_curve(out, 48, &device, PCLIB_G1, &pop.tag, messages, count);
    case 2:
        return pclib_bls_aggregate(out, 96, &device, &pop, signatures, count);
    case 3:
        return pclib_bls_fast_aggregate_verify(&device, &pop, keys, count, *messages, sig, 0);
    case 4:
        return pclib_bls_batch_verify(&device, &pop, keys, messages, signatures, count, 0, sig);
    case 7:
        return pclib_precompile(out, 128, &device, PCLIB_BLS12_G1MSM,
                                (pclib_bytes){zeros, 160 * count}, 0);
    case 8:
        return pclib_groth16_verify(&device, &key, &proof, &inputs, 0);
    case 9:
        return pclib_groth16_prepare(prepared, pclib_groth16_prepared_words(&device, count),
                                     &device, &key);
    case 10:
        return pclib_groth16_verify_prepared(&device, prepared, &proof, &inputs, 0);
    default:
        return pclib_bls_aggregate_verify(&device, protocol == 5 ? &pop : &nul, keys, messages,
                                          count, sig, 0, scratch, room);
    }
}

static void measured(int protocol) {
    error = run(protocol);
}

int main(int argc, char **argv) {
    static const uint8_t point[96] = {0x80, 1};
    static unsigned char stack[1 << 16];
    static ucontext_t caller, callee;
    open_device(&device, NULL);
    count = (size_t)atoi(argv[argc - 1]), room = 16 * count;
    keys = calloc(3 * count, sizeof *keys), messages = keys + count, signatures = messages + count;
    scratch = calloc(room, sizeof *scratch), out = calloc(count + 1, 48);
    uint32_t *texts = calloc(count, sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        texts[i] = (uint32_t)(i % (count / 2)) * 2654435761u; /* each twice, and far apart */
        keys[i] = (pclib_bytes){point, 48}, signatures[i] = (pclib_bytes){point, 96};
        messages[i] = (pclib_bytes){(const uint8_t *)&texts[i], 4};
    }
    zeros = calloc(count, 160);
    prepared = calloc(pclib_groth16_prepared_words(&device, count), sizeof *prepared);
    key.bytes = (pclib_bytes){zeros, 96 * (8 + count)};
    proof.bytes = (pclib_bytes){zeros, 96 * 4}, inputs.bytes = (pclib_bytes){zeros, 32 * count};
    for (int protocol = 0; protocol < PROTOCOLS; protocol++) {
        memset(stack, PAINT, sizeof stack);
        getcontext(&callee);
        callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
        callee.uc_link = &caller;
        makecontext(&callee, (void (*)(void))measured, 1, protocol);
        swapcontext(&caller, &callee);
        size_t untouched = 0;
        while (stack[untouched] == PAINT) untouched++;
        if (error > PCLIB_REPEATED_MESSAGE) return 1;
        printf("%zu\n", sizeof stack - untouched);
    }
    return 0;
}
