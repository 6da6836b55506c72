/* Follows a layout: asks a protocol for each field as the device wants it, and blames a fault on
 * the element that caused it. */
#include "pclib_private.h"

typedef struct {
    pclib_job job;
    pclib_device *device;
    const pclib_call *call;
    const pclib_step *next;
    size_t first, last; /* the chunk's first item, and the one after its last */
    size_t item, slice;
    size_t words, held, results; /* walked again; of the unfinished result; that are whole */
    pclib_error error;
    uint32_t room[PCLIB_ROOM];
} walk;

pclib_error pclib_require_group(pclib_device *device, pclib_group group) {
    pclib_blame_nothing(device);
    return group == PCLIB_G1 || group == PCLIB_G2 ? PCLIB_OK : PCLIB_BAD_ARGUMENT;
}

static const pclib_layout *layout_of(const pclib_device *device, pclib_job_name job,
                                     pclib_group group) {
    return device->descriptor->jobs[job][group - PCLIB_G1];
}

pclib_error pclib_require_job(pclib_device *device, pclib_job_name job, pclib_group group) {
    PCLIB_TRY(pclib_require_group(device, group));
    return layout_of(device, job, group) ? PCLIB_OK : PCLIB_NO_SUCH_JOB;
}

static void rewind_walk(walk *w) {
    w->next = layout_of(w->device, w->call->job, w->call->group)->steps;
    w->first = w->item = w->slice = w->words = 0;
    w->last = w->call->items;
}

static void open_chunk(walk *w, size_t first, size_t size) {
    w->first = first;
    w->last = w->call->items - first < size ? w->call->items : first + size;
}

/* Null at the end. */
static const pclib_step *next_field(walk *w) {
    for (size_t items = w->call->items;;) {
        const pclib_step *step = w->next++;
        switch ((pclib_step_kind)step->kind) {
        case PCLIB_STEP_END:
            w->next = step;
            return NULL;
        case PCLIB_STEP_ITEMS:
            w->item = w->first;
            if (w->first == w->last) w->next += step->jump;
            break;
        case PCLIB_STEP_NEXT_ITEM:
            if (++w->item == w->last) w->item = w->first, w->slice++;
            if (w->slice < step->size) {
                w->next -= step->jump;
            } else {
                w->item = w->slice = 0;
            }
            break;
        case PCLIB_STEP_CHUNKS:
            open_chunk(w, 0, step->size);
            if (!items) w->next += step->jump;
            break;
        case PCLIB_STEP_NEXT_CHUNK:
            if (w->last < items) {
                open_chunk(w, w->last, step->size);
                w->next -= step->jump;
            } else {
                open_chunk(w, 0, items);
            }
            break;
        default:
            return step;
        }
    }
}

static pclib_error make(pclib_piece *piece, walk *w, const pclib_step *step) {
    piece->field = (pclib_field_name)step->field;
    piece->group = (pclib_group)step->group;
    piece->item = w->item;
    piece->slice = w->slice;
    piece->last = w->last;
    piece->words = piece->room = w->room;
    piece->count = step->size;
    if (piece->field == PCLIB_FIELD_ZEROS) {
        pclib_clear(w->room, 4 * piece->count);
        return PCLIB_OK;
    }
    PCLIB_TRY(w->call->make(w->call->context, piece));
    w->item = piece->item;
    return PCLIB_OK;
}

static size_t pull(void *context, const uint32_t **words) {
    walk *w = context;
    pclib_piece piece;
    const pclib_step *step = w->error ? NULL : next_field(w);
    if (!step) return 0;
    w->error = make(&piece, w, step);
    if (!w->error && step->kind == PCLIB_STEP_PLAIN) {
        uint32_t *flags = w->room + piece.count - 1;
        if (flags[PCLIB_IS_COMPRESSED]) w->error = PCLIB_WRONG_FLAGS;
        flags[0] = flags[PCLIB_IS_INFINITY];
    }
    w->job.cut_short = w->error != PCLIB_OK;
    if (w->error) return 0;
    *words = piece.words;
    return piece.count;
}

static void push(void *context, const uint32_t *words, size_t count) {
    walk *w = context;
    const pclib_call *call = w->call;
    for (size_t i = 0; i < count; i++) {
        call->out[w->held++] = words[i];
        if (w->held < call->out_words) continue;
        if (call->take && w->results < call->results) call->take(call->context, w->results);
        w->held = 0;
        w->results++;
    }
}

