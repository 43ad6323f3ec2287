/* The transitions that mix two shots pixel by pixel: fade, wipe, wave and dissolve. */
#include "base/maths.h"
#include "compose/dissolve.h"
#include "compose/transition_renderer.h"
#include "scene/shading/lattice.h"

#include <math.h>

/* How many of the dissolve's shreds span the frame's height, and how far they drift meanwhile. */
#define SHREDS 9.0
#define DRIFT_RADIANS 1.2
#define USUAL_GLOW 0xffc0ecffu

/* How many of a wave's crests pass a row meanwhile, and the share of its time that it cross-fades.
 */
#define WAVE_LAPS 1.5
#define WAVE_FADE 0.4

static uint32_t to_share(double value)
{
    return (uint32_t)lround(255 * fmin(fmax(value, 0), 1));
}

/* For the styles that have one share for the whole frame. */
static uint32_t even_share(const rfx_transition_options *options, double progress)
{
    if (options->kind == RFX_WAVE)
        return to_share((progress - 0.5) / WAVE_FADE + 0.5);
    return to_share(options->kind == RFX_FADE && options->color.given
                        ? 2 * progress - (progress >= 0.5)
                        : progress);
}

static uint32_t wipe_share(const rfx_transition_renderer *renderer, int index, int count)
{
    const rfx_transition_options *options = renderer->options;
    const bool backward = rfx_direction_is_backward(options->direction);
    const double along = ((backward ? count - 1 - index : index) + 0.5) / count;
    const double passed = renderer->progress * (1 + options->softness) - along;
    return to_share(options->softness > 0 ? passed / options->softness : passed > 0);
}

static void prepare(rfx_transition_renderer *renderer)
{
    const rfx_transition_options *options = renderer->options;
    const int width = renderer->size.width;
    const uint32_t share = even_share(options, renderer->progress);
    if (options->kind == RFX_DISSOLVE)
        rfx_lattice_init();
    if (options->kind == RFX_WAVE) {
        renderer->shows[RFX_OUTGOING] = share < 255;
        renderer->shows[RFX_INCOMING] = share > 0;
    }
    rfx_pixels_fill(renderer->shares, width, share);
    if (options->kind == RFX_WIPE && rfx_direction_is_across(options->direction))
        for (int x = 0; x < width; x++)
            renderer->shares[x] = wipe_share(renderer, x, width);
}

/* Shifts the scratch row by whole pixels, as a scanline register would. */
static void sway(const rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_size size = renderer->size;
    const double swell = rfx_sin(renderer->progress / 2), v = (y + 0.5) / size.height;
    const double shift = renderer->options->depth * swell * swell *
                         rfx_sin(renderer->options->waves * v - WAVE_LAPS * renderer->progress);
    const rfx_sampler_params params = {
        .kernels = renderer->base.worker->clip->kernels,
        .picture = &(rfx_picture){.pixels = renderer->scratch, .width = size.width, .height = 1},
        .filter = RFX_FILTER_NEAREST,
        .edges = {RFX_EDGE_MIRROR, RFX_EDGE_CLAMP},
    };
    rfx_sampler sampler;
    rfx_sampler_init(&sampler, &params, NULL);
    rfx_sampler_draw(&sampler, &(rfx_span){.u = shift + 0.5 / size.width, .du = 1.0 / size.width},
                     out, size.width);
}

/* Fills in the shares, and the glow into the scratch row. Most of the noise lies near its mean, so
 * the threshold slows down there. */
static void dissolve(const rfx_transition_renderer *renderer, int y)
{
    static rfx_dissolver *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_dissolve)};
    const rfx_size size = renderer->size;
    const double from_middle = 1 - 2 * renderer->progress;
    const double level = 0.685 + 0.585 * from_middle * (0.6 + 0.4 * from_middle * from_middle);
    const rfx_color_option color = renderer->options->color;
    builds[renderer->base.worker->clip->graph->cpu](&(rfx_dissolve_row){
        .gone = renderer->shares,
        .glow = renderer->scratch,
        .count = size.width,
        .y = (float)((y + 0.5) * SHREDS / size.height),
        .step = (float)(SHREDS / size.height),
        .remoteness = (float)(0.5 / level),
        .phase = (float)(DRIFT_RADIANS * renderer->progress),
        .color = color.given ? color.color : USUAL_GLOW,
    });
}

static void row(rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_transition_style style = renderer->options->kind;
    const rfx_kernels *kernels = renderer->base.worker->clip->kernels;
    const rfx_size size = renderer->size;
    if (style == RFX_WIPE && !rfx_direction_is_across(renderer->options->direction))
        rfx_pixels_fill(renderer->shares, size.width, wipe_share(renderer, y, size.height));
    if (style == RFX_DISSOLVE)
        dissolve(renderer, y);

    kernels->mix(style == RFX_WAVE ? renderer->scratch : out,
                 rfx_transition_side_row(renderer, RFX_OUTGOING, y),
                 rfx_transition_side_row(renderer, RFX_INCOMING, y), renderer->shares, size.width);
    if (style == RFX_WAVE)
        sway(renderer, y, out);
    if (style == RFX_DISSOLVE)
        kernels->over(out, renderer->scratch, size.width);
}

const rfx_transition_drawer rfx_mix_drawer = {prepare, row};
