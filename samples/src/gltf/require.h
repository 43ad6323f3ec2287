/* In the programs that make samples and references, any failure ends the program. */
#ifndef GLTF_REQUIRE_H
#define GLTF_REQUIRE_H

#include <err.h>
#include <stdlib.h>

#define REQUIRE(holds, ...) ((holds) ? (void)0 : errx(EXIT_FAILURE, __VA_ARGS__))

static inline void *allocate_zeroed(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    REQUIRE(memory, "out of memory");
    return memory;
}

#endif
