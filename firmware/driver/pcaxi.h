/* The driver of paircore_axi: freestanding C11, with no heap and no state of its own.
 *
 * No branch or address depends on an operand or a result. Calls on one core must not overlap. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    PCAXI_OK = 0,

    /* The core's faults, as in error.fault. */
    PCAXI_ILLEGAL_INSTRUCTION,
    PCAXI_CALL_STACK,
    PCAXI_ABORTED,
    PCAXI_OUT_OF_RANGE,
    PCAXI_NOT_ON_CURVE,
    PCAXI_NOT_ON_TWIST,
    PCAXI_NOT_IN_G1,
    PCAXI_NOT_IN_G2,
    PCAXI_REFUSED,
    PCAXI_ALERT, /* the core caught a fault in itself: see pcaxi_abort */

    /* 16 + error.cause. The driver finds most of these itself, before the core would. */
    PCAXI_SHORT_INPUT = 17,
    PCAXI_LONG_INPUT,
    PCAXI_BAD_ACCESS,
    PCAXI_NO_PROGRAM,
    PCAXI_NO_PROGRAM_RAM,
    PCAXI_NOT_AN_IMAGE,
    PCAXI_WRONG_VERSION, /* for an older image, see `paircore compile --upgrade` */
    PCAXI_WRONG_CURVE,
    PCAXI_WRONG_PROFILE,
    PCAXI_DAMAGED_IMAGE,

    PCAXI_PENDING = 32, /* no error: pcaxi_poll's job goes on */
    PCAXI_BUS_ERROR,    /* the bus's read or write returned false */
    PCAXI_NO_DEVICE,    /* the registers are not a paircore's */
    PCAXI_WRONG_MAP,    /* their version is older than this driver */
    PCAXI_BAD_JOB,      /* entry, options or items does not fit its field */
    PCAXI_BUSY,         /* another job has not finished */
    PCAXI_NO_JOB,       /* none was started, or the core was reset during it */
    PCAXI_NO_ROOM,      /* the results do not fit */
    PCAXI_TIMEOUT,
    PCAXI_SHORT_IMAGE,
    PCAXI_NO_ENTROPY,  /* a timeout, while the job waited for the entropy port */
    PCAXI_WRONG_COUNT, /* the job did not issue the instructions given to pcaxi_expect */
} pcaxi_error;

/* The name in lower case, without the prefix; or "unknown". */
const char *pcaxi_error_name(pcaxi_error error);

/* `read` and `write` make one 32-bit access at a byte offset, and return false if it failed. */
typedef struct {
    bool (*read)(void *context, uint32_t offset, uint32_t *word);
    bool (*write)(void *context, uint32_t offset, uint32_t word);
    uint32_t (*now)(void *context); /* ticks of any length, which may wrap at 2^32 */
    void *context;
} pcaxi_bus;

/* `read` and `write` for registers that are mapped as device memory at the address `base`. */
bool pcaxi_mapped_read(void *base, uint32_t offset, uint32_t *word);
bool pcaxi_mapped_write(void *base, uint32_t offset, uint32_t word);

/* Options. A job validates its points unless it has PCAXI_NO_VALIDATE without PCAXI_VALIDATE. */
enum { PCAXI_VALIDATE = 0x01, PCAXI_NO_VALIDATE = 0x10 };

typedef struct {
    uint32_t entry, options, items;
    const uint32_t *in;
    size_t in_words;
    uint32_t *out; /* apart from `in`; all of its room is zeros after an error */
    size_t out_room;
    bool stream_in, stream_out; /* the words go by AXI4-Stream, and the driver moves none */
    bool interrupt;             /* irq_o is high whenever pcaxi_poll has work */

    /* Results. The driver counts the words that it moves; the first counts up to an error. */
    size_t words_taken, words_sent;
    uint32_t cycles;
    uint32_t instructions; /* 0 unless the core is hardened */
} pcaxi_job;

/* pcaxi_probe fills this in. Only `timeout` may be changed afterwards. */
typedef struct {
    pcaxi_bus bus;
    uint32_t timeout; /* the ticks to wait for one word, or for the end; below 2^31 */
    uint32_t map_version, image_version, curve_id, profile_id;
    uint32_t prime_bits, number_words, image_words;
    bool program_ram;
    pcaxi_job *job;       /* private: the unfinished job */
    const uint8_t *image; /* private: its input, if it is a load */
    bool hardened;
    bool expects; /* private: these two are pcaxi_expect's */
    uint32_t expected;
} pcaxi_core;

/* Reads what the core is, and writes nothing. Other calls need it to have succeeded. */
pcaxi_error pcaxi_probe(pcaxi_core *core, const pcaxi_bus *bus, uint32_t timeout);

/* Loads the bytes of an image file, at any alignment. If their header, length or CRC is wrong, the
 * core is not touched and keeps its program. */
pcaxi_error pcaxi_load(pcaxi_core *core, const void *image, size_t bytes);

/* Makes the next job fail unless it issues exactly that many instructions. An export's
 * pcaxi_jobs.h has the counts. A core that is not hardened gives PCAXI_WRONG_PROFILE. */
pcaxi_error pcaxi_expect(pcaxi_core *core, uint32_t instructions);

/* pcaxi_start, then pcaxi_finish. */
pcaxi_error pcaxi_run(pcaxi_core *core, pcaxi_job *job);

/* `pull` points `words` at the next stretch of input and returns its length, or 0 at the end. */
typedef size_t pcaxi_pull(void *context, const uint32_t **words);
typedef void pcaxi_push(void *context, const uint32_t *words, size_t count);

/* pcaxi_run, for words that are not in memory. Of `job` it reads only `entry`, `options` and
 * `items`. It pulls as soon as a stretch is used up, so that the host works while the core does.
 * After an error, discard what was pushed. */
pcaxi_error pcaxi_run_pulled(pcaxi_core *core, pcaxi_job *job, pcaxi_pull *pull, pcaxi_push *push,
                             void *context);

/* Does not wait. `job` and its words must last until a call below has ended it. */
pcaxi_error pcaxi_start(pcaxi_core *core, pcaxi_job *job);

/* Moves the words that are due. Returns PCAXI_PENDING, or ends the job and says how it went. */
pcaxi_error pcaxi_poll(pcaxi_core *core);

/* Polls to the end. After any error the job has been aborted, and the next may start; but a core
 * whose stream has stalled stays busy until its packets end, and an alert must first be cleared. */
pcaxi_error pcaxi_finish(pcaxi_core *core);

/* Ends whatever the core is doing, and waits until it is wiped and idle. The rest of an input
 * packet is given up, so stop its DMA first. An output packet must still be taken.
 * It then clears any alert. A hardened core needs a reset for that, and gives PCAXI_ALERT. */
pcaxi_error pcaxi_abort(pcaxi_core *core);

#ifdef __cplusplus
}
#endif
