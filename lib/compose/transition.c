/* Two shots that overlap. */
#include "base/maths.h"
#include "compose/compose.h"
#include "compose/dissolve.h"
#include "graph/worker.h"
#include "scene/shading/lattice.h"

#include <math.h>
#include <stdlib.h>

enum { OUTGOING, INCOMING, SIDES };

/* How many of the dissolve's shreds span the frame's height, and how far they drift meanwhile. */
#define SHREDS 9.0
#define DRIFT_RADIANS 1.2
#define USUAL_GLOW 0xffc0ecffu

/* How many of a wave's crests pass a row meanwhile, and the share of its time that it cross-fades.
 */
#define WAVE_LAPS 1.5
#define WAVE_FADE 0.4

/* Its child is the incoming shot. */
typedef struct transition_node {
    rfx_node node;
    const rfx_transition_options *options;
    const rfx_node *outgoing;
    rfx_rational start;
    bool is_first;
} transition_node;

typedef struct transition_renderer {
    rfx_renderer base;
    const rfx_transition_options *options;
    rfx_renderer *outgoing;
    double progress; /* from 0 to 1, and beyond once the transition is over */
    bool shows[SIDES];
    rfx_pixel *rows[SIDES], *scratch;
    uint32_t *shares; /* the incoming side's, up to 255 */
} transition_renderer;

static bool open_transition(rfx_renderer *base, rfx_error *error)
{
    transition_renderer *renderer = (transition_renderer *)base;
    const size_t width = (size_t)base->node->size.width;
    renderer->options = ((const transition_node *)base->node)->options;
    if (renderer->options->kind == RFX_DISSOLVE)
        rfx_lattice_init();
    return (renderer->rows[OUTGOING] = rfx_pixels_alloc(width, error)) &&
           (renderer->rows[INCOMING] = rfx_pixels_alloc(width, error)) &&
           (renderer->scratch = rfx_pixels_alloc(width, error)) &&
           (renderer->shares = rfx_pixels_alloc(width, error));
}

static void close_transition(rfx_renderer *base)
{
    transition_renderer *renderer = (transition_renderer *)base;
    rfx_renderer_close(&renderer->outgoing);
    free(renderer->rows[OUTGOING]);
    free(renderer->rows[INCOMING]);
    free(renderer->scratch);
    free(renderer->shares);
}

static bool passes_through_color(const rfx_transition_options *options)
{
    return options->kind == RFX_FADE && options->color.given;
}

static uint32_t to_share(double value)
{
    return (uint32_t)lround(255 * fmin(fmax(value, 0), 1));
}

/* For the styles that have one share for the whole frame. */
static uint32_t even_share(const rfx_transition_options *options, double progress)
{
    if (options->kind == RFX_WAVE)
        return to_share((progress - 0.5) / WAVE_FADE + 0.5);
    return to_share(passes_through_color(options) ? 2 * progress - (progress >= 0.5) : progress);
}

static bool side_shows(const rfx_transition_options *options, double progress, bool incoming)
{
    if (options->kind == RFX_WAVE)
        return even_share(options, progress) != (incoming ? 0 : 255);
    return !passes_through_color(options) || incoming == (progress >= 0.5);
}

static uint32_t wipe_share(const transition_renderer *renderer, int index, int count)
{
    const rfx_transition_options *options = renderer->options;
    const bool backward = options->direction == RFX_LEFTWARD || options->direction == RFX_UPWARD;
    const double along = ((backward ? count - 1 - index : index) + 0.5) / count;
    const double passed = renderer->progress * (1 + options->softness) - along;
    return to_share(options->softness > 0 ? passed / options->softness : passed > 0);
}

static bool wipes_across(const rfx_transition_options *options)
{
    return options->direction == RFX_LEFTWARD || options->direction == RFX_RIGHTWARD;
}

static void prepare_rows(transition_renderer *renderer)
{
    const rfx_transition_options *options = renderer->options;
    const int width = renderer->base.node->size.width;
    rfx_pixel color = renderer->base.worker->clip->matte;
    rfx_kernels_c.over(&color, &options->color.color, 1);
    for (int side = 0; side < SIDES; side++) {
        renderer->shows[side] = side_shows(options, renderer->progress, side);
        if (!renderer->shows[side])
            rfx_pixels_fill(renderer->rows[side], width, color);
    }
    rfx_pixels_fill(renderer->shares, width, even_share(options, renderer->progress));
    for (int x = 0; options->kind == RFX_WIPE && wipes_across(options) && x < width; x++)
        renderer->shares[x] = wipe_share(renderer, x, width);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    transition_renderer *renderer = (transition_renderer *)base;
    const transition_node *node = (const transition_node *)base->node;
    const rfx_rational elapsed =
        node->start.num ? rfx_rational_limit(rfx_rational_sub(time, node->start)) : time;
    if (!rfx_rational_less(elapsed, node->options->duration)) {
        renderer->progress = INFINITY;
        rfx_renderer_close(&renderer->outgoing);
        return rfx_renderer_seek_child(base, time, view, error);
    }
    renderer->progress = rfx_rational_to_double(rfx_rational_div(elapsed, node->options->duration));
    /* With nothing to fade out, the first shot starts from the colour. */
    if (node->is_first && passes_through_color(node->options))
        renderer->progress = (1 + renderer->progress) / 2;
    prepare_rows(renderer);
    return (!renderer->shows[OUTGOING] || rfx_renderer_seek(&renderer->outgoing, node->outgoing,
                                                            base->worker, time, view, error)) &&
           (!renderer->shows[INCOMING] || rfx_renderer_seek_child(base, time, view, error));
}

