/* Runs a job in each lane of the step function. layout.h is generated; core.py mirrors the types.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "layout.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    uint64_t entropy;      /* the generator's state */
    uint64_t bound, limit; /* the cycles at which the host aborts, and at which it gives up */
    uint64_t cycle, taken, last_taken, sent, first_sent;
    uint64_t done;    /* the first cycle of done_o, or 0 */
    uint64_t quiet;   /* cycles since the core was last busy or wiping */
    uint64_t starved; /* the core wanted more than the job holds */
    uint64_t aborted, wiped, error, alert, instructions, over;
    uint32_t words[KEPT_WORDS];
} host;

typedef struct {
    uint64_t *state;
    host *host;
    const uint32_t *words;
    uint64_t count, until;
    int16_t *toggles; /* if given, takes each cycle's count for each block, and then their sum */
    bool *touched;    /* if given, is set at the words of each row that a port addresses */
} run;

typedef struct {
    size_t address, data, offset, row_words, rows, block;
} access;

/* A word of every lane. Memories stay in each run's own state. */
typedef uint64_t word[LANES];

void next_state(word *old, word *new, uint64_t *const *states);

static const access reads[] = {READS}, writes[] = {WRITES};
static const size_t block_ends[BLOCKS] = {BLOCK_ENDS};

/* SplitMix64's output function. */
static uint32_t entropy_word(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (uint32_t)(z ^ z >> 31);
}

/* The host never stalls, and always has entropy. */
static void drive(word *now, size_t lane, const run *r) {
    const host *h = r->host;
    now[start_i][lane] &= h->cycle == 0;
    now[abort_i][lane] = h->starved ? !h->aborted : h->cycle == h->bound;
    now[in_valid_i][lane] = h->taken < r->count;
    now[in_data_i][lane] = h->taken < r->count ? r->words[h->taken] : 0;
    now[out_ready_i][lane] = now[entropy_valid_i][lane] = 1;
    now[entropy_i][lane] = entropy_word(h->entropy);
}

static void observe(word *now, size_t lane, const run *r) {
    host *h = r->host;
    if (now[entropy_ready_o][lane]) h->entropy += 0x9e3779b97f4a7c15;
    h->starved |= now[in_ready_o][lane] && h->taken == r->count;
    if (now[in_ready_o][lane] && now[in_valid_i][lane]) {
        h->taken++;
        h->last_taken = h->cycle;
    }
    if (now[out_valid_o][lane]) {
        if (!h->sent) h->first_sent = h->cycle;
        if (h->sent < KEPT_WORDS) h->words[h->sent] = (uint32_t)now[out_data_o][lane];
        h->sent++;
    }
    if (now[done_o][lane] && !h->done) {
        h->done = h->cycle;
        h->error = now[error_o][lane];
        h->instructions = now[instructions_o][lane];
    }
    h->aborted |= now[abort_i][lane];
    h->wiped |= now[wiping_o][lane];
    h->alert |= now[alert_o][lane] || now[error_o][lane] == ALERT;
    h->quiet = now[busy_o][lane] || now[wiping_o][lane] ? 0 : h->quiet + 1;
    h->cycle++;
    h->over = h->quiet >= QUIET_CYCLES || h->cycle >= h->limit;
}

static void access_memories(word *now, size_t lane, const run *r, word *toggles) {
    for (const access *a = reads; r->touched && a < reads + COUNT(reads); a++) {
        uint64_t row = now[a->address][lane];
        if (row < a->rows) memset(r->touched + a->offset + row * a->row_words, true, a->row_words);
    }
    for (const access *a = writes; a < writes + COUNT(writes); a++) {
        if (now[a->address][lane] >= a->rows) continue;
        size_t first = a->offset + now[a->address][lane] * a->row_words;
        if (r->touched) memset(r->touched + first, true, a->row_words);
        for (size_t i = 0; i < a->row_words; i++) {
            uint64_t data = now[a->data + i][lane];
            toggles[a->block][lane] += (uint64_t)__builtin_popcountll(r->state[first + i] ^ data);
            r->state[first + i] = data;
        }
    }
}

/* Brings the copy of the flip-flops up to date, and counts the bits that change. */
static void follow(word *restrict old, word *restrict now, word *restrict toggles) {
    for (size_t block = 0, i = 0; block < BLOCKS; block++) {
        word sum = {0};
        for (; i < block_ends[block]; i++) {
#pragma GCC unroll 1 /* or else GCC makes vectors across the outer loop */
            for (size_t lane = 0; lane < LANES; lane++) {
                sum[lane] += (uint64_t)__builtin_popcountll(old[i][lane] ^ now[i][lane]);
                old[i][lane] = now[i][lane];
            }
        }
        memcpy(toggles[block], sum, sizeof sum);
    }
}

static void sample(int16_t *counts, word *toggles, size_t lane) {
    uint64_t sum = 0;
    for (size_t block = 0; block < BLOCKS; sum += toggles[block++][lane]) {
        counts[block] = (int16_t)toggles[block][lane];
    }
    counts[BLOCKS] = (int16_t)sum;
}

/* Clocks 1 to LANES runs, until one of them is over or has reached its cycle `until`. */
void run_lanes(const run *runs, size_t count) {
    _Alignas(sizeof(word)) word old[FLIP_FLOP_WORDS], now[LANE_WORDS], toggles[BLOCKS];
    uint64_t *states[LANES];
    for (size_t lane = 0; lane < LANES; lane++) states[lane] = runs[lane % count].state;
    for (size_t i = 0; i < LANE_WORDS; i++) {
        for (size_t lane = 0; lane < LANES; lane++) now[i][lane] = states[lane][i];
    }
    memcpy(old, now, sizeof old);
    for (bool stops = false; !stops;) {
        for (size_t lane = 0; lane < count; lane++) drive(now, lane, &runs[lane]);
        next_state(old, now, states);
        follow(old, now, toggles);
        for (size_t lane = 0; lane < count; lane++) {
            const run *r = &runs[lane];
            access_memories(now, lane, r, toggles);
            if (r->toggles) sample(r->toggles + r->host->cycle * (BLOCKS + 1), toggles, lane);
            observe(now, lane, r);
            stops |= r->host->over || r->host->cycle >= r->until;
        }
    }
    for (size_t i = 0; i < LANE_WORDS; i++) {
        for (size_t lane = 0; lane < count; lane++) states[lane][i] = now[i][lane];
    }
}
