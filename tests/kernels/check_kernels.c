/* Holds every SIMD kernel, and the sampler on top of them, to the plain C kernels' bits. It links
 * only the C library, so that it also runs under an emulator.
 *
 *   check_kernels [LEVEL]   fails unless LEVEL was among those checked
 *   check_kernels --time    prints each kernel's nanoseconds per 1920-pixel row
 */
#include "base/common.h"
#include "image/gaussian.h"
#include "image/sampler.h"
#include "support/clock.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASES = 1500, LONGEST = 2048, SOURCE = 8 * LONGEST, TIMED_ROW = 1920 };

typedef struct inputs {
    rfx_pixel upper[SOURCE + RFX_ROW_PADDING], lower[SOURCE + RFX_ROW_PADDING];
    uint32_t red_blue[SOURCE + RFX_ROW_PADDING], green_alpha[SOURCE + RFX_ROW_PADDING];
    uint32_t indices[LONGEST];
    int count, weight;
    rfx_fixed start, step;
    generator random;
} inputs;

typedef struct outputs {
    uint32_t first[LONGEST + 1], second[LONGEST + 1];
} outputs;

static void call_nearest(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->nearest(out->first, in->upper, in->count, in->start, in->step);
}

static void call_widen(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->widen((rfx_wide_row){out->first, out->second}, in->upper, in->lower, in->count,
                   in->weight);
}

static void call_linear(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->linear(out->first, (rfx_wide_row){in->red_blue, in->green_alpha}, in->count, in->start,
                    in->step);
}

static void call_over(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    memcpy(out->first, in->lower, (size_t)in->count * sizeof(rfx_pixel));
    kernels->over(out->first, in->upper, in->count);
}

static void call_blend(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->blend(out->first, in->lower, in->upper, in->count, (rfx_blend)(in->weight % 4),
                   in->weight / 4 % 256);
}

static void call_mix(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->mix(out->first, in->lower, in->upper, in->indices, in->count);
}

static void call_to_yuv(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    uint8_t *luma = (uint8_t *)out->first, *chroma = (uint8_t *)out->second;
    kernels->to_yuv((rfx_yuv_rows){luma, luma + LONGEST, chroma, chroma + LONGEST}, in->upper,
                    in->lower, in->count & ~1);
}

static void call_to_bytes(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    kernels->to_bytes((uint8_t *)out->first, in->indices, in->count);
}

static void call_sampler(const rfx_kernels *kernels, inputs *in, outputs *out)
{
    generator random = in->random;
    rfx_picture picture = {.pixels = in->upper, .width = random_int(&random, 1, 300)};
    picture.height = random_int(&random, 1, 20);
    rfx_sampler_params params = {.kernels = kernels, .picture = &picture};
    params.filter = (rfx_filter)random_int(&random, RFX_FILTER_NEAREST, RFX_FILTER_LINEAR);
    params.edges.across = (rfx_edge)random_int(&random, 0, RFX_EDGE_TRANSPARENT);
    params.edges.down = (rfx_edge)random_int(&random, 0, RFX_EDGE_TRANSPARENT);
    rfx_span span = {.u = random_real(&random, -2, 2)};
    span.du = random_real(&random, -6, 6) / (in->count + 1);
    span.v = random_real(&random, -1, 2);
    rfx_error error;
    rfx_sampler sampler;
    if (!rfx_sampler_init(&sampler, &params, &error))
        abort();
    rfx_sampler_draw(&sampler, &span, out->first, in->count);
    rfx_sampler_free(&sampler);
}

static const struct kernel {
    const char *name;
    void (*call)(const rfx_kernels *, inputs *, outputs *);
    bool walks;
} KERNELS[] = {
    {"nearest", call_nearest, true},  {"linear", call_linear, true},
    {"widen", call_widen, false},     {"over", call_over, false},
    {"to_yuv", call_to_yuv, false},   {"to_bytes", call_to_bytes, false},
    {"blend", call_blend, false},     {"mix", call_mix, false},
    {"sampler", call_sampler, false},
};

static void fill_rows(inputs *in, bool opaque)
{
    random_pixels(&in->random, in->upper, SOURCE);
    random_pixels(&in->random, in->lower, SOURCE);
    for (int i = 0; i < SOURCE && opaque; i++) {
        in->upper[i] |= RFX_BLACK;
        in->lower[i] |= RFX_BLACK;
    }
    for (int i = 0; i < LONGEST; i++)
        in->indices[i] = random_word(&in->random) & 0xff;
    rfx_kernels_c.widen((rfx_wide_row){in->red_blue, in->green_alpha}, in->upper, in->lower, SOURCE,
                        random_int(&in->random, 0, 1) * 12345);
}

/* Steps at and beside the sizes where the SIMD kernels change their way of fetching. */
static void choose_walk(inputs *in)
{
    generator *random = &in->random;
    in->count =
        random_int(random, 0, 3) ? random_int(random, 0, 200) : random_int(random, 0, LONGEST);
    in->weight = random_int(random, 0, (1 << RFX_WEIGHT_BITS) - 1);
    in->step = random_int(random, -3, 3) * RFX_FIXED_ONE;
    in->step += random_int(random, 0, 1) ? random_int(random, -1, 1) : (int32_t)random_word(random);
    if (random_int(random, 0, 3) == 0)
        in->step /= random_int(random, 0, 1) ? 7 : 15;
    in->start = SOURCE / 2 * RFX_FIXED_ONE;
    in->start +=
        random_int(random, 0, 3) ? (rfx_fixed)random_word(random) : random_int(random, -1, 0);
}

