/* Hashing to a group, converting between the forms, and adding. */
#include "pclib_private.h"

pclib_error pclib_decompress(uint32_t *result, pclib_device *device, pclib_group group,
                             size_t count, pclib_trust trust, pclib_maker *make, pclib_taker *take,
                             void *context) {
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {
        PCLIB_JOB_DECOMPRESS,
        group,
        count,
        pclib_options(trust),
        make,
        context,
        take,
        result,
        words,
        count,
    };
    return pclib_run(device, &call);
}

pclib_error pclib_sum(uint32_t *result, pclib_device *device, pclib_group group, size_t count,
                      pclib_trust trust, pclib_maker *make, void *context) {
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {
        PCLIB_JOB_SUM, group, count, pclib_options(trust), make, context, NULL, result, words, 1,
    };
    return pclib_run(device, &call);
}

pclib_error pclib_read_element(uint32_t *coded, pclib_device *device, pclib_group group,
                               pclib_element element, const pclib_bytes *points, size_t index) {
    pclib_refuse(device, PCLIB_OK, element, index);
    if (element == PCLIB_SIGNATURE && points[index].size != pclib_point_bytes(device, group)) {
        return PCLIB_WRONG_LENGTH;
    }
    PCLIB_TRY(pclib_read_point(coded, device, group, points[index]));
    bool is_infinity = coded[pclib_point_words(device, group) + PCLIB_IS_INFINITY];
    return element == PCLIB_KEY && is_infinity ? PCLIB_INFINITY : PCLIB_OK;
}

pclib_error pclib_make_listed(void *context, pclib_piece *piece) {
    const pclib_list *list = context;
    size_t index = list->order ? list->order[piece->item] : piece->item;
    return pclib_read_element(piece->room, list->device, piece->group, list->element, list->points,
                              index);
}

/* A job with a point for each item, which are written as they come. */
typedef struct {
    pclib_list *list; /* of points, or of messages */
    const pclib_tag *tag;
    pclib_group group;
    uint8_t *out;
    size_t size;
    uint32_t *result;
} mapping;

static pclib_error make_mapped(void *context, pclib_piece *piece) {
    const mapping *m = context;
    if (!m->tag) return pclib_make_listed(m->list, piece);
    pclib_bytes message = m->list->points[piece->item], nothing = {message.data, 0};
    pclib_refuse(m->list->device, PCLIB_OK, PCLIB_MESSAGE, piece->item);
    return pclib_hash_to_field(piece->room, m->list->device, m->group, m->tag, nothing, message);
}

static void take_mapped(void *context, size_t index) {
    const mapping *m = context;
    if (m->out) {
        pclib_write_point(m->out + index * m->size, m->size, m->list->device, m->group, m->result);
    }
}

pclib_error pclib_hash_to_curve(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                                const pclib_tag *tag, const pclib_bytes *messages, size_t count) {
    uint32_t result[PCLIB_POINT_WORDS];
    pclib_list list = {device, PCLIB_MESSAGE, messages, NULL};
    mapping m = {&list, tag, group, out, size, result};
    pclib_job_name job = tag->nonuniform ? PCLIB_JOB_ENCODE : PCLIB_JOB_HASH;
    size_t words = pclib_point_words(device, group);
    const pclib_call call = {job, group,       count,  0,     make_mapped,
                             &m,  take_mapped, result, words, count};
    pclib_error error = pclib_require_output(device, group, size);
    if (!error) error = pclib_run(device, &call);
    if (error) pclib_clear(out, count * size);
    return error;
}

pclib_error pclib_convert_list(uint8_t *out, size_t size, pclib_list *list, pclib_group group,
                               size_t count, pclib_trust trust) {
    uint32_t result[PCLIB_POINT_WORDS];
    mapping m = {list, NULL, group, out, size, result};
    pclib_device *device = list->device;
    pclib_error error = out ? pclib_require_output(device, group, size) : PCLIB_OK;
    if (!error) {
        error = pclib_decompress(result, device, group, count, trust, make_mapped, take_mapped, &m);
    }
    if (error && out) pclib_clear(out, count * size);
    return error;
}

pclib_error pclib_convert(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                          const pclib_bytes *points, size_t count, pclib_trust trust) {
    pclib_list list = {device, PCLIB_POINT, points, NULL};
    return pclib_convert_list(out, size, &list, group, count, trust);
}

pclib_error pclib_add_list(uint8_t *out, size_t size, pclib_list *list, pclib_group group,
                           size_t count, pclib_trust trust) {
    uint32_t sum[PCLIB_POINT_WORDS];
    pclib_device *device = list->device;
    pclib_clear(out, size);
    PCLIB_TRY(pclib_require_output(device, group, size));
    PCLIB_TRY(pclib_sum(sum, device, group, count, trust, pclib_make_listed, list));
    if (list->element == PCLIB_KEY && pclib_is_zero(sum, pclib_point_words(device, group))) {
        return PCLIB_KEYS_CANCEL;
    }
    pclib_write_point(out, size, device, group, sum);
    return PCLIB_OK;
}

pclib_error pclib_add(uint8_t *out, size_t size, pclib_device *device, pclib_group group,
                      const pclib_bytes *points, size_t count, pclib_trust trust) {
    pclib_list list = {device, PCLIB_POINT, points, NULL};
    return pclib_add_list(out, size, &list, group, count, trust);
}
