#include "paint/transition.h"

#include "scene/shading/lattice.h"

#include <stdlib.h>

enum { OUTGOING, INCOMING };

/* How many of the dissolve's shreds span the frame's height, and how far they drift meanwhile. */
#define SHREDS 9.0
#define DRIFT_RADIANS 1.2
#define USUAL_GLOW 0xffc0ecffu

/* How many of a wave's crests pass a row meanwhile, and the share of its time that it cross-fades.
 */
#define WAVE_LAPS 1.5
#define WAVE_FADE 0.4

void rfx_transition_painter_free(rfx_transition_painter *painter)
{
    free(painter->rows[OUTGOING]);
    free(painter->rows[INCOMING]);
    free(painter->scratch);
    free(painter->shares);
}

static bool passes_through_color(const rfx_transition *asked)
{
    return asked->kind == RFX_FADE && asked->color.given;
}

static uint32_t to_share(double value)
{
    return (uint32_t)lround(255 * fmin(fmax(value, 0), 1));
}

/* The incoming side's, for the kinds that have one for the whole frame. */
static uint32_t even_share(const rfx_transition *asked, double progress)
{
    if (asked->kind == RFX_WAVE)
        return to_share((progress - 0.5) / WAVE_FADE + 0.5);
    return to_share(passes_through_color(asked) ? 2 * progress - (progress >= 0.5) : progress);
}

bool rfx_transition_shows(const rfx_transition *asked, double progress, bool incoming)
{
    if (asked->kind == RFX_WAVE)
        return even_share(asked, progress) != (incoming ? 0 : 255);
    return !passes_through_color(asked) || incoming == (progress >= 0.5);
}

static uint32_t wipe_share(const rfx_transition_painter *painter, int index, int count)
{
    const rfx_transition *asked = painter->asked;
    const bool backward = asked->direction == RFX_LEFTWARD || asked->direction == RFX_UPWARD;
    const double along = ((backward ? count - 1 - index : index) + 0.5) / count;
    const double passed = painter->progress * (1 + asked->softness) - along;
    return to_share(asked->softness > 0 ? passed / asked->softness : passed > 0);
}

static bool wipes_across(const rfx_transition *asked)
{
    return asked->direction == RFX_LEFTWARD || asked->direction == RFX_RIGHTWARD;
}

bool rfx_prepare_transition(rfx_transition_painter *painter, rfx_error *error)
{
    const rfx_transition *asked = painter->asked;
    const int width = painter->studio->frame->canvas.width;
    uint32_t **const rows[] = {&painter->rows[OUTGOING], &painter->rows[INCOMING],
                               &painter->scratch, &painter->shares};
    for (size_t i = 0; i < RFX_COUNT(rows); i++)
        if (!*rows[i] && !(*rows[i] = rfx_alloc_words((size_t)width, error)))
            return false;

    rfx_pixel color = painter->studio->film->matte;
    rfx_kernels_c.over(&color, &asked->color.color, 1);
    for (int side = OUTGOING; side <= INCOMING; side++)
        if (!painter->shots[side])
            rfx_fill(painter->rows[side], width, color);
    rfx_fill(painter->shares, width, even_share(asked, painter->progress));
    for (int x = 0; asked->kind == RFX_WIPE && wipes_across(asked) && x < width; x++)
        painter->shares[x] = wipe_share(painter, x, width);
    if (asked->kind == RFX_DISSOLVE)
        rfx_lattice_init();
    return true;
}

/* By whole pixels, as a scanline register would. */
// NOLINTNEXTLINE(readability-non-const-parameter): a picture is made of it
static void sway(const rfx_transition_painter *painter, int y, rfx_pixel *row, rfx_pixel *out)
{
    const rfx_size canvas = painter->studio->frame->canvas;
    const double swell = rfx_sin(painter->progress / 2), v = (y + 0.5) / canvas.height;
    const double shift = painter->asked->depth * swell * swell *
                         rfx_sin(painter->asked->waves * v - WAVE_LAPS * painter->progress);
    rfx_sampler sampler = {
        .kernels = painter->studio->film->kernels,
        .picture = &(rfx_picture){.pixels = row, .width = canvas.width, .height = 1},
        .filter = RFX_FILTER_NEAREST,
        .edges = {RFX_EDGE_MIRROR, RFX_EDGE_CLAMP},
    };
    rfx_sample(&sampler, &(rfx_span){.u = shift + 0.5 / canvas.width, .du = 1.0 / canvas.width},
               out, canvas.width);
}

/* Fills in the shares, and the glow into the scratch row. The noise mostly lies near its middle, so
 * the level that survives lingers there. */
static void dissolve(const rfx_transition_painter *painter, int y)
{
    static rfx_dissolver *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_dissolve)};
    const rfx_size canvas = painter->studio->frame->canvas;
    const double from_middle = 1 - 2 * painter->progress;
    const double level = 0.685 + 0.585 * from_middle * (0.6 + 0.4 * from_middle * from_middle);
    const rfx_color_option color = painter->asked->color;
    builds[painter->studio->film->cpu](&(rfx_dissolve_row){
        .gone = painter->shares,
        .glow = painter->scratch,
        .count = canvas.width,
        .y = (float)((y + 0.5) * SHREDS / canvas.height),
        .step = (float)(SHREDS / canvas.height),
        .remoteness = (float)(0.5 / level),
        .phase = (float)(DRIFT_RADIANS * painter->progress),
        .color = color.given ? color.color : USUAL_GLOW,
    });
}

void rfx_paint_transition_row(rfx_transition_painter *painter, int y, rfx_pixel *out)
{
    const rfx_transition_kind kind = painter->asked->kind;
    const rfx_kernels *kernels = painter->studio->film->kernels;
    const rfx_size canvas = painter->studio->frame->canvas;
    for (int side = OUTGOING; side <= INCOMING; side++)
        if (painter->shots[side])
            rfx_paint_shot_row(painter->shots[side], y, painter->rows[side]);
    if (kind == RFX_WIPE && !wipes_across(painter->asked))
        rfx_fill(painter->shares, canvas.width, wipe_share(painter, y, canvas.height));
    if (kind == RFX_DISSOLVE)
        dissolve(painter, y);

    kernels->mix(kind == RFX_WAVE ? painter->scratch : out, painter->rows[OUTGOING],
                 painter->rows[INCOMING], painter->shares, canvas.width);
    if (kind == RFX_WAVE)
        sway(painter, y, painter->scratch, out);
    if (kind == RFX_DISSOLVE)
        kernels->over(out, painter->scratch, canvas.width);
}
