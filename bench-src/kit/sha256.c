#include "kit/sha256.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "harness/outcome.h"

enum { BLOCK = 64, ROUNDS = 64, WORDS = 8 };

// The standard's constants: the first 32 bits after the point in the roots of the first primes.
static void fill_with_roots(uint32_t *words, size_t count, unsigned degree) {
    for (unsigned number = 2, found = 0; found < count; number++) {
        unsigned divisor = 2;
        while (number % divisor)
            divisor++;
        if (divisor < number)
            continue;
        uint64_t root = 0;
        for (uint64_t bit = UINT64_C(1) << 35; bit; bit >>= 1) {
            unsigned __int128 trial = root | bit;
            if (trial * trial * (degree == 3 ? trial : 1) <= (unsigned __int128)number
                                                                 << 32 * degree)
                root |= bit;
        }
        words[found++] = (uint32_t)root;
    }
}

static uint32_t rotated(uint32_t word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

static void add_block(uint32_t *hash, const unsigned char *block, const uint32_t *constants) {
    uint32_t w[ROUNDS] = {0}, v[WORDS];
    for (size_t i = 0; i < BLOCK; i++)
        w[i / 4] = w[i / 4] << 8 | block[i];
    for (size_t i = 16; i < ROUNDS; i++)
        w[i] = w[i - 16] + (rotated(w[i - 15], 7) ^ rotated(w[i - 15], 18) ^ w[i - 15] >> 3) +
               w[i - 7] + (rotated(w[i - 2], 17) ^ rotated(w[i - 2], 19) ^ w[i - 2] >> 10);
    memcpy(v, hash, sizeof v);
    for (size_t i = 0; i < ROUNDS; i++) {
        uint32_t first = v[7] + (rotated(v[4], 6) ^ rotated(v[4], 11) ^ rotated(v[4], 25)) +
                         ((v[4] & v[5]) ^ (~v[4] & v[6])) + constants[i] + w[i];
        uint32_t second = (rotated(v[0], 2) ^ rotated(v[0], 13) ^ rotated(v[0], 22)) +
                          ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        memmove(v + 1, v, sizeof v - sizeof *v);
        v[4] += first;
        v[0] = first + second;
    }
    for (size_t i = 0; i < WORDS; i++)
        hash[i] += v[i];
}

const char *sha256_of(Content content) {
    uint32_t hash[WORDS], constants[ROUNDS];
    fill_with_roots(hash, WORDS, 2);
    fill_with_roots(constants, ROUNDS, 3);
    size_t length = (content.length + 8) / BLOCK * BLOCK + BLOCK;
    unsigned char *padded = memcpy(allocate(length, 1), content.bytes, content.length);
    padded[content.length] = 0x80;
    for (size_t i = 0; i < 8; i++)
        padded[length - 1 - i] = (unsigned char)(content.length * 8 >> 8 * i);
    for (size_t at = 0; at < length; at += BLOCK)
        add_block(hash, padded + at, constants);
    free(padded);
    const char *text = "";
    for (size_t i = 0; i < WORDS; i++)
        text = formatted("%s%08" PRIx32, text, hash[i]);
    return text;
}
