/* Groth16: e(A, B) = e(alpha, beta) e(C, delta) e(IC[0] + the sum of input[i] IC[i + 1], gamma). */
#include "pclib_pairings.h"

/* A prepared key: after these, e(alpha, beta) e(IC[0], gamma), the lines, and IC[1] onwards. */
enum { STAMP, INPUTS, PRODUCT };

static size_t lines_at(const pclib_device *device) {
    return PRODUCT + 12 * device->descriptor->words;
}

size_t pclib_groth16_prepared_words(const pclib_device *device, size_t inputs) {
    return lines_at(device) + pclib_lines_words(device) +
           inputs * pclib_point_words(device, PCLIB_G1);
}

pclib_error pclib_groth16_inputs(size_t *count, pclib_device *device, const pclib_file *key) {
    pclib_frame frame;
    *count = 0;
    PCLIB_TRY(pclib_frame_key(&frame, device, key));
    *count = frame.inputs;
    pclib_blame_nothing(device);
    return PCLIB_OK;
}

/* Some of a key's points, on their way through `decompress`. */
typedef struct {
    pclib_device *device;
    const pclib_frame *key;
    const pclib_element *elements; /* null for IC[1] onwards */
    size_t index, words;
    uint32_t *out, result[PCLIB_POINT_WORDS];
} decoding;

static pclib_error make_decoded(void *context, pclib_piece *piece) {
    const decoding *d = context;
    pclib_element element = d->elements ? d->elements[piece->item] : PCLIB_IC;
    size_t index = d->elements ? d->index : piece->item + 1;
    return pclib_read_framed(piece->room, d->device, d->key, element, index);
}

static void take_decoded(void *context, size_t index) {
    decoding *d = context;
    if (d->out) pclib_copy(d->out + index * d->words, d->result, d->words);
}

static pclib_error decode(uint32_t *out, decoding *d, pclib_group group,
                          const pclib_element *elements, size_t count) {
    d->out = out;
    d->elements = elements;
    d->words = pclib_point_words(d->device, group);
    return pclib_decompress(d->result, d->device, group, count, PCLIB_VALIDATE, make_decoded,
                            take_decoded, d);
}

/* gnark's beta and delta in G1 play no part, but gnark refuses a key in which they are bad. */
static pclib_error validate_unused(pclib_device *device, const pclib_frame *key) {
    static const pclib_element unused[] = {PCLIB_BETA, PCLIB_DELTA};
    decoding d;
    d.device = device, d.key = key, d.index = 1;
    return key->file->format == PCLIB_GNARK ? decode(NULL, &d, PCLIB_G1, unused, 2) : PCLIB_OK;
}

static pclib_error prepare(uint32_t *prepared, size_t room, pclib_device *device,
                           const pclib_file *file) {
    static const pclib_element of_g1[] = {PCLIB_ALPHA, PCLIB_IC},
                               of_g2[] = {PCLIB_BETA, PCLIB_GAMMA, PCLIB_DELTA};
    uint32_t p[PCLIB_POINT_WORDS], q[3 * PCLIB_POINT_WORDS];
    size_t words = pclib_point_words(device, PCLIB_G2);
    pclib_two_pairs pairs = {device, {p, p + words / 2}, {q, q + words}, NULL};
    pclib_frame key;
    decoding d;
    d.device = device, d.key = &key, d.index = 0;
    PCLIB_TRY(pclib_frame_key(&key, device, file));
    if (room < pclib_groth16_prepared_words(device, key.inputs)) return PCLIB_NO_ROOM;
    PCLIB_TRY(validate_unused(device, &key));
    PCLIB_TRY(decode(p, &d, PCLIB_G1, of_g1, 2));
    PCLIB_TRY(decode(q, &d, PCLIB_G2, of_g2, 3));
    PCLIB_TRY(
        decode(prepared + pclib_groth16_prepared_words(device, 0), &d, PCLIB_G1, NULL, key.inputs));
    PCLIB_TRY(pclib_pair_two(prepared + PRODUCT, &pairs));
    pairs.q[0] = q + 2 * words;
    prepared[STAMP] = pclib_stamp(device);
    prepared[INPUTS] = (uint32_t)key.inputs;
    return pclib_store_lines(prepared + lines_at(device), &pairs);
}

pclib_error pclib_groth16_prepare(uint32_t *prepared, size_t room, pclib_device *device,
                                  const pclib_file *key) {
    pclib_error error = prepare(prepared, room, device, key);
    if (error) pclib_clear(prepared, 4 * room);
    return error;
}

