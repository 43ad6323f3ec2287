/* Film grain. One texture of noise is made, and each patch of each frame reads it at a random
 * place. */
#include "base/hash.h"
#include "base/maths.h"
#include "effect/pixel_filter.h"
#include "effect/shade.h"
#include "graph/worker.h"

#include <math.h>
#include <stdlib.h>

enum { TEXTURE_SIDE = RFX_NOISE_SIDE, TEXELS = TEXTURE_SIDE * TEXTURE_SIDE };
enum { TEXTURE_WORDS = (TEXTURE_SIDE + 1) * RFX_NOISE_STRIDE, CACHE_LINE_WORDS = 16 };
enum { PATCH_WIDTH = TEXTURE_SIDE, PATCH_HEIGHT = 64, PATTERNS_A_SECOND = 30 };

/* The grains' sigma, as a share of the frame's shorter side. */
#define GRAIN_SIZE (1.0 / 1600)

typedef struct values {
    double strength;
} values;

static const rfx_param PARAMS[] = {
    RFX_NUMBER_PARAM(strength, 0.35, 0, 1, NULL, "How much the grain shows"),
    {0},
};

typedef struct grain_renderer {
    rfx_filter_renderer filter;
    uint32_t *texture;
    int pattern;
    int strength; /* up to RFX_FULL_GRAIN */
} grain_renderer;

/* Blurs down the columns, which wrap, keeps the variance, and transposes the result. */
static void soften(float *to, const float *from, double sigma)
{
    const int reach = (int)(3 * sigma);
    float sums[TEXTURE_SIDE], weights[TEXTURE_SIDE] = {0}, power = 0;
    for (int i = -reach; i <= reach; i++) {
        weights[reach + i] = (float)Sleef_cinz_expd1_u10purec(-i * i / (2 * sigma * sigma));
        power += weights[reach + i] * weights[reach + i];
    }
    const float gain = 1 / sqrtf(power);
    for (int y = 0; y < TEXTURE_SIDE; y++) {
        memset(sums, 0, sizeof sums);
        for (int i = 0; i <= 2 * reach; i++)
            for (int x = 0; x < TEXTURE_SIDE; x++)
                sums[x] += weights[i] * from[(y + i) % TEXTURE_SIDE * TEXTURE_SIDE + x];
        for (int x = 0; x < TEXTURE_SIDE; x++)
            to[x * TEXTURE_SIDE + y] = gain * sums[x];
    }
}

/* The noise is nearly Gaussian, with a deviation of a third, and is cut off at 1. */
static bool make_texture(grain_renderer *renderer, double sigma, rfx_error *error)
{
    uint32_t *texture = renderer->texture = rfx_pixels_alloc(TEXTURE_WORDS, error);
    float *noise = texture ? rfx_alloc((size_t)2 * TEXELS, sizeof *noise, error) : NULL;
    if (!noise)
        return false;
    /* Three numbers that are uniform from -1 to 1 have a sum whose variance is 1. */
    for (int i = 0; i < TEXELS; i++) {
        const uint64_t bits = rfx_hash_number(0, (uint64_t)i);
        noise[i] = (float)((int16_t)bits + (int16_t)(bits >> 16) + (int16_t)(bits >> 32)) *
                   RFX_FULL_NOISE / (3 * INT16_MAX);
    }
    soften(noise + TEXELS, noise, sigma);
    soften(noise, noise + TEXELS, sigma);
    for (int i = 0; i < TEXTURE_SIDE * RFX_NOISE_STRIDE; i++) {
        const int y = i / RFX_NOISE_STRIDE, x = i % RFX_NOISE_STRIDE % TEXTURE_SIDE;
        const int value = (int)noise[y * TEXTURE_SIDE + x];
        texture[i] = (uint16_t)RFX_CLAMP(value, -RFX_FULL_NOISE, RFX_FULL_NOISE) * 0x10001u;
    }
    free(noise);
    return true;
}

static void close_grain(rfx_renderer *base)
{
    free(((grain_renderer *)base)->texture);
    rfx_filter_close(base);
}

