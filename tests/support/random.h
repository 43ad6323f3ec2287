/* Seeded random numbers (SplitMix64), so that any failing case can be run again. */
#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

typedef struct generator {
    uint64_t state;
} generator;

static inline uint32_t random_word(generator *random)
{
    uint64_t z = random->state += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)((z ^ z >> 31) >> 32);
}

/* From `low` to `high`, both included. */
static inline int random_int(generator *random, int low, int high)
{
    return low + (int)(random_word(random) % (uint32_t)(high - low + 1));
}

static inline double random_real(generator *random, double low, double high)
{
    return low + (high - low) * (random_word(random) / 4294967296.0);
}

/* Stretches of opaque, clear and partly clear pixels, as real art has. */
static inline void random_pixels(generator *random, uint32_t *pixels, int count)
{
    for (int i = 0, kind = 0; i < count; i++) {
        if (i == 0 || random_int(random, 0, 23) == 0)
            kind = random_int(random, 0, 3);
        const uint32_t word = random_word(random);
        pixels[i] = kind < 2 ? word | 0xff000000u : kind == 2 && word >> 24 ? word : 0;
    }
}

#endif
