/* What the tests share: a scratch folder to work in, commands, and pictures. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "rasterfx.h"

#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Each test runs in an empty folder of its own, with the built command first on PATH, $SOURCE set
 * to the repository, and $SHARED to the reference data beside it. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, enter_scratch, leave_scratch)

/* Skips the test, and says so, if the reference data is absent. */
void need_shared(void);

/* Memory that is freed when the test ends. */
void *scratch_memory(size_t size);
const char *text(const char *format, ...) FORMAT(1);

typedef struct result {
    int status;
    const char *out, *err;
    size_t out_size;
} result;

/* A bash command line, with pipefail. */
result run(const char *format, ...) FORMAT(1);

/* The same, but the test fails unless it exits 0. Gives its standard output. */
const char *succeed(const char *format, ...) FORMAT(1);

/* The test fails unless it exits 2 with one line of error that holds `message`. */
void refuse(const char *message, const char *format, ...) FORMAT(2);

#define assert_contains(haystack, needle) check_contains(haystack, needle, __FILE__, __LINE__)
void check_contains(const char *haystack, const char *needle, const char *file, int line);

/* Frames of RGBA words, red in the low byte, one after another. */
typedef struct clip {
    int width, height, frames;
    uint32_t *pixels;
} clip;

#define RGBA(r, g, b, a) \
    ((uint32_t)(r) | (uint32_t)(g) << 8 | (uint32_t)(b) << 16 | (uint32_t)(a) << 24)

static inline int channel(uint32_t pixel, int index)
{
    return (int)(pixel >> 8 * index & 0xff);
}

static inline uint32_t *pixel_at(clip frames, int frame, int x, int y)
{
    return frames.pixels + ((size_t)frame * frames.height + y) * frames.width + x;
}

clip solid(int width, int height, uint32_t color);

/* Opaque noise in `colors` colours, or any colours if 0. */
clip noise(int width, int height, int colors, uint64_t seed);
void save_bytes(const char *path, const void *bytes, size_t size);
void save_text(const char *path, const char *contents);
void save_png(const char *path, clip picture);

/* Decodes with the ffmpeg command. Fully transparent pixels come back all zero. */
clip decode(const char *path);

/* Draws through the library. `options` reads "name=value name=value". With no
 * effect, the input is a film. */
clip draw(const char *effect, const char *input, const char *options);

/* Saves the text as film.yaml, and draws that. */
clip draw_film(const char *options, const char *format, ...) FORMAT(2);

/* One of a clip's frames. */
clip frame_of(clip frames, int frame);

/* The largest difference in any channel. The test fails if the shapes differ. */
int largest_difference(clip a, clip b);
double mean_difference(clip a, clip b);

/* The share of pixels with no channel more than `levels` apart. */
double share_within(clip a, clip b, int levels);

/* The share of a frame's pixels that are not fully transparent. */
double share_covered(clip frames, int frame);

#endif
