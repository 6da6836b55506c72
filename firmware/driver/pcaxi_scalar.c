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

/* Each part gets minus the coordinate times its row of the basis, which is stored negated. */
static void take_row(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t row, bool shortest,
                     pcaxi_parts *w) {
    uint32_t n = comb->words, *coordinate = w->product + n + 1;
    const uint32_t *quotient = comb->quotients + row * (n + 1);
    erase(w->product, n);
    for (uint32_t i = 0; i <= n; i++) {
        w->product[i + n] = add_row(w->product + i, scalar, quotient[i], n);
    }
    uint32_t change = (comb->parities[0] ^ comb->parities[1]) >> row & scalar[0];
    uint32_t round_up = (coordinate[0] ^ comb->parities[0] >> row ^ change) & 1;
    if (shortest) round_up = w->product[n] >> 31;
    for (uint32_t j = 0; j < comb->parts; j++) {
        const uint32_t *number = comb->basis + (row * comb->parts + j) * n;
        add_row(w->parts[j], number, round_up, n);
        for (uint32_t i = 0; i < n; i++) add_row(w->parts[j] + i, number, coordinate[i], n - i);
    }
}

void pcaxi_split(pcaxi_parts *w, const pcaxi_comb *comb, const uint32_t *scalar, bool shortest) {
    for (uint32_t j = 0; j < comb->parts; j++) erase(w->parts[j], PCAXI_MAX_SCALAR_WORDS);
    add_row(w->parts[0], scalar, 1, comb->words);
    for (uint32_t row = 0; row < comb->parts; row++) take_row(comb, scalar, row, shortest, w);
}

/* 1 or 0, for the digit 1 or -1 of an odd part: its next bit up, or at the top its sign. */
static uint32_t digit(const pcaxi_comb *comb, const uint32_t *part, uint32_t place) {
    uint32_t bit = place + 1;
    return (part[bit / 32] >> bit % 32 ^ (bit == comb->steps * comb->ranks)) & 1;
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

    for (uint32_t step = comb->steps; step-- > 0;) {
        for (uint32_t start = 0; start < comb->parts; start += comb->images) {
            uint32_t place = step * comb->doublings, first = digit(comb, w.parts[start], place);
            for (uint32_t rank = 0; rank < comb->ranks; rank++, place += comb->spacing) {
                for (uint32_t image = rank == 0; image < comb->images; image++) {
                    *flags++ = digit(comb, w.parts[start + image], place) ^ first;
                }
            }
            *flags++ = first;
        }
    }
#if !PC_WIPES
    for (uint32_t j = 0; j < PCAXI_MAX_PARTS; j++) erase(w.parts[j], PCAXI_MAX_SCALAR_WORDS);
    erase(w.product, sizeof w.product / sizeof *w.product);
#endif
    return PCAXI_OK;
}

pcaxi_error pcaxi_recode(const pcaxi_comb *comb, const uint32_t *scalar, uint32_t *flags,
                         size_t room) {
    if (room < comb->flags) return PCAXI_NO_ROOM;
    recoding asked = {comb, scalar, flags};
    return (pcaxi_error)pc_wiped(recode, &asked, PC_SMALL_FRAMES);
}