typedef struct {
    pclib_device *device;
    const uint32_t *prepared; /* or null, for `key` */
    pclib_frame key, proof;
    pclib_file inputs;
    uint32_t sum[PCLIB_POINT_WORDS / 2];
} claim;

static pclib_error make_term(void *context, pclib_piece *piece) {
    const claim *c = context;
    if (piece->field == PCLIB_FIELD_DIGITS) {
        return pclib_read_input(piece->room, c->device, &c->inputs, piece->item);
    }
    if (!c->prepared)
        return pclib_read_framed(piece->room, c->device, &c->key, PCLIB_IC, piece->item + 1);
    const uint32_t *point = c->prepared + pclib_groth16_prepared_words(c->device, piece->item);
    pclib_code_point(piece->room, c->device, PCLIB_G1, point);
    return pclib_refuse(c->device, PCLIB_OK, PCLIB_IC, piece->item + 1);
}

static pclib_error make_equation(void *context, pclib_piece *piece) {
    static const uint8_t elements[] = {
        [PCLIB_FIELD_A] = PCLIB_PROOF_A,   [PCLIB_FIELD_B] = PCLIB_PROOF_B,
        [PCLIB_FIELD_C] = PCLIB_PROOF_C,   [PCLIB_FIELD_ALPHA] = PCLIB_ALPHA,
        [PCLIB_FIELD_BETA] = PCLIB_BETA,   [PCLIB_FIELD_GAMMA] = PCLIB_GAMMA,
        [PCLIB_FIELD_DELTA] = PCLIB_DELTA, [PCLIB_FIELD_IC0] = PCLIB_IC,
    };
    const claim *c = context;
    if (piece->group) {
        pclib_element element = (pclib_element)elements[piece->field];
        const pclib_frame *frame = element >= PCLIB_PROOF_A ? &c->proof : &c->key;
        return pclib_read_framed(piece->room, c->device, frame, element, 0);
    }
    piece->words = c->sum;
    if (piece->field == PCLIB_FIELD_KEY_PRODUCT) piece->words = c->prepared + PRODUCT;
    if (piece->field == PCLIB_FIELD_KEY_LINES) piece->words = c->prepared + lines_at(c->device);
    return pclib_refuse(c->device, PCLIB_OK, PCLIB_VERIFYING_KEY, 0);
}

static pclib_error verify(claim *c, const pclib_file *proof, const pclib_file *inputs,
                          pclib_trust trust) {
    pclib_device *device = c->device;
    pclib_job_name job = c->prepared ? PCLIB_JOB_GROTH16_PREPARED : PCLIB_JOB_GROTH16_VERIFY;
    size_t count = c->key.inputs;
    PCLIB_TRY(pclib_require_job(device, job, PCLIB_G1));
    PCLIB_TRY(pclib_frame_proof(&c->proof, device, proof));
    PCLIB_TRY(pclib_frame_inputs(&c->inputs, device, inputs, count));
    if (!c->prepared && trust != PCLIB_TRUSTED) PCLIB_TRY(validate_unused(device, &c->key));
    pclib_clear(c->sum, sizeof c->sum);
    if (count) {
        pclib_trust of_key = c->prepared ? PCLIB_TRUSTED : trust;
        PCLIB_TRY(pclib_product(c->sum, device, PCLIB_G1, count, of_key, make_term, c));
    }
    return pclib_judge(device, job, PCLIB_G1, 0, pclib_options(trust), make_equation, c);
}

pclib_error pclib_groth16_verify(pclib_device *device, const pclib_file *key,
                                 const pclib_file *proof, const pclib_file *inputs,
                                 pclib_trust trust) {
    claim c;
    c.device = device, c.prepared = NULL;
    PCLIB_TRY(pclib_frame_key(&c.key, device, key));
    return verify(&c, proof, inputs, trust);
}

pclib_error pclib_groth16_verify_prepared(pclib_device *device, const uint32_t *prepared,
                                          const pclib_file *proof, const pclib_file *inputs,
                                          pclib_trust trust) {
    claim c;
    if (prepared[STAMP] != pclib_stamp(device))
        return pclib_refuse(device, PCLIB_WRONG_CURVE, PCLIB_VERIFYING_KEY, 0);
    c.device = device, c.prepared = prepared, c.key.inputs = prepared[INPUTS];
    return verify(&c, proof, inputs, trust);
}
