#include "pcaxi.h"

#include "paircore_registers.h"
#include "paircore_wipe.h"

#define MASK(field) ((uint32_t)PAIRCORE__##field##_bm)
#define GET(field, word) ((MASK(field) & (word)) >> PAIRCORE__##field##_bp)
#define PUT(field, value) ((uint32_t)(value) << PAIRCORE__##field##_bp)
#define FITS(field, value) ((value) <= GET(field, UINT32_MAX))
#define HIGH(field, value) ((value) >> PAIRCORE__##field##_bw)
#define PUT_SPLIT(field, value)                                                                    \
    ((PUT(field, value) & MASK(field)) | PUT(field##_HIGH, HIGH(field, value)))
#define FITS_SPLIT(field, value) FITS(field##_HIGH, HIGH(field, value))
#define READ(core, name, word)                                                                     \
    (core)->bus.read((core)->bus.context, PAIRCORE__##name##_offset, word)
#define WRITE(core, name, word)                                                                    \
    (core)->bus.write((core)->bus.context, PAIRCORE__##name##_offset, word)

#define CRC_POLYNOMIAL UINT32_C(0xedb88320)

/* What later maps add reads as zero in this one, or is for hardened cores alone. */
enum { OLDEST_MAP = 2 };
enum { FIRST_CAUSE = 16, HEADER_WORDS = 4, WORD_BYTES = 4 };

_Static_assert(PCAXI_VALIDATE == 1 << PAIRCORE__OPTION_BIT__VALIDATE &&
                   PCAXI_NO_VALIDATE == 1 << PAIRCORE__OPTION_BIT__NO_VALIDATE,
               "options keep their bits");
_Static_assert(PCAXI_ALERT == PAIRCORE__FAULT__ALERT, "faults keep their codes");
_Static_assert(PCAXI_DAMAGED_IMAGE == FIRST_CAUSE + PAIRCORE__CAUSE__DAMAGED_IMAGE,
               "causes keep their order");

/* ---- The bus ---- */

bool pcaxi_mapped_read(void *base, uint32_t offset, uint32_t *word) {
    *word = ((volatile uint32_t *)base)[offset / WORD_BYTES];
    return true;
}

bool pcaxi_mapped_write(void *base, uint32_t offset, uint32_t word) {
    ((volatile uint32_t *)base)[offset / WORD_BYTES] = word;
    return true;
}

static uint32_t now(const pcaxi_core *core) {
    return core->bus.now(core->bus.context);
}

/* Ask before looking at the core, so that a host that was preempted still has a last look. */
static bool is_late(const pcaxi_core *core, uint32_t since) {
    return (uint32_t)(now(core) - since) > core->timeout;
}

pcaxi_error pcaxi_probe(pcaxi_core *core, const pcaxi_bus *bus, uint32_t timeout) {
    uint32_t id, version, build;
    core->bus = *bus;
    core->timeout = timeout;
    core->job = NULL;
    core->image = NULL;
    core->expects = false;

    if (!READ(core, ID, &id)) return PCAXI_BUS_ERROR;
    if (id != PAIRCORE__ID__MAGIC_reset) return PCAXI_NO_DEVICE;
    if (!READ(core, VERSION, &version)) return PCAXI_BUS_ERROR;
    core->map_version = GET(VERSION__MAP, version);
    core->image_version = GET(VERSION__IMAGE, version);
    if (core->map_version < OLDEST_MAP) return PCAXI_WRONG_MAP;

    if (!READ(core, CURVE, &core->curve_id) || !READ(core, PROFILE, &core->profile_id) ||
        !READ(core, BUILD, &build) || !READ(core, IMAGE, &core->image_words)) {
        return PCAXI_BUS_ERROR;
    }
    core->prime_bits = GET(BUILD__PRIME_BITS, build);
    core->number_words = GET(BUILD__NUMBER_WORDS, build);
    core->program_ram = GET(BUILD__PROGRAM_RAM, build);
    core->hardened = GET(BUILD__HARDENED, build);
    return core->image_words > HEADER_WORDS ? PCAXI_OK : PCAXI_NO_DEVICE;
}

/* ---- Images ---- */

static uint32_t image_word(const uint8_t *image, size_t index) {
    const uint8_t *at = image + WORD_BYTES * index;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static uint32_t crc(const uint8_t *image, size_t words) {
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < words; i++) {
        sum ^= image_word(image, i);
        for (int bit = 0; bit < 32; bit++) sum = sum >> 1 ^ (CRC_POLYNOMIAL & (0 - (sum & 1)));
    }
    return ~sum;
}

static pcaxi_error check_image(const pcaxi_core *core, const uint8_t *image, size_t words) {
    if (!core->program_ram) return PCAXI_NO_PROGRAM_RAM;
    if (words < HEADER_WORDS) return PCAXI_SHORT_IMAGE;
    /* The header comes before the length, which differs too in an image for another core. */
    if (image_word(image, 0) != PAIRCORE__IMAGE_MAGIC) return PCAXI_NOT_AN_IMAGE;
    if (image_word(image, 1) != core->image_version) return PCAXI_WRONG_VERSION;
    if (image_word(image, 2) != core->curve_id) return PCAXI_WRONG_CURVE;
    if (image_word(image, 3) != core->profile_id) return PCAXI_WRONG_PROFILE;
    if (words < core->image_words) return PCAXI_SHORT_IMAGE;
    size_t last = core->image_words - 1;
    return image_word(image, last) == crc(image, last) ? PCAXI_OK : PCAXI_DAMAGED_IMAGE;
}

/* ---- The end of a job ---- */

static void clear_output(pcaxi_job *job) {
    for (size_t i = 0; i < job->out_room; i++) job->out[i] = 0;
    job->words_sent = 0;
}

static pcaxi_error end(pcaxi_core *core, pcaxi_error error) {
    if (core->job && error) clear_output(core->job);
    /* An alert stays in the status, and its interrupt would stay high. */
    if (error == PCAXI_ALERT) WRITE(core, IRQ_ENABLE, 0);
    core->job = NULL;
    if (!core->image) core->expects = false;
    core->image = NULL;
    return error;
}

/* Clearing status.done lowers the interrupt. */
static bool acknowledge(pcaxi_core *core) {
    return WRITE(core, STATUS, MASK(STATUS__DONE));
}

static pcaxi_error stop(pcaxi_core *core, uint32_t command) {
    if (!WRITE(core, COMMAND, command)) return PCAXI_BUS_ERROR;
    for (uint32_t since = now(core), status;;) {
        bool late = is_late(core, since);
        if (!READ(core, STATUS, &status)) return PCAXI_BUS_ERROR;
        if (!GET(STATUS__BUSY, status)) return acknowledge(core) ? PCAXI_OK : PCAXI_BUS_ERROR;
        /* The job may yet end, when no call is left that would lower its interrupt. */
        if (late) return WRITE(core, IRQ_ENABLE, 0) ? PCAXI_TIMEOUT : PCAXI_BUS_ERROR;
    }
}

/* A cause explains an abort. Any other fault is the program's own, and came first. */
static pcaxi_error decode(uint32_t error) {
    uint32_t fault = GET(ERROR__FAULT, error), cause = GET(ERROR__CAUSE, error);
    bool own = fault != PAIRCORE__FAULT__NONE && fault != PAIRCORE__FAULT__ABORTED;
    return (pcaxi_error)(own || !cause ? fault : FIRST_CAUSE + cause);
}

/* A fault in the core can look like any other mishap. */
static pcaxi_error unless_alert(pcaxi_core *core, pcaxi_error why) {
    uint32_t error;
    return READ(core, ERROR, &error) && decode(error) == PCAXI_ALERT ? PCAXI_ALERT : why;
}

static pcaxi_error give_up(pcaxi_core *core, pcaxi_error why) {
    stop(core, MASK(COMMAND__ABORT)); /* if this fails too, the next start says so */
    return end(core, unless_alert(core, why));
}

static pcaxi_error time_out(pcaxi_core *core) {
    uint32_t status;
    if (!READ(core, STATUS, &status)) return give_up(core, PCAXI_BUS_ERROR);
    return give_up(core, GET(STATUS__WANTS_ENTROPY, status) ? PCAXI_NO_ENTROPY : PCAXI_TIMEOUT);
}

static pcaxi_error collect(pcaxi_core *core) {
    pcaxi_job *job = core->job;
    uint32_t error, status;
    bool counts = core->hardened && !core->image;
    if (!READ(core, ERROR, &error) || !READ(core, CYCLES, &job->cycles) ||
        (counts && !READ(core, INSTRUCTIONS, &job->instructions)) || !READ(core, STATUS, &status) ||
        !acknowledge(core)) {
        return give_up(core, PCAXI_BUS_ERROR);
    }
    if (GET(STATUS__ALERT, status)) return end(core, PCAXI_ALERT);
    if (!GET(STATUS__DONE, status)) return end(core, PCAXI_NO_JOB); /* a reset clears the error */
    if (error) return end(core, decode(error));
    bool has_spare = !job->stream_in && job->words_taken < job->in_words;
    if (has_spare) return end(core, PCAXI_LONG_INPUT);
    bool miscounted = counts && core->expects && job->instructions != core->expected;
    return end(core, miscounted ? PCAXI_WRONG_COUNT : PCAXI_OK);
}

/* A program that faults withdraws its request for a word, perhaps just before the access. */
static pcaxi_error after_failed_move(pcaxi_core *core) {
    uint32_t error;
    bool faulted = READ(core, ERROR, &error) && GET(ERROR__FAULT, error);
    return give_up(core, faulted ? decode(error) : PCAXI_BUS_ERROR);
}

pcaxi_error pcaxi_abort(pcaxi_core *core) {
    end(core, PCAXI_ABORTED);
    pcaxi_error error = stop(core, MASK(COMMAND__ABORT) | MASK(COMMAND__DETACH));
    uint32_t status;
    if (error) return unless_alert(core, error);
    if (!WRITE(core, STATUS, MASK(STATUS__ALERT)) || !READ(core, STATUS, &status)) {
        return PCAXI_BUS_ERROR;
    }
    return GET(STATUS__ALERT, status) ? PCAXI_ALERT : PCAXI_OK;
}

/* ---- Jobs ---- */

static pcaxi_error prepare(pcaxi_core *core, const pcaxi_job *job) {
    uint32_t status;
    if (!FITS_SPLIT(JOB__ENTRY, job->entry) || !FITS_SPLIT(JOB__OPTIONS, job->options) ||
        !FITS(JOB__ITEMS, job->items)) {
        return PCAXI_BAD_JOB;
    }
    if (!READ(core, STATUS, &status)) return unless_alert(core, PCAXI_BUS_ERROR);
    if (GET(STATUS__ALERT, status)) return PCAXI_ALERT;
    if (core->job || GET(STATUS__BUSY, status)) return PCAXI_BUSY;

    uint32_t fields = PUT_SPLIT(JOB__ENTRY, job->entry) | PUT_SPLIT(JOB__OPTIONS, job->options) |
                      PUT(JOB__STREAM_IN, job->stream_in) | PUT(JOB__STREAM_OUT, job->stream_out) |
                      PUT(JOB__ITEMS, job->items);
    uint32_t events = MASK(IRQ_ENABLE__DONE) | MASK(IRQ_ENABLE__WANTS_INPUT) |
                      MASK(IRQ_ENABLE__HAS_OUTPUT) | MASK(IRQ_ENABLE__ALERT);
    bool written = acknowledge(core) && WRITE(core, JOB, fields) &&
                   WRITE(core, IRQ_ENABLE, job->interrupt ? events : 0);
    return written ? PCAXI_OK : PCAXI_BUS_ERROR;
}

static pcaxi_error begin(pcaxi_core *core, pcaxi_job *job, const uint8_t *image) {
    if (job == core->job) return PCAXI_BUSY;
    job->words_taken = job->words_sent = job->cycles = job->instructions = 0;
    pcaxi_error error = prepare(core, job);
    if (error) {
        clear_output(job);
        if (!core->job && !image) core->expects = false;
        return error;
    }
    core->job = job;
    core->image = image;
    uint32_t command = image ? MASK(COMMAND__LOAD) : MASK(COMMAND__START);
    return WRITE(core, COMMAND, command) ? PCAXI_OK : give_up(core, PCAXI_BUS_ERROR);
}

pcaxi_error pcaxi_expect(pcaxi_core *core, uint32_t instructions) {
    if (!core->hardened) return PCAXI_WRONG_PROFILE;
    if (core->job) return PCAXI_BUSY;
    core->expects = true;
    core->expected = instructions;
    return PCAXI_OK;
}

pcaxi_error pcaxi_start(pcaxi_core *core, pcaxi_job *job) {
    return begin(core, job, NULL);
}

/* Where the words come from and go to. Without the functions, that is the job's own memory. */
typedef struct {
    pcaxi_core *core;
    pcaxi_pull *pull; /* null again once the input has ended */
    pcaxi_push *push;
    void *context;
    size_t passed; /* the words that came before the job's `in` */
} mover;

static void pull_if_due(mover *m) {
    pcaxi_job *job = m->core->job;
    if (!m->pull || job->words_taken < job->in_words) return;
    m->passed = job->in_words;
    job->in_words += m->pull(m->context, &job->in);
    if (job->in_words == m->passed) m->pull = NULL;
}

/* Mapped registers need no calls and cannot fail, so a run of words has a loop of its own. */
static bool is_mapped(const pcaxi_core *core) {
    return core->bus.read == pcaxi_mapped_read && core->bus.write == pcaxi_mapped_write;
}

#define MAPPED(name) registers[PAIRCORE__##name##_offset / WORD_BYTES]

/* These two return how many words were due. */
static size_t write_run(volatile uint32_t *registers, const uint32_t *words, size_t most) {
    size_t count = 0;
    while (count < most && GET(STATUS__WANTS_INPUT, MAPPED(STATUS)))
        MAPPED(DATA_IN) = words[count++];
    return count;
}

static size_t read_run(volatile uint32_t *registers, uint32_t *words, size_t most) {
    size_t count = 0;
    while (count < most && GET(STATUS__HAS_OUTPUT, MAPPED(STATUS)))
        words[count++] = MAPPED(DATA_OUT);
    return count;
}

static pcaxi_error move_words(mover *m) {
    pcaxi_core *core = m->core;
    pcaxi_job *job = core->job;
    if (!job) return PCAXI_NO_JOB;
    for (uint32_t status, word; READ(core, STATUS, &status);) {
        if (GET(STATUS__DONE, status)) return collect(core);
        if (GET(STATUS__ALERT, status)) return give_up(core, PCAXI_ALERT);
        if (!GET(STATUS__BUSY, status)) return end(core, PCAXI_NO_JOB);

        if (GET(STATUS__WANTS_INPUT, status)) {
            size_t next = job->words_taken;
            if (next == job->in_words) return give_up(core, PCAXI_SHORT_INPUT);
            word = core->image ? image_word(core->image, next) : job->in[next - m->passed];
            if (!WRITE(core, DATA_IN, word)) return after_failed_move(core);
            next++;
            if (is_mapped(core) && !core->image) {
                const uint32_t *rest = job->in + (next - m->passed);
                next += write_run(core->bus.context, rest, job->in_words - next);
            }
            job->words_taken = next;
            pull_if_due(m);
        } else if (GET(STATUS__HAS_OUTPUT, status)) {
            if (!m->push && job->words_sent == job->out_room) return give_up(core, PCAXI_NO_ROOM);
            uint32_t *place = m->push ? &word : &job->out[job->words_sent];
            if (!READ(core, DATA_OUT, place)) return after_failed_move(core);
            if (m->push) m->push(m->context, place, 1);
            job->words_sent++;
            if (is_mapped(core) && !m->push) {
                size_t room = job->out_room - job->words_sent;
                job->words_sent += read_run(core->bus.context, place + 1, room);
            }
        } else {
            return PCAXI_PENDING;
        }
    }
    return give_up(core, PCAXI_BUS_ERROR);
}

static pcaxi_error move_all_words(mover *m) {
    pcaxi_core *core = m->core;
    const pcaxi_job *job = core->job;
    if (!job) return PCAXI_NO_JOB;
    pull_if_due(m);
    for (uint32_t since = now(core);;) {
        size_t moved = job->words_taken + job->words_sent;
        bool late = is_late(core, since);
        pcaxi_error error = move_words(m);
        if (error != PCAXI_PENDING) return error;
        if (job->words_taken + job->words_sent != moved) {
            since = now(core);
        } else if (late) {
            return time_out(core);
        }
    }
}

/* A job's words pass through registers, and through the frames of the bus's functions. */
static int poll_work(void *m, uintptr_t *lowest) {
    pc_note_depth(lowest);
    return move_words(m);
}

static int finish_work(void *m, uintptr_t *lowest) {
    pc_note_depth(lowest);
    return move_all_words(m);
}

static pcaxi_error wiped(pc_work *work, pcaxi_core *core, pcaxi_pull *pull, pcaxi_push *push,
                         void *context) {
    mover m = {core, pull, push, context, 0};
    return (pcaxi_error)pc_wiped(work, &m, PC_SMALL_FRAMES);
}

pcaxi_error pcaxi_poll(pcaxi_core *core) {
    return wiped(poll_work, core, NULL, NULL, NULL);
}

pcaxi_error pcaxi_finish(pcaxi_core *core) {
    return wiped(finish_work, core, NULL, NULL, NULL);
}

pcaxi_error pcaxi_run(pcaxi_core *core, pcaxi_job *job) {
    pcaxi_error error = pcaxi_start(core, job);
    return error ? error : pcaxi_finish(core);
}

static void without_memory(pcaxi_job *job) {
    job->in = job->out = NULL;
    job->in_words = job->out_room = 0;
    job->stream_in = job->stream_out = job->interrupt = false;
}

pcaxi_error pcaxi_run_pulled(pcaxi_core *core, pcaxi_job *job, pcaxi_pull *pull, pcaxi_push *push,
                             void *context) {
    if (job == core->job) return PCAXI_BUSY;
    without_memory(job);
    pcaxi_error error = pcaxi_start(core, job);
    return error ? error : wiped(finish_work, core, pull, push, context);
}

pcaxi_error pcaxi_load(pcaxi_core *core, const void *image, size_t bytes) {
    pcaxi_job job; /* an initialiser would call memset */
    without_memory(&job);
    job.entry = job.options = job.items = 0;
    job.in_words = core->image_words;

    pcaxi_error error = check_image(core, image, bytes / WORD_BYTES);
    if (!error) error = begin(core, &job, image);
    return error ? error : pcaxi_finish(core);
}

const char *pcaxi_error_name(pcaxi_error error) {
    static const char *const names[] = {
        [PCAXI_OK] = "ok",
        [PCAXI_ILLEGAL_INSTRUCTION] = "illegal_instruction",
        [PCAXI_CALL_STACK] = "call_stack",
        [PCAXI_ABORTED] = "aborted",
        [PCAXI_OUT_OF_RANGE] = "out_of_range",
        [PCAXI_NOT_ON_CURVE] = "not_on_curve",
        [PCAXI_NOT_ON_TWIST] = "not_on_twist",
        [PCAXI_NOT_IN_G1] = "not_in_g1",
        [PCAXI_NOT_IN_G2] = "not_in_g2",
        [PCAXI_REFUSED] = "refused",
        [PCAXI_ALERT] = "alert",
        [PCAXI_SHORT_INPUT] = "short_input",
        [PCAXI_LONG_INPUT] = "long_input",
        [PCAXI_BAD_ACCESS] = "bad_access",
        [PCAXI_NO_PROGRAM] = "no_program",
        [PCAXI_NO_PROGRAM_RAM] = "no_program_ram",
        [PCAXI_NOT_AN_IMAGE] = "not_an_image",
        [PCAXI_WRONG_VERSION] = "wrong_version",
        [PCAXI_WRONG_CURVE] = "wrong_curve",
        [PCAXI_WRONG_PROFILE] = "wrong_profile",
        [PCAXI_DAMAGED_IMAGE] = "damaged_image",
        [PCAXI_PENDING] = "pending",
        [PCAXI_BUS_ERROR] = "bus_error",
        [PCAXI_NO_DEVICE] = "no_device",
        [PCAXI_WRONG_MAP] = "wrong_map",
        [PCAXI_BAD_JOB] = "bad_job",
        [PCAXI_BUSY] = "busy",
        [PCAXI_NO_JOB] = "no_job",
        [PCAXI_NO_ROOM] = "no_room",
        [PCAXI_TIMEOUT] = "timeout",
        [PCAXI_SHORT_IMAGE] = "short_image",
        [PCAXI_NO_ENTROPY] = "no_entropy",
        [PCAXI_WRONG_COUNT] = "wrong_count",
    };
    size_t index = (size_t)error;
    return index < sizeof names / sizeof *names && names[index] ? names[index] : "unknown";
}
