/* Multi-scalar products. A public scalar is split, and each part is sent in width-w non-adjacent
 * form. The job wants one place of every scalar in a chunk, and then the next place. */
#include "pclib_private.h"

enum { CHUNK = 32, MOST_WORDS = PCAXI_MAX_SCALAR_WORDS + PCAXI_MAX_PARTS };

/* A digit that starts at a place is the part's next w bits, made odd and read as signed. So a mark
 * at each start is all that the recoding has to add. */
typedef struct {
    uint32_t negative; /* a bit for each part */
    uint32_t magnitudes[MOST_WORDS], starts[MOST_WORDS];
} recoded;

typedef struct {
    pclib_maker *make;
    void *context;
    const pcaxi_comb *comb;
    uint32_t width, places;
    uint32_t words; /* of a part, with room for its last digit */
    recoded chunk[CHUNK];
} product;

static uint32_t bit_at(const uint32_t *number, uint32_t place) {
    return number[place / 32] >> place % 32 & 1;
}

/* Returns false if the part has digits above the job's places. */
static bool recode_part(uint32_t *magnitude, uint32_t *starts, const product *p,
                        const uint32_t *part, uint32_t negative) {
    uint32_t carry = negative, beyond = 0;
    pclib_clear(magnitude, 4 * p->words);
    pclib_clear(starts, 4 * p->words);
    for (uint32_t i = 0; i < p->comb->words; i++) {
        uint32_t word = (part[i] ^ (0 - negative)) + carry;
        carry &= !word;
        if (i < p->words) magnitude[i] = word;
        if (i >= p->places / 32) beyond |= i == p->places / 32 ? word >> p->places % 32 : word;
    }
    carry = 0;
    for (uint32_t place = 0; place < p->places; place++) {
        if (bit_at(magnitude, place) == carry) continue;
        starts[place / 32] |= UINT32_C(1) << place % 32;
        place += p->width - 1;
        carry = bit_at(magnitude, place);
    }
    return !beyond && !carry;
}

static pclib_error recode(recoded *out, const product *p, pclib_piece *piece) {
    pcaxi_parts split;
    PCLIB_TRY(p->make(p->context, piece));
    pcaxi_split(&split, p->comb, piece->room, true);
    out->negative = 0;
    for (uint32_t j = 0, at = 0; j < p->comb->parts; j++, at += p->words) {
        uint32_t negative = split.parts[j][p->comb->words - 1] >> 31;
        out->negative |= negative << j;
        if (!recode_part(out->magnitudes + at, out->starts + at, p, split.parts[j], negative)) {
            return PCLIB_OUT_OF_RANGE;
        }
    }
    return PCLIB_OK;
}

/* Returns the end of the flags. */
static uint32_t *write_place(uint32_t *flag, const product *p, const recoded *scalar,
                             uint32_t place) {
    const uint32_t parts = p->comb->parts, width = p->width, stride = 32 * p->words;
    for (uint32_t j = 0; j < parts; j++, place += stride) {
        if (!(*flag++ = bit_at(scalar->starts, place))) continue;
        uint32_t below_zero = bit_at(scalar->magnitudes, place + width - 1);
        for (uint32_t i = 1; i < width - 1; i++) {
            *flag++ = bit_at(scalar->magnitudes, place + i) ^ below_zero;
        }
        *flag++ = below_zero == (scalar->negative >> j & 1);
    }
    return flag;
}

/* Most places are a few flags, so a piece holds as many terms' as fit. The top place comes alone,
 * since reading its scalar takes the room. */
static pclib_error make_digits(void *context, pclib_piece *piece) {
    product *p = context;
    if (piece->field != PCLIB_FIELD_DIGITS) return p->make(p->context, piece);
    size_t item = piece->item, last = piece->slice ? piece->last : item + 1;
    if (!piece->slice) PCLIB_TRY(recode(&p->chunk[item % CHUNK], p, piece));

    uint32_t *flag = piece->room, *full = flag + PCLIB_ROOM - piece->count;
    uint32_t place = p->places - 1 - (uint32_t)piece->slice;
    for (; item < last && flag <= full; item++) {
        flag = write_place(flag, p, &p->chunk[item % CHUNK], place);
    }
    piece->item = item - 1;
    piece->count = (size_t)(flag - piece->room);
    return PCLIB_OK;
}

pclib_error pclib_product(uint32_t *result, pclib_device *device, pclib_group group, size_t count,
                          pclib_trust trust, pclib_maker *make, void *context) {
    product p;
    PCLIB_TRY(pclib_require_job(device, PCLIB_JOB_MSM, group));
    p.make = make;
    p.context = context;
    p.comb = device->descriptor->combs[group - PCLIB_G1];
    p.width = device->descriptor->digits[group - PCLIB_G1].width;
    p.places = device->descriptor->digits[group - PCLIB_G1].places;
    p.words = (p.places + p.width + 30) / 32;
    if (p.words * p.comb->parts > MOST_WORDS) return PCLIB_NO_ROOM;
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {
        PCLIB_JOB_MSM, group, count, pclib_options(trust), make_digits, &p, NULL, result, words, 1,
    };
    return pclib_run(device, &call);
}

typedef struct {
    pclib_list points;
    const pclib_bytes *scalars;
} terms;

static pclib_error make_term(void *context, pclib_piece *piece) {
    terms *t = context;
    pclib_device *device = t->points.device;
    if (piece->field != PCLIB_FIELD_DIGITS) return pclib_make_listed(&t->points, piece);
    pclib_bytes scalar = t->scalars[piece->item];
    pclib_refuse(device, PCLIB_OK, PCLIB_SCALAR, piece->item);
    if (scalar.size > pclib_scalar_bytes(device)) return PCLIB_WRONG_LENGTH;
    pclib_read_number(piece->room, device->descriptor->r.words, scalar.data, scalar.size);
    return PCLIB_OK;
}

pclib_error pclib_msm(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                      const pclib_bytes *points, const pclib_bytes *scalars, size_t count,
                      pclib_trust trust) {
    uint32_t sum[PCLIB_POINT_WORDS];
    terms t = {{device, PCLIB_POINT, points, NULL}, scalars};
    pclib_clear(out, size);
    PCLIB_TRY(pclib_require_output(device, group, size));
    PCLIB_TRY(pclib_product(sum, device, group, count, trust, make_term, &t));
    pclib_write_point(out, size, device, group, sum);
    return PCLIB_OK;
}
