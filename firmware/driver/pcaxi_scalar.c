#include "pcaxi_scalar.h"

#include "paircore_wipe.h"

/* Through a volatile pointer, so that it is neither dropped nor made a call of memset. */
static void erase(volatile uint32_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) words[i] = 0;
}

/* sum += factor * number, in `count` words. Returns the carry. */
static uint32_t add_row(uint32_t *sum, const uint32_t *number, uint32_t factor, uint32_t count) {
    uint64_t carry = 0;
    for (uint32_t i = 0; i < count; i++) {
        carry += (uint64_t)factor * number[i] + sum[i];
        sum[i] = (uint32_t)carry;
        carry >>= 32;
    }
    return (uint32_t)carry;
}

/* These hold a part with its sign, so the higher words need no computing. */
static uint32_t part_words(const pcaxi_comb *comb) {
    return comb->steps * comb->ranks / 32 + 1;
}

/* Each part gets minus the coordinate times its row of the basis, which is stored negated. */
static void take_row(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t row, bool shortest,
                     pcaxi_parts *w) {
    const uint32_t n = comb->words, kept = part_words(comb);
    const uint32_t *quotient = comb->quotients + row * (n + 1);
    uint32_t *coordinate = w->product + n + 1;
    erase(w->product, n);
    for (uint32_t i = 0; i <= n; i++) {
        w->product[i + n] = add_row(w->product + i, scalar, quotient[i], n);
    }
    uint32_t change = (comb->parities[0] ^ comb->parities[1]) >> row & scalar[0];
    uint64_t round_up = (coordinate[0] ^ comb->parities[0] >> row ^ change) & 1;
    if (shortest) round_up = w->product[n] >> 31;
    for (uint32_t i = 0; i < kept; i++) {
        round_up += coordinate[i];
        const uint32_t factor = (uint32_t)round_up;
        round_up >>= 32;
        for (uint32_t j = 0; j < comb->parts; j++) {
            add_row(w->parts[j] + i, comb->basis + (row * comb->parts + j) * n, factor, kept - i);
        }
    }
}

void pcaxi_split(pcaxi_parts *w, const pcaxi_comb *comb, const uint32_t *scalar, bool shortest) {
    const uint32_t kept = part_words(comb);
    for (uint32_t j = 0; j < comb->parts; j++) erase(w->parts[j], kept);
    add_row(w->parts[0], scalar, 1, kept);
    for (uint32_t row = 0; row < comb->parts; row++) take_row(comb, scalar, row, shortest, w);
    for (uint32_t j = 0; j < comb->parts; j++) {
        volatile uint32_t *part = w->parts[j];
        for (uint32_t i = kept; i < comb->words; i++) part[i] = 0 - (part[kept - 1] >> 31);
    }
}

/* One tooth's flag in every step, from the last step back: its bit, plus that of `other`. */
static void write_tooth(uint32_t *flags, const pcaxi_comb *comb, const uint32_t *part, uint32_t bit,
                        const uint32_t *other) {
    const uint32_t stride = comb->parts * comb->ranks, doublings = comb->doublings;
    for (uint32_t at = comb->steps * stride; at > 0; bit += doublings) {
        at -= stride;
        flags[at] = (part[bit / 32] >> bit % 32 & 1) ^ (other ? other[at] : 0);
    }
}

typedef struct {
    const pcaxi_comb *comb;
    const uint32_t *scalar;
    uint32_t *flags;
} recoding;

static int recode(void *argument, uintptr_t *lowest) {
    const recoding *asked = argument;
    const pcaxi_comb *comb = asked->comb;
    uint32_t *flags = asked->flags;
    pcaxi_parts w;
    pc_note_depth(lowest);
    pcaxi_split(&w, comb, asked->scalar, false);

    /* An odd part's digit is 1 if its next bit up is set, or at the top if its sign is clear. */
    const uint32_t sign = comb->steps * comb->ranks, teeth = comb->images * comb->ranks;
    for (uint32_t j = 0; j < comb->parts; j++) w.parts[j][sign / 32] ^= UINT32_C(1) << sign % 32;
    for (uint32_t start = 0; start < comb->parts; start += comb->images) {
        uint32_t *first = flags + teeth - 1;
        write_tooth(first, comb, w.parts[start], 1, NULL);
        for (uint32_t rank = 0; rank < comb->ranks; rank++) {
            for (uint32_t image = rank == 0; image < comb->images; image++) {
                write_tooth(flags++, comb, w.parts[start + image], 1 + rank * comb->spacing, first);
            }
        }
        flags++;
    }
#if !PC_WIPES
    for (uint32_t j = 0; j < PCAXI_MAX_PARTS; j++) erase(w.parts[j], PCAXI_MAX_SCALAR_WORDS);
    erase(w.product, sizeof w.product / sizeof *w.product);
#endif
    return PCAXI_OK;
}

pcaxi_error pcaxi_recode(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t *flags,
                         size_t room) {
    if (comb->sharing) return PCAXI_WRONG_PROFILE;
    if (room < comb->flags) return PCAXI_NO_ROOM;
    recoding asked = {comb, scalar, flags};
    return (pcaxi_error)pc_wiped(recode, &asked, PC_SMALL_FRAMES);
}

/* ---- Shares ----
 *
 * What is recoded is a share, plus or minus the mask, minus the value of its blinding flags. That
 * is one sum of words times weights modulo r. Each term is followed by a step of Montgomery's
 * reduction, for which the weights allow. paircore/jobs/c_data.py lists them. */

