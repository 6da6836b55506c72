/* Ethereum's precompiles. A number is big-endian, and a point of zeros is infinity.
 *
 * EIP-196 and EIP-197 put the upper coefficient first, and cut an input of fixed length, or fill it
 * with zeros. EIP-2537 puts the lower first, pads each number, and takes only exact lengths. */
#include "pclib_pairings.h"

enum { WORD = 32, WIDE = 64, PADDING = 16 }; /* bytes */

typedef enum { UNKNOWN, ADD, MULTIPLY, PAIR, MAP, EVALUATE } operation;

static const struct {
    uint8_t operation, group;
} PRECOMPILES[] = {
    [PCLIB_BN254_ADD] = {ADD, PCLIB_G1},           [PCLIB_BN254_MUL] = {MULTIPLY, PCLIB_G1},
    [PCLIB_BN254_PAIRING] = {PAIR, PCLIB_G1},      [PCLIB_POINT_EVALUATION] = {EVALUATE, PCLIB_G1},
    [PCLIB_BLS12_G1ADD] = {ADD, PCLIB_G1},         [PCLIB_BLS12_G1MSM] = {MULTIPLY, PCLIB_G1},
    [PCLIB_BLS12_G2ADD] = {ADD, PCLIB_G2},         [PCLIB_BLS12_G2MSM] = {MULTIPLY, PCLIB_G2},
    [PCLIB_BLS12_PAIRING] = {PAIR, PCLIB_G1},      [PCLIB_BLS12_MAP_FP_TO_G1] = {MAP, PCLIB_G1},
    [PCLIB_BLS12_MAP_FP2_TO_G2] = {MAP, PCLIB_G2},
};

typedef struct {
    pclib_device *device;
    pclib_bytes input;
    operation operation;
    pclib_group group;
    size_t number, item; /* the bytes in each */
    size_t items;
} reader;

static operation operation_of(pclib_address address) {
    return (size_t)address < sizeof PRECOMPILES / sizeof *PRECOMPILES
               ? (operation)PRECOMPILES[address].operation
               : UNKNOWN;
}

static size_t number_bytes(pclib_address address) {
    return address <= PCLIB_BN254_PAIRING ? WORD : WIDE;
}

size_t pclib_precompile_bytes(pclib_address address) {
    switch (operation_of(address)) {
    case UNKNOWN:
        return 0;
    case PAIR:
        return WORD;
    case EVALUATE:
        return 2 * WORD;
    default:
        return 2 * PRECOMPILES[address].group * number_bytes(address);
    }
}

static bool suits_curve(const reader *r) {
    uint32_t curve = pclib_curve(r->device);
    if (r->number == WORD) return curve == PCLIB_BN254;
    return curve == PCLIB_BLS12_381 || (curve == PCLIB_BLS12_377 && r->operation != MAP);
}

static bool count_items(reader *r) {
    size_t point = 2 * (size_t)r->group * r->number;
    r->item = r->operation == PAIR ? 3 * point : r->operation == MAP ? point / 2 : point;
    if (r->operation == MULTIPLY) r->item += WORD;
    r->items = r->operation == ADD ? 2 : 1;
    if (r->number == WORD && r->operation != PAIR) return true;
    if (r->operation == ADD || r->operation == MAP) return r->input.size == r->items * r->item;
    return pclib_divides(&r->items, r->input.size, r->item) && (r->items || r->number == WORD);
}

static pclib_error open_input(reader *r, pclib_device *device, pclib_address address,
                              pclib_bytes input) {
    if (operation_of(address) == UNKNOWN) return PCLIB_BAD_ARGUMENT;
    r->device = device;
    r->input = input;
    r->operation = operation_of(address);
    r->group = (pclib_group)PRECOMPILES[address].group;
    r->number = number_bytes(address);
    if (!suits_curve(r)) return PCLIB_WRONG_CURVE;
    if (!count_items(r)) return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_INPUT, 0);
    return r->items > PCLIB_MAX_ITEMS ? pclib_refuse(device, PCLIB_BAD_COUNT, PCLIB_INPUT, 0)
                                      : PCLIB_OK;
}

static void fetch(uint8_t *out, const reader *r, size_t at, size_t size) {
    for (volatile uint8_t *to = out; size > 0; size--, at++) {
        *to++ = at < r->input.size ? r->input.data[at] : 0;
    }
}

