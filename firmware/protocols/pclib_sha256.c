/* SHA-256, by FIPS 180-4. */
#include "pclib_private.h"

enum { BLOCK = 64, DIGEST = 32, ROUNDS = 64, LENGTH_BYTES = 8 };

/* The first 32 bits of the fractions of the primes' square roots, and of their cube roots. */
static const uint32_t initial[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

static const uint32_t constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

const uint8_t pclib_zeros[PCLIB_MOST_BLOCK] = {0};

/* Every message that RFC 9380 expands follows a block of zeros. */
static const uint32_t after_zeros[8] = {
    0xda5698be, 0x17b9b469, 0x62335799, 0x779fbeca, 0x8ce5d491, 0xc0d26243, 0xbafef9ea, 0x1837a9d8,
};

#define ROTATED(x, n) ((x) >> (n) | (x) << (32 - (n)))

#define SIGMA(x, a, b, c) (ROTATED(x, a) ^ ROTATED(x, b) ^ (x) >> (c))
#define EXTEND(i)                                                                                  \
    w[i + 16] = w[i] + SIGMA(w[i + 1], 7, 18, 3) + w[i + 9] + SIGMA(w[i + 14], 17, 19, 10)

/* Each round renames the variables in place of moving them. */
#define ROUND(a, b, c, d, e, f, g, h, i)                                                           \
    h += (ROTATED(e, 6) ^ ROTATED(e, 11) ^ ROTATED(e, 25)) + (g ^ (e & (f ^ g))) + k[i] + w[i];    \
    d += h;                                                                                        \
    h += (ROTATED(a, 2) ^ ROTATED(a, 13) ^ ROTATED(a, 22)) + (b ^ ((a ^ b) & (b ^ c)))

static void extend(uint32_t *schedule, const uint8_t *block) {
    for (uint32_t *w = schedule; w < schedule + 16; w++, block += 4) {
        *w = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 | (uint32_t)block[2] << 8 |
             block[3];
    }
    for (uint32_t *w = schedule; w < schedule + ROUNDS - 16; w += 8) {
        EXTEND(0), EXTEND(1), EXTEND(2), EXTEND(3), EXTEND(4), EXTEND(5), EXTEND(6), EXTEND(7);
    }
}

static void mix(uint32_t *state, const uint32_t *schedule) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
    for (const uint32_t *k = constants, *w = schedule; k < constants + ROUNDS; k += 8, w += 8) {
        ROUND(a, b, c, d, e, f, g, h, 0);
        ROUND(h, a, b, c, d, e, f, g, 1);
        ROUND(g, h, a, b, c, d, e, f, 2);
        ROUND(f, g, h, a, b, c, d, e, 3);
        ROUND(e, f, g, h, a, b, c, d, 4);
        ROUND(d, e, f, g, h, a, b, c, 5);
        ROUND(c, d, e, f, g, h, a, b, 6);
        ROUND(b, c, d, e, f, g, h, a, 7);
    }
    state[0] += a, state[1] += b, state[2] += c, state[3] += d;
    state[4] += e, state[5] += f, state[6] += g, state[7] += h;
}

static void compress(uint32_t *state, const uint8_t *block) {
    uint32_t schedule[ROUNDS];
    extend(schedule, block);
    mix(state, schedule);
}

static void write_word(uint8_t *out, uint32_t word) {
    out[0] = (uint8_t)(word >> 24), out[1] = (uint8_t)(word >> 16);
    out[2] = (uint8_t)(word >> 8), out[3] = (uint8_t)word;
}

static bool digest(void *context, uint8_t *out, size_t size, const pclib_bytes *parts,
                   size_t count) {
    uint32_t state[8];
    uint8_t block[BLOCK];
    size_t held = 0;
    if (size != DIGEST) return false;
    bool skips = count > 0 && parts->data == pclib_zeros && parts->size == BLOCK;
    uint64_t total = skips ? BLOCK : 0;
    pclib_copy(state, skips ? after_zeros : initial, 8);
    for (const pclib_bytes *part = parts + skips; part < parts + count; part++) {
        const uint8_t *data = part->data;
        total += part->size;
        for (size_t left = part->size, step; left > 0; left -= step, data += step) {
            step = left < BLOCK - held ? left : BLOCK - held;
            if (step == BLOCK) {
                compress(state, data);
                continue;
            }
            volatile uint8_t *to = block + held; /* so that this is no call of memcpy */
            for (const uint8_t *from = data; from < data + step;) *to++ = *from++;
            held = (held + step) % BLOCK;
            if (!held) compress(state, block);
        }
    }
    block[held++] = 0x80;
    pclib_clear(block + held, BLOCK - held);
    if (held > BLOCK - LENGTH_BYTES) {
        compress(state, block);
        pclib_clear(block, BLOCK);
    }
    write_word(block + BLOCK - 8, (uint32_t)(total >> 29));
    write_word(block + BLOCK - 4, (uint32_t)(total << 3));
    pclib_last_block *last = total >= BLOCK ? context : NULL;
    if (last) {
        if (!last->is_known) extend(last->schedule, block);
        last->is_known = true;
        mix(state, last->schedule);
    } else {
        compress(state, block);
    }
    for (size_t i = 0; i < 8; i++) write_word(out + 4 * i, state[i]);
    return true;
}

const pclib_hash pclib_sha256 = {digest, NULL, DIGEST, BLOCK};
