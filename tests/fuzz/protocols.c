/* The protocol library on a mock device, which may fail anywhere.
 *
 * The input is a header, then elements that each start with their length. Each element and output
 * has an allocation of its own, so that the sanitiser sees any access beyond it. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "mock_device.h"

enum { FUNCTION, CHOICES, FAULT, FAULT_AT, SIZE, HEADER };
enum { LISTS = 3, MOST = 5, FUNCTIONS = 14 };

typedef struct {
    pclib_device device;
    pclib_suite suite;
    pclib_trust trust;
    pclib_bytes a[MOST], b[MOST], c[MOST];
    size_t count, size, outputs;
    uint8_t *out;
} scene;

static uint8_t *outputs(scene *s, size_t count) {
    s->outputs = count;
    return s->out = memset(malloc(count * s->size + !count), 1, count * s->size);
}

static pclib_error aggregate_verify(scene *s) {
    size_t room = pclib_bls_scratch_words(&s->device, &s->suite, s->count);
    uint32_t *scratch = malloc(room * sizeof *scratch);
    pclib_error error = pclib_bls_aggregate_verify(&s->device, &s->suite, s->a, s->b, s->count,
                                                   *s->c, s->trust, scratch, room);
    free(scratch);
    return error;
}

static pclib_error call(scene *s, int function) {
    pclib_device *d = &s->device;
    const pclib_suite *suite = &s->suite;
    pclib_group group = suite->group;
    size_t n = s->count, size = s->size;
    switch (function) {
    case 0:
        return pclib_convert(outputs(s, n), size, d, group, s->a, n, s->trust);
    case 1:
        return pclib_msm(outputs(s, 1), size, d, group, s->a, s->b, n, s->trust);
    case 2:
        return pclib_hash_to_curve(outputs(s, n), size, d, group, &suite->tag, s->b, n);
    case 3:
        return pclib_expand_message(outputs(s, 1), size, d, &suite->tag, *s->b);
    case 4:
        return pclib_bls_keygen(outputs(s, 1), size, d, *s->a, *s->b);
    case 5:
        return pclib_bls_sign(outputs(s, 1), size, d, suite, *s->a, *s->b);
    case 6:
        return pclib_bls_prove(outputs(s, 1), size, d, suite, *s->a);
    case 7:
        return pclib_bls_aggregate(outputs(s, 1), size, d, suite, s->c, n);
    case 8:
        return pclib_bls_aggregate_keys(outputs(s, 1), size, d, suite, s->a, n, s->trust);
    case 9:
        return pclib_bls_verify_proof(d, suite, *s->a, *s->c);
    case 10:
        return pclib_bls_fast_aggregate_verify(d, suite, s->a, n, *s->b, *s->c, s->trust);
    case 11:
        return pclib_bls_batch_verify(d, suite, s->a, s->b, s->c, n, s->trust, *s->c);
    case 12:
        return aggregate_verify(s);
    default:
        return pclib_bls_sign_shared(outputs(s, 1), size, d, suite, s->a, *s->b);
    }
}

static pclib_bytes next_element(const uint8_t **data, const uint8_t *end) {
    size_t size = *data < end ? *(*data)++ : 0;
    if (size > (size_t)(end - *data)) size = (size_t)(end - *data);
    pclib_bytes element = {size ? memcpy(malloc(size), *data, size) : NULL, size};
    *data += size;
    return element;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < HEADER) return 0;
    const uint8_t *rest = data + HEADER, *end = data + size, choices = data[CHOICES];
    mock_failure failure = {data[FAULT], 4u * data[FAULT_AT]};
    scene s = {.size = data[SIZE], .trust = choices & 0x80 ? PCLIB_TRUSTED : PCLIB_VALIDATE};
    s.suite = (pclib_suite){{next_element(&rest, end), NULL, choices & 0x10},
                            (pclib_group)(choices & 3),
                            (pclib_scheme)(choices >> 2 & 3),
                            PCLIB_TEXT("proofs")};
    pclib_bytes *lists[LISTS] = {s.a, s.b, s.c};
    for (; s.count < MOST && rest < end; s.count++) {
        for (int i = 0; i < LISTS; i++) lists[i][s.count] = next_element(&rest, end);
    }
    open_device(&s.device, &failure);

    pclib_error error = call(&s, data[FUNCTION] % FUNCTIONS);
    tally(pclib_error_name(error));
    size_t elements = s.device.blame.element == PCLIB_SECRET_KEY ? 2 : s.count;
    assert(s.device.blame.index < elements || s.device.blame.index == 0);
    for (size_t i = 0; error && i < s.outputs * s.size; i++) assert(s.out[i] == 0);
    for (size_t i = 0; i < LISTS * MOST; i++) free((void *)lists[i % LISTS][i / LISTS].data);
    free((void *)s.suite.tag.dst.data);
    free(s.out);
    return 0;
}
