/* 64-bit content hashes. `hash` is the seed, so calls can be chained. */
#ifndef RFX_BASE_HASH_H
#define RFX_BASE_HASH_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t rfx_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, hash);
}

static inline uint64_t rfx_hash_text(uint64_t hash, const char *text)
{
    return rfx_hash_bytes(hash, text, strlen(text) + 1);
}

static inline uint64_t rfx_hash_number(uint64_t hash, uint64_t number)
{
    return rfx_hash_bytes(hash, &number, sizeof number);
}

#endif