/* Shifts the scratch row by whole pixels, as a scanline register would. */
static void sway(const transition_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_size canvas = renderer->base.node->size;
    const double swell = rfx_sin(renderer->progress / 2), v = (y + 0.5) / canvas.height;
    const double shift = renderer->options->depth * swell * swell *
                         rfx_sin(renderer->options->waves * v - WAVE_LAPS * renderer->progress);
    const rfx_sampler_params params = {
        .kernels = renderer->base.worker->clip->kernels,
        .picture = &(rfx_picture){.pixels = renderer->scratch, .width = canvas.width, .height = 1},
        .filter = RFX_FILTER_NEAREST,
        .edges = {RFX_EDGE_MIRROR, RFX_EDGE_CLAMP},
    };
    rfx_sampler sampler;
    rfx_sampler_init(&sampler, &params, NULL);
    rfx_sampler_draw(&sampler,
                     &(rfx_span){.u = shift + 0.5 / canvas.width, .du = 1.0 / canvas.width}, out,
                     canvas.width);
}

/* Fills in the shares, and the glow into the scratch row. Most of the noise lies near its mean, so
 * the threshold slows down there. */
static void dissolve(const transition_renderer *renderer, int y)
{
    static rfx_dissolver *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_dissolve)};
    const rfx_size canvas = renderer->base.node->size;
    const double from_middle = 1 - 2 * renderer->progress;
    const double level = 0.685 + 0.585 * from_middle * (0.6 + 0.4 * from_middle * from_middle);
    const rfx_color_option color = renderer->options->color;
    builds[renderer->base.worker->clip->graph->cpu](&(rfx_dissolve_row){
        .gone = renderer->shares,
        .glow = renderer->scratch,
        .count = canvas.width,
        .y = (float)((y + 0.5) * SHREDS / canvas.height),
        .step = (float)(SHREDS / canvas.height),
        .remoteness = (float)(0.5 / level),
        .phase = (float)(DRIFT_RADIANS * renderer->progress),
        .color = color.given ? color.color : USUAL_GLOW,
    });
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    transition_renderer *renderer = (transition_renderer *)base;
    if (renderer->progress > 1)
        return rfx_renderer_row(base->child, y, out);
    const rfx_transition_style style = renderer->options->kind;
    const rfx_kernels *kernels = base->worker->clip->kernels;
    const rfx_size canvas = base->node->size;
    for (int side = 0; side < SIDES; side++)
        if (renderer->shows[side])
            rfx_renderer_row(side == INCOMING ? base->child : renderer->outgoing, y,
                             renderer->rows[side]);
    if (style == RFX_WIPE && !wipes_across(renderer->options))
        rfx_pixels_fill(renderer->shares, canvas.width, wipe_share(renderer, y, canvas.height));
    if (style == RFX_DISSOLVE)
        dissolve(renderer, y);

    kernels->mix(style == RFX_WAVE ? renderer->scratch : out, renderer->rows[OUTGOING],
                 renderer->rows[INCOMING], renderer->shares, canvas.width);
    if (style == RFX_WAVE)
        sway(renderer, y, out);
    if (style == RFX_DISSOLVE)
        kernels->over(out, renderer->scratch, canvas.width);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(transition_renderer), open_transition, close_transition,
                                 seek, .row = row};

bool rfx_transition_seek(rfx_renderer **renderer, const rfx_node *node, const rfx_worker *worker,
                         rfx_rational time, const rfx_view *view, rfx_error *error)
{
    if (*renderer && (*renderer)->node != node && node->ops == &OPS) {
        rfx_renderer **shot = (*renderer)->node->ops == &OPS ? &(*renderer)->child : renderer;
        rfx_renderer *outgoing = *shot;
        *shot = NULL;
        if (!rfx_renderer_open(renderer, node, worker, error)) {
            rfx_renderer_close(&outgoing);
            return false;
        }
        ((transition_renderer *)*renderer)->outgoing = outgoing;
    }
    return rfx_renderer_seek(renderer, node, worker, time, view, error);
}

rfx_node *rfx_transition_create(const rfx_transition_options *options, rfx_rational start,
                                const rfx_node *outgoing, bool is_first, rfx_node *incoming,
                                const rfx_inherited *in, rfx_error *error)
{
    transition_node *transition = rfx_node_alloc(in, &OPS, sizeof *transition, incoming, error);
    if (!transition)
        return NULL;
    transition->options = options;
    transition->outgoing = outgoing;
    transition->start = start;
    transition->is_first = is_first;
    transition->node.bytes += outgoing->bytes;
    transition->node.traits.copies_texels = false;
    transition->node.traits.opaque &=
        outgoing->traits.opaque &&
        (!options->color.given || rfx_alpha(options->color.color) == 255);
    return &transition->node;
}

const rfx_node_kind rfx_transition_kind = {
    .info = {.name = "transition", .params = rfx_transition_params},
    .values_size = sizeof(rfx_transition_options)};
