/* Holds the screen effects' kernels, at the best CPU level, to the plain C ones' bits. It links
 * only the C library, so that it also runs under an emulator. */
#include "base/common.h"
#include "effect/crt_kernels.h"
#include "effect/grade.h"
#include "effect/mosaic_rows.h"
#include "effect/palette_match.h"
#include "effect/shade.h"
#include "effect/spread.h"
#include "image/footprint.h"
#include "require.h"
#include "support/digest.h"
#include "support/random.h"

enum { CASES = 40, WIDEST = 200, STRIDE = 512 };

/* One row's inputs, and the digest of all that has been drawn from them. */
typedef struct trial {
    _Alignas(64) float planes[RFX_CRT_PLANES * STRIDE]; /* from 0 to 1 */
    rfx_pixel pixels[STRIDE], out[STRIDE];
    generator random;
    unsigned long long digest;
    rfx_cpu cpu;
    int count;
} trial;

static float random_share(trial *t)
{
    return (float)random_real(&t->random, 0, 1);
}

static void keep(trial *t, const void *words)
{
    t->digest = digest_of(t->digest, words, (size_t)t->count * sizeof(uint32_t));
}

static void try_shade(trial *t)
{
    const rfx_shade_kernels *kernels = rfx_shade_kernels_for(t->cpu);
    kernels->vignette(t->out, t->pixels, t->count,
                      &(rfx_vignette_row){-0.7f, 0.007f, 0.4f, random_share(t), 3, 5});
    keep(t, t->out);
    rfx_kernels_for(t->cpu)->taps->tint(t->out, t->pixels, t->count, random_word(&t->random));
    keep(t, t->out);
    uint32_t noise[2 * RFX_NOISE_STRIDE];
    for (int i = 0; i < RFX_NOISE_STRIDE; i++)
        noise[i] = (uint16_t)random_int(&t->random, -RFX_FULL_NOISE, RFX_FULL_NOISE) * 0x10001u;
    kernels->grain(t->out, t->pixels, t->count, noise, 16, -RFX_FULL_GRAIN / 2);
    keep(t, t->out);
}

static void try_spread(trial *t)
{
    static const rfx_spread_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_spread_kernels)};
    const rfx_spread_kernels *kernels = builds[t->cpu];
    const rfx_planar_row light = {t->planes, STRIDE};
    kernels->bright_pass(light, t->pixels + 1, random_share(t), t->count);
    kernels->screen(t->out, t->pixels, light, 1.5f, t->count);
    keep(t, t->out);
    float shadow[STRIDE] = {0};
    kernels->add_alpha(shadow, t->pixels + 9, (const float[]){0.3f, 0.7f}, t->count);
    kernels->over_shadow(t->out, t->pixels, shadow, random_word(&t->random), t->count);
    keep(t, t->out);
    uint8_t alphas[STRIDE] = {0}, dilated[STRIDE] = {0};
    kernels->to_alphas(alphas, t->pixels, t->count);
    kernels->raise(dilated, alphas, alphas + 5, 40, t->count);
    kernels->over_outline(t->out, t->pixels, dilated, random_word(&t->random), t->count);
    keep(t, t->out);
}

static void try_grade(trial *t)
{
    static rfx_grade_kernel *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_grade_row)};
    const rfx_lut lut = {{7, {0}, {1, 1, 1}, (float(*)[4])t->planes, 7},
                         {5, {0}, {1, 1, 1}, (float(*)[4])t->planes, 125}};
    const rfx_grade grade = {{{1.2f, -0.1f, 0, 9}, {0.3f, 0.6f, 0.1f, 0}, {0, -0.4f, 1.5f, -20}},
                             t->count % 2 ? &lut : NULL};
    builds[t->cpu](&grade, t->out, t->pixels, t->count);
    keep(t, t->out);
}