static bool matches_c(const struct kernel *kernel, rfx_cpu level, inputs *in)
{
    static outputs expected, actual;
    in->random = (generator){1};
    for (int i = 0; i < CASES; i++) {
        if (i % 100 == 0)
            fill_rows(in, i % 300 == 0);
        choose_walk(in);
        memset(&expected, 0xa5, sizeof expected);
        actual = expected;
        kernel->call(&rfx_kernels_c, in, &expected);
        kernel->call(rfx_kernels_for(level), in, &actual);
        if (memcmp(&expected, &actual, sizeof actual) != 0) {
            printf("%s %s differs from C in case %d\n", rfx_cpu_names[level], kernel->name, i);
            return false;
        }
    }
    printf("%s %s matches C\n", rfx_cpu_names[level], kernel->name);
    return true;
}

static void time_kernel(const struct kernel *kernel, double step, inputs *in)
{
    enum { ROUNDS = 20, CALLS = 200 };
    static _Alignas(64) outputs out;
    in->step = (rfx_fixed)(step * (double)RFX_FIXED_ONE);
    printf("%-9s step %.1f", kernel->name, step);
    for (rfx_cpu level = RFX_CPU_C; level < RFX_CPU_COUNT; level++) {
        double best = 1;
        for (int round = 0; round < ROUNDS && rfx_cpu_has(level); round++) {
            const double started = seconds_now();
            for (int i = 0; i < CALLS; i++)
                kernel->call(rfx_kernels_for(level), in, &out);
            const double taken = seconds_now() - started;
            best = RFX_MIN(best, taken);
        }
        if (rfx_cpu_has(level))
            printf("  %s %6.0f", rfx_cpu_names[level], best / CALLS * 1e9);
    }
    putchar('\n');
}

static void time_kernels(inputs *in)
{
    fill_rows(in, true);
    in->count = TIMED_ROW;
    for (const struct kernel *kernel = KERNELS; kernel->call != call_sampler; kernel++) {
        time_kernel(kernel, kernel->walks ? 0.3 : 1, in);
        if (kernel->walks) {
            time_kernel(kernel, 0.7, in);
            time_kernel(kernel, 1.5, in);
            time_kernel(kernel, 3.5, in);
        }
    }
}

typedef struct blur_input {
    rfx_gaussian gaussian;
    const rfx_pixel *pixels;
} blur_input;

static void read_row(void *context, int y, rfx_planar_row out)
{
    const blur_input *in = context;
    const int width = in->gaussian.params.width;
    in->gaussian.kernels->to_planes(out, in->pixels + y * width, 4, width);
}

static bool blur_at(rfx_cpu level, const rfx_pixel *in, int width, int height, double sigma,
                    rfx_pixel *out)
{
    blur_input blur = {.pixels = in};
    const rfx_gaussian_params params = {width, height, 4, sigma, level, read_row, &blur};
    if (!rfx_gaussian_start(&blur.gaussian, &params, &(rfx_error){0}))
        return false;
    for (int y = 0; y < height; y++)
        blur.gaussian.kernels->to_pixels(out + y * width, rfx_gaussian_row(&blur.gaussian, y), 4,
                                         width);
    rfx_gaussian_free(&blur.gaussian);
    return true;
}

static bool blur_matches_c(rfx_cpu level, inputs *in)
{
    static outputs out;
    for (int number = 0; number < CASES / 10; number++) {
        const int width = 1 + number * 7 % 45, height = 1 + number * 11 % 43;
        const double sigma = 0.1 + number * number / 200.0;
        fill_rows(in, number % 2);
        if (!blur_at(RFX_CPU_C, in->upper, width, height, sigma, out.first) ||
            !blur_at(level, in->upper, width, height, sigma, out.second) ||
            memcmp(out.first, out.second, (size_t)(width * height) * sizeof(rfx_pixel)) != 0) {
            printf("blur differs under %s in case %d\n", rfx_cpu_names[level], number);
            return false;
        }
    }
    return true;
}

int main(int argc, char **argv)
{
    static _Alignas(64) inputs in;
    const char *required = argc > 1 ? argv[1] : NULL;
    if (required && strcmp(required, "--time") == 0) {
        time_kernels(&in);
        return EXIT_SUCCESS;
    }
    bool passed = true, saw_required = !required;
    for (rfx_cpu level = RFX_CPU_C + 1; level < RFX_CPU_COUNT; level++) {
        if (!rfx_cpu_has(level))
            continue;
        saw_required = saw_required || strcmp(required, rfx_cpu_names[level]) == 0;
        for (size_t i = 0; i < RFX_COUNT(KERNELS); i++)
            passed = matches_c(&KERNELS[i], level, &in) && passed;
        passed = blur_matches_c(level, &in) && passed;
    }
    return passed && saw_required ? EXIT_SUCCESS : EXIT_FAILURE;
}
