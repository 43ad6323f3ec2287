/* What each fuzz target defines, and what they share. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* With a zero after it, for free(). */
static inline void *copy_of(const uint8_t *data, size_t size)
{
    return memcpy(calloc(size + 1, 1), data, size);
}

/* The name of a file that holds the bytes, until the next call. */
static inline const char *file_of(const uint8_t *data, size_t size)
{
    static FILE *file;
    static char path[32];
    if (file)
        fclose(file);
    if (!(file = tmpfile()) || fwrite(data, 1, size, file) != size || fflush(file) != 0)
        abort();
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    return path;
}

#endif