static void try_palette(trial *t)
{
    static const rfx_match_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_match_kernels)};
    rfx_palette colors = {.count = random_int(&t->random, 2, 20)};
    RFX_EACH (color, colors.colors, (size_t)colors.count)
        *color = random_word(&t->random) | RFX_BLACK;
    rfx_match_palette palette = {0};
    builds[t->cpu]->init_palette(&palette, &colors);
    rfx_matcher matcher = {&palette, .slots = rfx_alloc(RFX_MATCH_SLOTS, sizeof(uint32_t), &error)};
    require(matcher.slots);
    if (t->count % 2) {
        require((matcher.cell_states = rfx_alloc(RFX_DITHER_CELLS, 1, &error)) &&
                (matcher.patterns = rfx_alloc(RFX_DITHER_CELLS, RFX_DITHER_THRESHOLDS, &error)));
        builds[t->cpu]->init_cells(&matcher);
    }
    builds[t->cpu]->match_row(&matcher, t->out, t->pixels, 3, 5, t->count);
    keep(t, t->out);
    free(matcher.slots);
    free(matcher.cell_states);
    free(matcher.patterns);
}

static void try_mosaic(trial *t)
{
    static const rfx_mosaic_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_mosaic_kernels)};
    uint32_t sums[4 * STRIDE] = {0};
    int borders[STRIDE] = {0};
    rfx_mosaic mosaic = {.means = t->out,
                         .sums = sums,
                         .columns = t->planes,
                         .stride = STRIDE,
                         .area.right = t->count,
                         .borders = borders,
                         .bottom = 3};
    const int side = random_int(&t->random, 1, 20);
    for (int x = 0; x < t->count; x += side)
        borders[++mosaic.block_count] = RFX_MIN(x + side, t->count);
    const bool is_packed = t->count % 2;
    for (int x = 0; is_packed && x < STRIDE; x++)
        t->pixels[x] |= RFX_BLACK;
    for (int y = 0; y < mosaic.bottom; y++) {
        mosaic.drawn = t->pixels + 7 * y;
        builds[t->cpu]->add_row(&mosaic, is_packed);
    }
    builds[t->cpu]->finish_band(&mosaic, is_packed);
    keep(t, t->out);
}

static void try_crt(trial *t)
{
    static const rfx_crt_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_crt_kernels)};
    const rfx_crt_kernels *kernels = builds[t->cpu];
    float lines[2 * RFX_CRT_PLANES * STRIDE] = {0};
    kernels->spread(lines, t->planes + RFX_CRT_GLOW_REACH, 1, t->planes, t->count);
    keep(t, lines);
    for (size_t slot = 0; slot < 2; slot++)
        kernels->sweep(
            lines + slot * RFX_CRT_PLANES * STRIDE, STRIDE, t->count,
            &(rfx_crt_sweep){t->planes + 1, STRIDE, WIDEST, 4, -1, random_share(t), 0.6f});
    const rfx_crt_raster raster = {
        .lines = lines,
        .mask = t->planes,
        .stride = STRIDE,
        .slot_mask = 1,
        .last_line = 39,
        .width = t->count,
        .is_opaque = t->count % 2,
        .left = -100,
        .half_width = 100,
        .half_height = 80,
        .bow_across = 0.05f,
        .bow_down = 0.06f,
        .middle_line = 19.5f,
        .lines_to_a_pixel = 0.25f,
        .blend = 1.5f,
        .beams_to_a_line = 1,
        .depth = 0.9f,
        .overtone = 0.1f,
        .corner = 9,
        .softness = 2,
        .direct = 0.9f,
    };
    kernels->shade(t->out, &raster, 80 * random_share(t));
    keep(t, t->out);
}

static unsigned long long digest_at(rfx_cpu cpu, void (*try_kernels)(trial *), int number)
{
    static trial t;
    t = (trial){.random = {(uint64_t)number}, .digest = EMPTY_DIGEST, .cpu = cpu};
    t.count = random_int(&t.random, 1, WIDEST);
    random_pixels(&t.random, t.pixels, STRIDE);
    RFX_EACH (value, t.planes, RFX_COUNT(t.planes))
        *value = random_share(&t);
    try_kernels(&t);
    return t.digest;
}

int main(void)
{
    static const struct {
        const char *name;
        void (*try_kernels)(trial *);
    } groups[] = {{"shade", try_shade},     {"spread", try_spread}, {"grade", try_grade},
                  {"palette", try_palette}, {"mosaic", try_mosaic}, {"crt", try_crt}};
    bool passed = true;
    for (size_t i = 0; i < RFX_COUNT(groups); i++) {
        for (int number = 0; number < CASES; number++) {
            if (digest_at(RFX_CPU_C, groups[i].try_kernels, number) !=
                digest_at(rfx_cpu_best(), groups[i].try_kernels, number)) {
                printf("%s differs in case %d\n", groups[i].name, number);
                passed = false;
            }
        }
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