enum { SPARE_WORDS = 4 }; /* by which the mask is longer than r */
enum { MOST_TEETH = 4 * PCAXI_MAX_PARTS };
enum { MOST_TERMS = 2 * PCAXI_MAX_SCALAR_WORDS + SPARE_WORDS + MOST_TEETH + 1 };
enum { PLUS_MASK, MINUS_MASK, SHARE, TEETH }; /* rows of the weights; a constant comes last */

typedef struct {
    const pcaxi_comb *comb;
    const uint32_t *shares[2];
    const uint32_t *random; /* the number that is in use */
    uint32_t used;          /* of its bits */
    uint32_t *flags;
} shared_recoding;

static uint32_t random_bit(shared_recoding *s) {
    const pcaxi_sharing *sharing = s->comb->sharing;
    if (s->used == sharing->random_bits) s->random += sharing->number_words, s->used = 0;
    const uint32_t at = s->used++;
    return s->random[at / 32] >> at % 32 & 1;
}

/* The sum stays below 2 r, and moves up a word. Returns where it is then. */
static uint32_t *add_term(uint32_t *sum, const pcaxi_comb *comb, uint32_t row, uint32_t factor) {
    const pcaxi_sharing *sharing = comb->sharing;
    const uint32_t n = comb->words;
    uint64_t top = (uint64_t)sum[n] + add_row(sum, sharing->weights + row * n, factor, n);
    top += add_row(sum, sharing->r, sum[0] * sharing->inverse, n);
    sum[n] = (uint32_t)top, sum[n + 1] = (uint32_t)(top >> 32);
    return sum + 1;
}

/* Draws the flags of the blinding steps, and takes what they are worth off the sum. */
static uint32_t *blind(uint32_t *sum, shared_recoding *s) {
    const pcaxi_comb *comb = s->comb;
    const uint32_t teeth = comb->images * comb->ranks, stride = comb->parts * comb->ranks;
    const uint32_t count = comb->sharing->blinding_steps * stride;
    for (uint32_t at = 0; at < count; at++) s->flags[at] = random_bit(s);
    for (uint32_t tooth = 0, first = teeth - 1; tooth < stride; tooth++) {
        uint32_t signs = 0;
        if (tooth > first) first += teeth;
        for (const uint32_t *step = s->flags; step < s->flags + count; step += stride) {
            signs = signs << comb->doublings | (step[first] ^ (tooth == first ? 0 : step[tooth]));
        }
        sum = add_term(sum, comb, TEETH + tooth, signs);
    }
    s->flags += count;
    return add_term(sum, comb, TEETH + stride, 1);
}

/* From below 2 r to below r. */
static void settle(uint32_t *sum, const uint32_t *r, uint32_t n) {
    uint32_t borrow = 0;
    for (uint32_t i = 0; i < n; i++) {
        const uint64_t difference = (uint64_t)sum[i] - r[i] - borrow;
        sum[i] = (uint32_t)difference, borrow = (uint32_t)(difference >> 63);
    }
    volatile uint32_t was_below = borrow - sum[n]; /* hidden, so that it becomes no branch */
    add_row(sum, r, was_below, n);
}

static int recode_shares(void *argument, uintptr_t *lowest) {
    shared_recoding *s = argument;
    const pcaxi_comb *comb = s->comb;
    const uint32_t n = comb->words;
    uint32_t mask[PCAXI_MAX_SCALAR_WORDS + SPARE_WORDS];
    uint32_t sums[MOST_TERMS + PCAXI_MAX_SCALAR_WORDS + 1];
    erase(mask, n + SPARE_WORDS);
    for (uint32_t i = 0; i < 32 * (n + SPARE_WORDS); i++) mask[i / 32] |= random_bit(s) << i % 32;
    for (uint32_t which = 0; which < 2; which++) {
        const uint32_t *share = s->shares[which], row = which ? MINUS_MASK : PLUS_MASK;
        uint32_t *sum = sums;
        erase(sum, n + 1);
        for (uint32_t i = 0; i < n + SPARE_WORDS; i++) sum = add_term(sum, comb, row, mask[i]);
        for (uint32_t i = 0; i < n; i++) sum = add_term(sum, comb, SHARE, share ? share[i] : 0);
        sum = blind(sum, s);
        settle(sum, comb->sharing->r, n);
        recoding rest = {comb, sum, s->flags};
        recode(&rest, lowest); /* which notes a depth below this frame */
        s->flags += comb->steps * comb->parts * comb->ranks;
    }
#if !PC_WIPES
    erase(mask, sizeof mask / sizeof *mask);
    erase(sums, sizeof sums / sizeof *sums);
#endif
    return PCAXI_OK;
}

pcaxi_error pcaxi_recode_shares(const pcaxi_comb *comb, const uint32_t *first,
                                const uint32_t *second, const uint32_t *random, size_t count,
                                uint32_t *flags, size_t room) {
    if (!comb->sharing) return PCAXI_WRONG_PROFILE;
    if (count < comb->random_words) return PCAXI_SHORT_INPUT;
    if (room < comb->flags) return PCAXI_NO_ROOM;
    shared_recoding asked = {comb, {first, second}, random, 0, flags};
    return (pcaxi_error)pc_wiped(recode_shares, &asked, PC_SMALL_FRAMES);
}
