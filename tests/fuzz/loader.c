/* The driver's image loader, against a mock core whose size and timing the input chooses. */
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "paircore_registers.h"
#include "pcaxi.h"

enum { HEADER_BYTES = 16, TIMEOUT = 200 };

static const uint8_t header[HEADER_BYTES] = {'P', 'C', 'I', 'M', 7,   0,   0,   0,
                                             'c', 'u', 'r', 'v', 'p', 'r', 'o', 'f'};

/* The input is this, then the image. */
typedef struct {
    uint32_t image_words;
    uint16_t failing_access; /* counted from 1 */
    uint8_t stall;           /* the polls before each word */
    uint8_t misalignment : 2, has_rom : 1, core_objects : 1;
    uint8_t mends_header : 1, mends_crc : 1; /* which no fuzzer would guess */
} scene;

typedef struct {
    scene scene;
    const uint8_t *image;
    size_t bytes;
    uint32_t accesses, taken, waited, error;
    bool busy, done;
} mock;

static uint32_t word_at(const uint8_t *bytes) {
    uint32_t word = 0;
    for (int i = 3; i >= 0; i--) word = word * 256 + bytes[i];
    return word;
}

/* By table and by byte, unlike the driver's. It is not under test, so it is not traced. */
__attribute__((no_sanitize("coverage"))) static uint32_t crc32(const uint8_t *bytes, size_t size) {
    static uint32_t table[256];
    for (uint32_t n = 0; !table[255]; n++) {
        uint32_t entry = n;
        for (int bit = 0; bit < 8; bit++) entry = entry & 1 ? 0xedb88320 ^ entry >> 1 : entry >> 1;
        table[n] = entry;
    }
    uint32_t sum = ~0u;
    while (size--) sum = table[(sum ^ *bytes++) & 255] ^ sum >> 8;
    return ~sum;
}

static bool wants_input(const mock *core) {
    return core->busy && core->waited >= core->scene.stall;
}

static void end_job(mock *core, uint32_t error) {
    core->done |= core->busy;
    core->busy = false;
    core->error = error;
}

static uint32_t register_value(mock *core, uint32_t offset) {
    switch (offset) {
    case PAIRCORE__ID_offset:
        return PAIRCORE__ID__MAGIC_reset;
    case PAIRCORE__VERSION_offset:
        return word_at(header + 4) << PAIRCORE__VERSION__IMAGE_bp | PAIRCORE__VERSION__MAP_reset;
    case PAIRCORE__CURVE_offset:
        return word_at(header + 8);
    case PAIRCORE__PROFILE_offset:
        return word_at(header + 12);
    case PAIRCORE__BUILD_offset:
        return core->scene.has_rom ? 0 : PAIRCORE__BUILD__PROGRAM_RAM_bm;
    case PAIRCORE__IMAGE_offset:
        return core->scene.image_words;
    case PAIRCORE__STATUS_offset:
        core->waited++;
        return core->busy * PAIRCORE__STATUS__BUSY_bm | core->done * PAIRCORE__STATUS__DONE_bm |
               wants_input(core) * PAIRCORE__STATUS__WANTS_INPUT_bm;
    case PAIRCORE__ERROR_offset:
        return core->error;
    default:
        assert(offset == PAIRCORE__CYCLES_offset);
        return 0;
    }
}

static bool mock_read(void *context, uint32_t offset, uint32_t *word) {
    mock *core = context;
    if (++core->accesses == core->scene.failing_access) return false;
    *word = register_value(core, offset);
    return true;
}

