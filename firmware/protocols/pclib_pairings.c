/* Products of pairings, from points or from stored lines. */
#include "pclib_pairings.h"

enum { LINE_NUMBERS = 4, GT_NUMBERS = 12 };
enum { PEER_POWER = 0x02, IS_ONE = 0x04 }; /* options of the jobs */

bool pclib_divides(size_t *count, size_t size, size_t each) {
    size_t rest = *count = 0;
    for (size_t bit = 8 * sizeof size; bit-- > 0;) {
        rest = 2 * rest + (size >> bit & 1);
        if (rest >= each) rest -= each, *count |= (size_t)1 << bit;
    }
    return !rest;
}

pclib_error pclib_read_scalar(uint32_t *out, const pclib_device *device, pclib_bytes bytes) {
    const pclib_modulus *r = &device->descriptor->r;
    if (bytes.size != pclib_scalar_bytes(device)) return PCLIB_WRONG_LENGTH;
    pclib_read_number(out, r->words, bytes.data, bytes.size);
    return pclib_is_below(out, r->value, r->words) ? PCLIB_OK : PCLIB_OUT_OF_RANGE;
}

pclib_error pclib_check_pairs(pclib_device *device, pclib_job_name job, size_t count,
                              pclib_trust trust, pclib_maker *make, void *context) {
    uint32_t options = IS_ONE | PEER_POWER | pclib_options(trust);
    return pclib_judge(device, job, PCLIB_G1, count, options, make, context);
}

static size_t line_words(const pclib_device *device) {
    return LINE_NUMBERS * device->descriptor->words;
}

size_t pclib_lines_words(const pclib_device *device) {
    return 2 * device->descriptor->lines * line_words(device);
}

static pclib_error make_paired(void *context, pclib_piece *piece) {
    const pclib_two_pairs *pairs = context;
    if (piece->field == PCLIB_FIELD_LINE) {
        piece->words = pairs->lines + (2 * piece->slice + piece->item) * piece->count;
    } else if (piece->field == PCLIB_FIELD_NO_Q) {
        piece->room[0] = 0;
    } else {
        const uint32_t *point = (piece->group == PCLIB_G1 ? pairs->p : pairs->q)[piece->item];
        pclib_code_point(piece->room, pairs->device, piece->group, point);
    }
    return PCLIB_OK;
}

typedef struct {
    pclib_two_pairs *pairs;
    uint32_t *lines, line[LINE_NUMBERS * PCLIB_MAX_WORDS];
} storing;

static pclib_error make_stored(void *context, pclib_piece *piece) {
    return make_paired(((storing *)context)->pairs, piece);
}

static void take_line(void *context, size_t index) {
    storing *s = context;
    size_t count = s->pairs->device->descriptor->lines, words = line_words(s->pairs->device);
    size_t place = index < count ? 2 * index : 2 * (index - count) + 1;
    pclib_copy(s->lines + place * words, s->line, words);
}

pclib_error pclib_store_lines(uint32_t *lines, pclib_two_pairs *pairs) {
    storing s;
    pclib_device *device = pairs->device;
    size_t words = line_words(device), count = 2 * device->descriptor->lines;
    const pclib_call call = {PCLIB_JOB_PRECOMPUTE,
                             PCLIB_G1,
                             2,
                             PCAXI_NO_VALIDATE,
                             make_stored,
                             &s,
                             take_line,
                             s.line,
                             words,
                             count};
    s.pairs = pairs;
    s.lines = lines;
    return pclib_run(device, &call);
}

pclib_error pclib_check_two(pclib_two_pairs *pairs) {
    pclib_job_name job = pairs->lines ? PCLIB_JOB_FIXED_ARGUMENT : PCLIB_JOB_OPTIMAL_ATE;
    return pclib_check_pairs(pairs->device, job, 2, PCLIB_TRUSTED, make_paired, pairs);
}

pclib_error pclib_pair_two(uint32_t *product, pclib_two_pairs *pairs) {
    uint32_t options = PEER_POWER | PCAXI_NO_VALIDATE;
    size_t words = GT_NUMBERS * pairs->device->descriptor->words;
    const pclib_call call = {
        PCLIB_JOB_OPTIMAL_ATE, PCLIB_G1, 2, options, make_paired, pairs, NULL, product, words, 1};
    return pclib_run(pairs->device, &call);
}