/* A whole number of patterns fills the clip's loop. */
static int pattern_at(rfx_rational time, rfx_rational loop)
{
    const rfx_int128 count =
        rfx_rational_round(rfx_rational_mul(loop, rfx_rational_int(PATTERNS_A_SECOND)));
    const rfx_rational place = rfx_rational_mul(
        rfx_rational_mod_int(rfx_rational_div(time, loop), 1), rfx_rational_int(count));
    return (int)(place.num / place.den % PATTERNS_A_SECOND);
}

static int shorter_side(rfx_size size)
{
    return RFX_MIN(size.width, size.height);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    grain_renderer *renderer = (grain_renderer *)base;
    /* A view's canvas is smaller than the frame's under a CRT, and larger if it has a margin. */
    const int side =
        RFX_MIN(shorter_side(view->canvas), shorter_side(base->worker->clip->graph->frame.canvas));
    if (!rfx_filter_seek(base, time, view, error) ||
        (!renderer->texture && !make_texture(renderer, GRAIN_SIZE * side, error)))
        return false;
    values now;
    rfx_spec_values_at(base->node->spec, time, &now);
    renderer->pattern = pattern_at(time, base->worker->clip->timing.noise_loop);
    renderer->strength = (int)lround(now.strength * RFX_FULL_GRAIN);
    renderer->filter.is_idle = renderer->strength == 0;
    renderer->filter.varies_by_row = true;
    return true;
}

static void apply(const rfx_filter_renderer *filter, rfx_pixel *out, const rfx_pixel *below, int x,
                  int y, int count)
{
    const grain_renderer *renderer = (const grain_renderer *)filter;
    const rfx_shade_kernels *kernels = rfx_shade_kernels_for(filter->base.worker->clip->graph->cpu);
    for (int done = 0, length; done < count; done += length) {
        const int patch = (x + done) / PATCH_WIDTH, within = (x + done) % PATCH_WIDTH;
        const uint64_t bits = rfx_hash_number(0, (uint64_t)renderer->pattern << 32 |
                                                     (uint64_t)(y / PATCH_HEIGHT << 16 | patch));
        const int left = (uint8_t)bits * CACHE_LINE_WORDS,
                  line = ((uint16_t)(bits >> 16) + y) % TEXTURE_SIDE;
        length = RFX_MIN(PATCH_WIDTH - within, count - done);
        kernels->grain(out + done, below + done, length,
                       &renderer->texture[line * RFX_NOISE_STRIDE], left + within,
                       bits >> 63 ? renderer->strength : -renderer->strength);
    }
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    values now;
    rfx_spec_values_at(base->spec, time, &now);
    const int pattern = now.strength > 0 ? pattern_at(time, worker->clip->timing.noise_loop) : 0;
    RFX_SUMMARY_ADD(summary, pattern);
    summary->movements |= now.strength > 0 ? RFX_MOVES_NOISE : 0;
    rfx_node_summarize_child(base, worker, time, summary);
}

static const rfx_pixel_filter FILTER = {{sizeof(grain_renderer), .close = close_grain, .seek = seek,
                                         .row = rfx_filter_row, .summarize = summarize},
                                        apply};

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_node *node =
        rfx_filter_node_create(spec, &FILTER, sizeof(rfx_filter_node), child, in, error);
    rfx_motion *motion = node ? rfx_node_add_motion(node, 0, in, error) : NULL;
    if (!motion)
        return NULL;
    motion->has_noise = true;
    node->traits.is_still = node->traits.is_pixel_art = false;
    node->bytes += TEXTURE_WORDS * sizeof(uint32_t);
    return node;
}

const rfx_node_kind rfx_grain_effect = {
    .info =
        {.name = "grain",
         .summary = "Add film grain",
         .description =
             "Adds grain that is strongest in the middle tones, and leaves black and "
             "white alone. It repeats when the rest of the clip does, or every second on a still.",
         .edge = "clamp",
         .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
