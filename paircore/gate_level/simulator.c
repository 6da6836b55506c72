// The inner loops of simulator.py, which describes the tables that they walk.
//
// Each net is a byte of `nets`, and each bit of that byte is a lane: a copy of the whole design.
#include <stdint.h>

#define IN(i) nets[table[i]]
#define GATES(kind, inputs, formula)                                                               \
    case kind:                                                                                     \
        for (; net != end; net++, table += inputs) nets[net] = (uint8_t)(formula);                 \
        break;

// Gates of one kind come in runs, so that the choice of a formula is not made for each gate.
void evaluate(uint8_t *restrict nets, const uint32_t *restrict table, uint32_t runs) {
    while (runs--) {
        uint64_t kind = *table++, net = *table++, end = *table++;
        switch (kind) {
#include "kinds.inc"
        }
    }
}

static uint8_t choose(uint8_t lanes, uint8_t chosen, uint8_t others) {
    return (uint8_t)((chosen & lanes) | (others & ~lanes));
}

void access_memories(uint8_t *restrict nets, const uint32_t *restrict table, uint32_t ports) {
    while (ports--) {
        uint32_t first = *table++, address_bits = *table++, width = *table++;
        uint8_t read = nets[*table++], write = nets[*table++];
        const uint32_t *bits = table + address_bits;
        // The lanes that agree on the address are served together.
        for (uint8_t waiting = read | write, lanes; waiting; waiting &= ~lanes) {
            uint32_t address = 0;
            lanes = waiting;
            for (uint32_t i = 0; i < address_bits; i++) {
                uint32_t high = (IN(i) & waiting & -waiting) != 0;
                address |= high << i;
                lanes &= high ? IN(i) : ~IN(i);
            }
            uint8_t *word = nets + first + address * width;
            for (uint32_t i = 0; i < width; i++) {
                uint32_t data = bits[3 * i], mask = bits[3 * i + 1], last_read = bits[3 * i + 2];
                word[i] = choose(lanes & write & nets[mask], nets[data], word[i]);
                nets[last_read] = choose(lanes & read, word[i], nets[last_read]);
            }
        }
        table = bits + 3 * width;
    }
}
