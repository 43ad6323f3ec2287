/* FNV-1a, for the checks that run under an emulator and so have no FFmpeg. */
#ifndef TESTS_DIGEST_H
#define TESTS_DIGEST_H

#include <stddef.h>
#include <stdint.h>

#define EMPTY_DIGEST 0xcbf29ce484222325ull

static inline unsigned long long digest_of(unsigned long long digest, const void *bytes,
                                           size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3ull;
    return digest;
}

#endif