static pclib_error read_numbers(uint32_t *out, const reader *r, size_t at, size_t count) {
    const pclib_descriptor *own = r->device->descriptor;
    size_t swap = r->number == WORD && count == 4, padding = r->number == WIDE ? PADDING : 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t bytes[WIDE];
        uint32_t *number = out + (i ^ swap) * own->words;
        fetch(bytes, r, at + i * r->number, r->number);
        if (!pclib_read_number(number, 0, bytes, padding)) return PCLIB_WRONG_PADDING;
        pclib_read_number(number, own->words, bytes + padding, r->number - padding);
        if (!pclib_is_below(number, own->p.value, own->words)) return PCLIB_OUT_OF_RANGE;
    }
    return PCLIB_OK;
}

static pclib_error read_point(uint32_t *coded, const reader *r, pclib_group group, size_t item) {
    bool is_pair = r->operation == PAIR, is_q = is_pair && group == PCLIB_G2;
    pclib_refuse(r->device, PCLIB_OK,
                 is_q      ? PCLIB_PAIR_Q
                 : is_pair ? PCLIB_PAIR_P
                           : PCLIB_POINT,
                 item);
    PCLIB_TRY(read_numbers(coded, r, item * r->item + is_q * 2 * r->number, 2 * (size_t)group));
    pclib_code_point(coded, r->device, group, coded);
    return PCLIB_OK;
}

static void fetch_scalar(uint8_t *out, const reader *r, size_t item) {
    fetch(out, r, (item + 1) * r->item - WORD, WORD);
}

static pclib_error make(void *context, pclib_piece *piece) {
    const reader *r = context;
    uint8_t scalar[WORD];
    switch (piece->field) {
    case PCLIB_FIELD_U:
        pclib_refuse(r->device, PCLIB_OK, PCLIB_NUMBER, 0);
        return read_numbers(piece->room, r, 0, (size_t)r->group);
    case PCLIB_FIELD_DIGITS:
        fetch_scalar(scalar, r, piece->item);
        pclib_read_number(piece->room, WORD / 4, scalar, WORD);
        return PCLIB_OK;
    default:
        return read_point(piece->room, r, piece->group, piece->item);
    }
}

static pclib_error find_point(uint32_t *result, reader *r, pclib_trust trust) {
    if (r->operation == MULTIPLY) {
        return pclib_product(result, r->device, r->group, r->items, trust, make, r);
    }
    pclib_job_name job = r->operation == ADD ? PCLIB_JOB_CURVE_SUM : PCLIB_JOB_ENCODE;
    size_t words = pclib_point_words(r->device, r->group);
    const pclib_call call = {job, r->group, r->items, 0, make, r, NULL, result, words, 1};
    return pclib_run(r->device, &call);
}

pclib_error pclib_precompile(uint8_t *out, size_t size, pclib_device *device, pclib_address address,
                             pclib_bytes input, pclib_trust trust) {
    uint32_t result[PCLIB_POINT_WORDS];
    size_t words = device->descriptor->words;
    reader r;
    pclib_clear(out, size);
    pclib_blame_nothing(device);
    if (operation_of(address) == UNKNOWN) return PCLIB_BAD_ARGUMENT;
    if (size != pclib_precompile_bytes(address))
        return pclib_refuse(device, PCLIB_WRONG_LENGTH, PCLIB_OUTPUT, 0);
    if (operation_of(address) == EVALUATE)
        return pclib_kzg_point_evaluation(out, device, NULL, input);
    PCLIB_TRY(open_input(&r, device, address, input));
    if (r.operation == PAIR) {
        pclib_error error =
            pclib_check_pairs(device, PCLIB_JOB_OPTIMAL_ATE, r.items, trust, make, &r);
        out[WORD - 1] = error == PCLIB_OK;
        return error == PCLIB_FALSE ? PCLIB_OK : error;
    }
    PCLIB_TRY(find_point(result, &r, trust));
    for (size_t i = 0; i < 2 * (size_t)r.group; i++) {
        pclib_write_number(out + i * r.number, r.number, result + i * words, words);
    }
    return PCLIB_OK;
}

pclib_error pclib_precompile_term(uint8_t *point, uint8_t *scalar, pclib_device *device,
                                  pclib_address address, pclib_bytes input, size_t index) {
    uint32_t coded[PCLIB_ROOM];
    reader r;
    pclib_blame_nothing(device);
    if (operation_of(address) != MULTIPLY) return PCLIB_BAD_ARGUMENT;
    size_t size = 2 * pclib_point_bytes(device, (pclib_group)PRECOMPILES[address].group);
    pclib_clear(point, size);
    pclib_clear(scalar, WORD);
    PCLIB_TRY(open_input(&r, device, address, input));
    if (index >= r.items) return PCLIB_FALSE;
    PCLIB_TRY(read_point(coded, &r, r.group, index));
    pclib_write_point(point, size, device, r.group, coded);
    fetch_scalar(scalar, &r, index);
    pclib_blame_nothing(device);
    return PCLIB_OK;
}
