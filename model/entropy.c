#include "entropy.h"

enum { SEED_WORDS = 2, NOISE_WORDS = (PC_COEF_BITS + 31) / 32 };

bool pc_entropy_clock(pc_entropy *entropy, pc_outputs *out, const pc_inputs *in) {
    uint64_t pool = entropy->pool;
    if (out->wiping) {
        pool ^= pool << 13;
        pool ^= pool >> 7;
        *entropy = (pc_entropy){pool ^ pool << 17, entropy->was_seeded, .owed = SEED_WORDS};
        return false;
    }
    out->entropy_ready = entropy->owed || out->wants_entropy;
    if (!out->entropy_ready || !in->entropy_valid || in->entropy == entropy->last) return false;
    entropy->last = in->entropy;
    if (!entropy->owed) return true;
    entropy->was_seeded |= --entropy->owed == 0;
    entropy->pool = pool << 32 | in->entropy;
    return false;
}

pc_word pc_noise(const pc_entropy *entropy) {
    static const int bits[PC_COEFS] = PC_NOISE_BITS;
    pc_word word;
    for (int n = 0; n < 2 * PC_COEFS; n++) {
        uint32_t words[NOISE_WORDS] = {0};
        for (int i = 0; i < bits[n / 2]; i++) {
            words[i / 32] |= (uint32_t)(entropy->pool >> (5 * n + i) % 64 & 1) << i % 32;
        }
        wide noise = wide_field(words, NOISE_WORDS, 0, bits[n / 2]);
        word.lane[n % 2].coef[n / 2] = wide_balanced(noise, bits[n / 2]);
    }
    return word;
}