static int run_job(walk *w, pclib_device *device, const pclib_call *call) {
    const pclib_layout *layout = layout_of(device, call->job, call->group);
    w->device = device;
    w->call = call;
    w->held = w->results = 0;
    w->error = PCLIB_OK;
    rewind_walk(w);
    w->job.entry = layout->entry;
    w->job.options = layout->options | call->options;
    w->job.items = (uint32_t)call->items;
    w->job.pull = pull;
    w->job.push = push;
    w->job.context = w;
    w->job.cut_short = false;
    w->job.words_taken = 0;
    return device->run(device->context, &w->job);
}

static pclib_error refusal_of(int fault) {
    switch (fault) {
    case PCAXI_OUT_OF_RANGE:
        return PCLIB_OUT_OF_RANGE;
    case PCAXI_NOT_ON_CURVE:
    case PCAXI_NOT_ON_TWIST:
        return PCLIB_NOT_ON_CURVE;
    case PCAXI_NOT_IN_G1:
    case PCAXI_NOT_IN_G2:
        return PCLIB_NOT_IN_SUBGROUP;
    default:
        return PCLIB_OK;
    }
}

static bool may_cause(const pclib_step *step, int fault) {
    bool in_g1 = fault == PCAXI_NOT_ON_CURVE || fault == PCAXI_NOT_IN_G1;
    return fault == PCAXI_OUT_OF_RANGE || step->group == (in_g1 ? PCLIB_G1 : PCLIB_G2);
}

static pclib_error make_again(void *context, pclib_piece *piece) {
    piece->words = context;
    return PCLIB_OK;
}

/* What the device says of the coded point by itself. */
static pclib_error check_alone(pclib_device *device, const pclib_piece *piece) {
    uint32_t ignored[PCLIB_POINT_WORDS];
    walk w;
    const pclib_call call = {
        PCLIB_JOB_DECOMPRESS,
        piece->group,
        1,
        0,
        make_again,
        piece->room,
        NULL,
        ignored,
        PCLIB_POINT_WORDS,
        1,
    };
    return layout_of(device, call.job, call.group) ? refusal_of(run_job(&w, device, &call))
                                                   : PCLIB_OK;
}

/* Walks on to the next field that the device had read, and that could have caused the fault. */
static const pclib_step *next_suspect(walk *w, int fault) {
    pclib_piece piece;
    for (const pclib_step *step; w->words < w->job.words_taken && (step = next_field(w));) {
        piece.count = step->size;
        if (step->kind == PCLIB_STEP_VARYING && make(&piece, w, step)) break;
        w->words += piece.count;
        if (may_cause(step, fault)) return step;
    }
    return NULL;
}

/* The last suspect is guilty, unless one that was checked together with it fails by itself. */
static pclib_error blame(walk *w, int fault) {
    size_t suspects = 0,
           together = layout_of(w->device, w->call->job, w->call->group)->checked_together;
    pclib_piece piece;
    if (fault == PCAXI_OUT_OF_RANGE) together = 1;
    for (rewind_walk(w); next_suspect(w, fault);) suspects++;
    pclib_blame_nothing(w->device);
    for (rewind_walk(w); suspects > 0; suspects--) {
        const pclib_step *step = next_suspect(w, fault);
        if (!step || suspects > together) continue;
        PCLIB_TRY(make(&piece, w, step));
        if (suspects > 1) PCLIB_TRY(check_alone(w->device, &piece));
    }
    return refusal_of(fault);
}

pclib_error pclib_run(pclib_device *device, const pclib_call *call) {
    walk w;
    PCLIB_TRY(pclib_require_job(device, call->job, call->group));
    if (call->items > PCLIB_MAX_ITEMS) return PCLIB_BAD_COUNT;
    int fault = device->fault = run_job(&w, device, call);
    if (refusal_of(fault)) return blame(&w, fault);
    bool is_alert = fault == PCAXI_ALERT || fault == PCAXI_WRONG_COUNT;
    if (w.error && !is_alert) return w.error;
    pclib_blame_nothing(device);
    if (is_alert) return PCLIB_ALERT;
    if (fault == PCAXI_NO_ENTROPY) return PCLIB_NO_ENTROPY;
    bool is_whole = !next_field(&w) && w.results == call->results && !w.held;
    return fault || !is_whole ? PCLIB_DEVICE_FAILED : PCLIB_OK;
}

pclib_error pclib_judge(pclib_device *device, pclib_job_name job, pclib_group group, size_t items,
                        uint32_t options, pclib_maker *maker, void *context) {
    uint32_t verdict[PCLIB_MAX_WORDS];
    size_t words = device->descriptor->words;
    const pclib_call call = {job, group, items, options, maker, context, NULL, verdict, words, 1};
    PCLIB_TRY(pclib_run(device, &call));
    return verdict[0] == 1 && pclib_is_zero(verdict + 1, words - 1) ? PCLIB_OK : PCLIB_FALSE;
}