static bool mock_write(void *context, uint32_t offset, uint32_t word) {
    mock *core = context;
    if (++core->accesses == core->scene.failing_access) return false;
    if (offset == PAIRCORE__DATA_IN_offset) {
        assert(wants_input(core));
        assert(word == word_at(core->image + 4 * (size_t)core->taken));
        core->waited = 0;
        uint32_t objection = PAIRCORE__CAUSE__DAMAGED_IMAGE << PAIRCORE__ERROR__CAUSE_bp;
        if (++core->taken == core->scene.image_words) {
            end_job(core, core->scene.core_objects ? objection : 0);
        }
    } else if (offset == PAIRCORE__COMMAND_offset && word == PAIRCORE__COMMAND__LOAD_bm) {
        assert(!core->busy);
        core->busy = true;
    } else if (offset == PAIRCORE__COMMAND_offset) {
        assert(word == PAIRCORE__COMMAND__ABORT_bm);
        end_job(core, PAIRCORE__FAULT__ABORTED);
    } else if (offset == PAIRCORE__STATUS_offset) {
        core->done = false;
    } else {
        assert(word == 0 && !core->busy); /* job, or irq_enable */
    }
    return true;
}

static uint32_t mock_now(void *context) {
    return ((mock *)context)->accesses - TIMEOUT; /* so that it wraps */
}

static void mend(uint8_t *image, size_t bytes, const scene *scene) {
    uint64_t end = 4 * (uint64_t)scene->image_words;
    if (scene->mends_header) memcpy(image, header, bytes < HEADER_BYTES ? bytes : HEADER_BYTES);
    if (!scene->mends_crc || end == 0 || end > bytes) return;
    uint32_t sum = crc32(image, end - 4);
    for (int i = 0; i < 4; i++) image[end - 4 + i] = (uint8_t)(sum >> 8 * i);
}

static pcaxi_error flaw(const mock *core) {
    uint64_t end = 4 * (uint64_t)core->scene.image_words;
    if (core->scene.has_rom) return PCAXI_NO_PROGRAM_RAM;
    if (core->bytes < HEADER_BYTES) return PCAXI_SHORT_IMAGE;
    for (int i = 0; i < HEADER_BYTES; i++) {
        if (core->image[i] != header[i]) return PCAXI_NOT_AN_IMAGE + i / 4;
    }
    if (core->bytes < end) return PCAXI_SHORT_IMAGE;
    return crc32(core->image, end) == 0x2144df1c ? PCAXI_OK : PCAXI_DAMAGED_IMAGE; /* the residue */
}

static pcaxi_error probe_and_load(mock *core) {
    pcaxi_core driver;
    pcaxi_bus bus = {mock_read, mock_write, mock_now, core};
    pcaxi_error error = pcaxi_probe(&driver, &bus, TIMEOUT);
    if (error) return error;

    uint32_t before = core->accesses, failing = core->scene.failing_access;
    error = pcaxi_load(&driver, core->image, core->bytes);
    bool bus_failed = failing > before && failing <= core->accesses;
    if (flaw(core)) {
        assert(error == flaw(core) && core->accesses == before);
    } else if (bus_failed) {
        assert(error == PCAXI_BUS_ERROR || error == PCAXI_TIMEOUT);
    } else if (error == PCAXI_TIMEOUT) {
        assert(core->scene.stall > TIMEOUT && !core->busy);
    } else {
        assert(error == (core->scene.core_objects ? PCAXI_DAMAGED_IMAGE : PCAXI_OK));
        assert(core->taken == core->scene.image_words && !core->busy && !core->done);
    }
    assert(!driver.job && !driver.image);
    return error;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    mock core = {0};
    if (size < sizeof core.scene) return 0;
    memcpy(&core.scene, data, sizeof core.scene);
    core.bytes = size - sizeof core.scene;

    /* The image ends where its block does, so that reading one byte more is caught. */
    uint8_t *block = malloc(core.scene.misalignment + core.bytes);
    uint8_t *image = memcpy(block + core.scene.misalignment, data + sizeof core.scene, core.bytes);
    mend(image, core.bytes, &core.scene);
    core.image = image;
    tally(pcaxi_error_name(probe_and_load(&core)));
    free(block);
    return 0;
}
