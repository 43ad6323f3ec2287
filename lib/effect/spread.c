#include "effect/spread.h"

#include "effect/scanline.h"
#include "graph/worker.h"

#include <limits.h>
#include <stdlib.h>

/* A layer that spans the frame is drawn past it by no more than the frame's height over this. */
enum { SPANNING_MARGIN_DIVISOR = 8 };

typedef struct spread_node {
    rfx_node node;
    rfx_node_ops ops;
    const rfx_spread *effect;
    rfx_tiling tile;
    rfx_edges edges; /* along an axis on which the layer spans the canvas */
    bool is_crisp;   /* its child's texels are enlarged as squares */
    bool is_hidden;  /* behind an opaque child, at all times */
    int margin;
    int ring_rows;
} spread_node;

static rfx_rect grown(rfx_rect rect, int across, int down)
{
    return (rfx_rect){rect.left - across, rect.top - down, rect.right + across, rect.bottom + down};
}

static rfx_rect moved(rfx_rect rect, int by)
{
    return (rfx_rect){rect.left + by, rect.top + by, rect.right + by, rect.bottom + by};
}

static rfx_spread_scale scale_in(const spread_node *node, const rfx_frame_geometry *frame,
                                 const rfx_view *view)
{
    return (rfx_spread_scale){node->node.spec, frame, view->scale,
                              node->is_crisp ? view->box.height / node->node.size.height : 0};
}

/* The axes along which the layer covers all that shows of the canvas. */
static rfx_tiling spanned_axes(const rfx_view *view)
{
    const rfx_rect shown = grown(rfx_rect_of_canvas(view->canvas), -view->margin, -view->margin),
                   drawn = view->scissor;
    return (drawn.left <= shown.left && drawn.right >= shown.right ? RFX_TILE_ACROSS : 0) |
           (drawn.top <= shown.top && drawn.bottom >= shown.bottom ? RFX_TILE_DOWN : 0);
}

static rfx_view with_margin(const spread_node *node, rfx_view view, rfx_tiling spanned)
{
    const int margin = node->margin,
              least = RFX_MIN(margin, view.canvas.height / SPANNING_MARGIN_DIVISOR);
    const rfx_rect limit =
        grown(moved(rfx_rect_of_canvas(view.canvas), margin),
              spanned & RFX_TILE_ACROSS ? least : margin, spanned & RFX_TILE_DOWN ? least : margin);
    view.canvas = (rfx_size){view.canvas.width + 2 * margin, view.canvas.height + 2 * margin};
    view.margin += margin;
    view.box.left += margin;
    view.box.top += margin;
    view.scissor = margin ? rfx_box_pixels(view.box, node->tile, limit) : view.scissor;
    view.blank = RFX_TRANSPARENT;
    return view;
}

/* A picture spreads past its own rectangle, into transparency. But along an axis on which it spans
 * the canvas it goes on as its `edge` says, so that a full frame stays opaque. */
static void find_source(rfx_spread_renderer *renderer, rfx_rect scissor, rfx_tiling spanned)
{
    const rfx_edges edges = ((const spread_node *)renderer->base.node)->edges;
    rfx_rect *source = &renderer->source;
    *source = renderer->base.child->bounds;
    renderer->edges = (rfx_edges){spanned & RFX_TILE_ACROSS ? edges.across : RFX_EDGE_TRANSPARENT,
                                  spanned & RFX_TILE_DOWN ? edges.down : RFX_EDGE_TRANSPARENT};
    if (renderer->edges.across != RFX_EDGE_TRANSPARENT) {
        source->left = scissor.left;
        source->right = scissor.right;
    }
    if (renderer->edges.down != RFX_EDGE_TRANSPARENT) {
        source->top = scissor.top;
        source->bottom = scissor.bottom;
    }
}

/* How far past the source to read, before clamping gives the same. A blur that reaches over more
 * than two repeats is nearly flat. */
static int padding_for(const rfx_spread_renderer *renderer, rfx_edge edge)
{
    const rfx_rect source = renderer->source;
    const int side = RFX_MAX(source.right - source.left, source.bottom - source.top);
    if (((const spread_node *)renderer->base.node)->effect->lies_behind)
        return renderer->reach + 1;
    return rfx_edge_repeats(edge) ? RFX_MIN(renderer->reach, 2 * side)
                                  : edge == RFX_EDGE_TRANSPARENT;
}

static void find_window(rfx_spread_renderer *renderer)
{
    const rfx_rect area = renderer->area,
                   read = rfx_rect_intersect(grown(renderer->source,
                                                   padding_for(renderer, renderer->edges.across),
                                                   padding_for(renderer, renderer->edges.down)),
                                             grown(area, renderer->reach, renderer->reach));
    renderer->window =
        (rfx_rect){RFX_MIN(area.left, read.left), RFX_MIN(area.top, read.top),
                   RFX_MAX(area.right, read.right), RFX_MAX(area.bottom, read.bottom)};
}

/* It starts as zeros, since kernels look at whole vectors, which reach past what is drawn. */
static bool alloc_ring(rfx_spread_renderer *renderer, rfx_size canvas, rfx_error *error)
{
    const int rows = RFX_MIN(((const spread_node *)renderer->base.node)->ring_rows, canvas.height);
    rfx_picture *ring = &renderer->ring;
    *ring = (rfx_picture){.width = canvas.width, .height = rows};
    return (ring->pixels = rfx_words_alloc_zeroed(rfx_picture_area(ring), error)) &&
           (renderer->held = rfx_alloc((size_t)rows, sizeof *renderer->held, error));
}

static bool make_room(rfx_spread_renderer *renderer, rfx_size canvas, rfx_error *error)
{
    const size_t width =
        (size_t)(renderer->area.right - renderer->area.left + 2 * renderer->reach) + 1;
    if (width > renderer->extended_capacity) {
        free(renderer->extended);
        renderer->extended = rfx_words_alloc_zeroed(renderer->extended_capacity = width, error);
    }
    if (!renderer->extended || (!renderer->held && !alloc_ring(renderer, canvas, error)))
        return false;
    RFX_EACH (held, renderer->held, (size_t)renderer->ring.height)
        held->y = INT_MIN;
    return true;
}

static bool open_spread(rfx_renderer *base, rfx_error *error)
{
    static const rfx_spread_kernels *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_spread_kernels)};
    rfx_spread_renderer *renderer = (rfx_spread_renderer *)base;
    renderer->kernels = builds[base->worker->clip->graph->cpu];
    renderer->values = rfx_alloc(1, base->node->spec->kind->values_size, error);
    return renderer->values != NULL;
}

static void close_spread(rfx_renderer *base)
{
    rfx_spread_renderer *renderer = (rfx_spread_renderer *)base;
    const rfx_spread *effect = ((const spread_node *)base->node)->effect;
    if (effect->close)
        effect->close(renderer);
    rfx_gaussian_free(&renderer->gaussian);
    rfx_picture_free(&renderer->ring);
    free(renderer->held);
    free(renderer->extended);
    free(renderer->values);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    rfx_spread_renderer *renderer = (rfx_spread_renderer *)base;
    const spread_node *node = (const spread_node *)base->node;
    const rfx_spread_scale scale = scale_in(node, &base->worker->clip->graph->frame, view);
    const rfx_tiling spanned = spanned_axes(view) | node->tile;
    const rfx_view wide = with_margin(node, *view, spanned);
    if (!rfx_renderer_seek_child(base, time, &wide, error))
        return false;
    rfx_spec_values_at(base->node->spec, time, renderer->values);
    find_source(renderer, wide.scissor, spanned);
    const int reach = renderer->reach = node->is_hidden || rfx_rect_is_empty(renderer->source)
                                            ? 0
                                            : node->effect->reach(renderer->values, scale);
    renderer->is_idle = reach == 0;
    renderer->area = rfx_rect_intersect(
        grown(renderer->source, renderer->edges.across == RFX_EDGE_TRANSPARENT ? reach : 0,
              renderer->edges.down == RFX_EDGE_TRANSPARENT ? reach : 0),
        moved(rfx_rect_of_canvas(view->canvas), node->margin));
    base->bounds = moved(renderer->area, -node->margin);
    find_window(renderer);
    return rfx_rect_is_empty(base->bounds) ||
           (make_room(renderer, wide.canvas, error) &&
            (renderer->is_idle || node->effect->start(renderer, scale, error)));
}

/* The row is valid from the source's left to its right. It is NULL if it is blank. */
static const rfx_pixel *source_row(rfx_spread_renderer *renderer, int y)
{
    const int place = y % renderer->ring.height;
    const rfx_rect source = renderer->source;
    rfx_renderer *child = renderer->base.child;
    rfx_pixel *pixels = rfx_picture_row(&renderer->ring, place);
    rfx_held_row *held = &renderer->held[place];
    if (held->y != y) {
        const rfx_rect drawn = child->bounds;
        *held = (rfx_held_row){y, rfx_renderer_row(child, y, pixels) == RFX_SPAN_MISSED};
        rfx_pixels_fill(pixels + source.left, drawn.left - source.left, RFX_TRANSPARENT);
        rfx_pixels_fill(pixels + drawn.right, source.right - drawn.right, RFX_TRANSPARENT);
    }
    return held->is_blank ? NULL : pixels;
}

/* Fills in pixels that all lie beyond one end of the row. */
static void extend(rfx_pixel *out, const rfx_pixel *row, int width, rfx_edge edge, int x, int count)
{
    if (!rfx_edge_repeats(edge))
        rfx_pixels_fill(out, count,
                        edge == RFX_EDGE_CLAMP ? row[x < 0 ? 0 : width - 1] : RFX_TRANSPARENT);
    else
        for (int i = 0; i < count; i++)
            out[i] = row[rfx_texel_at(x + i, width, edge)];
}

const rfx_pixel *rfx_spread_read(rfx_spread_renderer *renderer, int x, int y, int count)
{
    const rfx_rect source = renderer->source;
    const int width = source.right - source.left,
              line = rfx_texel_at(y - source.top, source.bottom - source.top, renderer->edges.down);
    rfx_pixel *out = renderer->extended;
    const rfx_pixel *row = line < 0 ? NULL : source_row(renderer, source.top + line);
    if (!row) {
        rfx_pixels_fill(out, count, RFX_TRANSPARENT);
        return out;
    }
    row += source.left;
    x -= source.left;
    const int start = RFX_CLAMP(-x, 0, count), end = RFX_CLAMP(width - x, start, count);
    if (end - start == count)
        return row + x;
    extend(out, row, width, renderer->edges.across, x, start);
    if (start < end)
        memcpy(out + start, row + x + start, (size_t)(end - start) * sizeof *out);
    extend(out + end, row, width, renderer->edges.across, x + end, count - end);
    return out;
}

bool rfx_spread_start_blur(rfx_spread_renderer *renderer, double sigma, int planes,
                           void (*read)(void *renderer, int y, rfx_planar_row out),
                           rfx_error *error)
{
    const rfx_rect window = renderer->window;
    const rfx_gaussian_params params = {
        .width = window.right - window.left,
        .height = window.bottom - window.top,
        .planes = planes,
        .sigma = sigma,
        .cpu = renderer->base.worker->clip->graph->cpu,
        .read = read,
        .context = renderer,
    };
    return rfx_gaussian_start(&renderer->gaussian, &params, error);
}

rfx_planar_row rfx_spread_blurred_row(rfx_spread_renderer *renderer, int y)
{
    rfx_planar_row row = rfx_gaussian_row(&renderer->gaussian, y - renderer->window.top);
    row.values += renderer->area.left - renderer->window.left;
    return row;
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    rfx_spread_renderer *renderer = (rfx_spread_renderer *)base;
    const spread_node *node = (const spread_node *)base->node;
    const rfx_rect bounds = base->bounds;
    const int count = bounds.right - bounds.left;
    if (y < bounds.top || y >= bounds.bottom || count == 0)
        return RFX_SPAN_MISSED;
    if (renderer->is_idle)
        memcpy(out + bounds.left,
               rfx_spread_read(renderer, renderer->area.left, y + node->margin, count),
               (size_t)count * sizeof *out);
    else
        node->effect->row(renderer, y + node->margin, out + bounds.left);
    return RFX_SPAN_DRAWN;
}

/* A value's keys are its extremes. */
static bool find_largest_reach(const rfx_spec *spec, rfx_spread_scale scale, int *reach,
                               rfx_error *error)
{
    const rfx_spread *effect = spec->kind->data;
    void *values = rfx_alloc(1, spec->kind->values_size, error);
    if (!values)
        return false;
    *reach = effect->reach(spec->values, scale);
    RFX_EACH_SETTING (setting, &spec->settings) {
        RFX_EACH (key, setting->value.keys, setting->value.count) {
            memcpy(values, spec->values, spec->kind->values_size);
            rfx_param_store_components(setting->param, key->values, values);
            *reach = RFX_MAX(*reach, effect->reach(values, scale));
        }
    }
    free(values);
    return true;
}

/* What a later effect scrolls round or tiles must meet itself without a seam. */
static rfx_edges choose_edges(const rfx_spec *spec, const rfx_inherited *in)
{
    const rfx_edges edges = rfx_effect_edges(spec, in);
    const rfx_tiling wraps = spec->other_settings.count ? 0 : in->wrapped_axes;
    return (rfx_edges){wraps & RFX_TILE_ACROSS ? RFX_EDGE_WRAP : edges.across,
                       wraps & RFX_TILE_DOWN ? RFX_EDGE_WRAP : edges.down};
}

static void set_traits(spread_node *node, const rfx_inherited *in, rfx_tiling spanned, int reach)
{
    rfx_node_traits *traits = &node->node.traits;
    const bool fills = rfx_layer_fills_frame(in, &node->node),
               fades =
                   node->effect->replaces_picture && (node->edges.across == RFX_EDGE_TRANSPARENT ||
                                                      node->edges.down == RFX_EDGE_TRANSPARENT);
    traits->overflows |= !fills;
    traits->hard_edged = traits->opaque &= fills && !fades;
    traits->is_pixel_art &= node->effect->lies_behind;
    traits->copies_texels = false;
    traits->spread.width += spanned & RFX_TILE_ACROSS ? 0 : reach;
    traits->spread.height += spanned & RFX_TILE_DOWN ? 0 : reach;
    node->is_hidden = traits->opaque && node->effect->lies_behind;
    node->margin = fills && !node->tile ? 0 : RFX_MIN(reach, in->graph->frame.canvas.height);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool is_all_pixel_art(const rfx_node *node)
{
    bool is_art = node->child_count || node->traits.is_pixel_art;
    for (size_t i = 0; is_art && i < node->child_count; i++)
        is_art = is_all_pixel_art(node->children[i]);
    return is_art;
}

/* A shot or a group does not say that it is pixel art, but its layers may all be. */
static bool has_square_texels(const rfx_node *child, const rfx_inherited *in)
{
    return rfx_layer_filter(in, child) == RFX_FILTER_NEAREST ||
           (in->layer->options->filter == RFX_FILTER_AUTO && child->traits.fits_frame &&
            is_all_pixel_art(child));
}

rfx_node *rfx_spread_create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                            rfx_error *error)
{
    const rfx_spread *effect = spec->kind->data;
    const rfx_frame_geometry *frame = &in->graph->frame;
    const bool is_crisp = has_square_texels(child, in);
    spread_node *node = (child = rfx_node_as_rows(child, in, error))
                            ? rfx_node_alloc(in, NULL, sizeof *node, child, error)
                            : NULL;
    if (!node)
        return NULL;
    node->ops =
        (rfx_node_ops){effect->renderer_size, open_spread, close_spread,
                       .seek = seek,          .row = row,  .summarize = rfx_node_summarize_child};
    node->node.ops = &node->ops;
    node->node.spec = spec;
    node->effect = effect;
    node->is_crisp = is_crisp;
    node->tile = in->scanline_depth == 0 ? in->layer->options->tile : 0;
    node->edges = choose_edges(spec, in);

    rfx_view largest = rfx_layer_place(in->layer->options, child, frame);
    largest.scale = frame->magnification / frame->pixel;
    int reach;
    if (!find_largest_reach(spec, scale_in(node, frame, &largest), &reach, error))
        return NULL;
    set_traits(node, in, spanned_axes(&largest), reach);
    /* The pyramid reads further ahead than its blur shows. */
    node->ring_rows = effect->replaces_picture ? 1 : 3 * reach + 2 * RFX_GAUSSIAN_BATCH;
    const int width = frame->canvas.width + 2 * node->margin,
              rows = RFX_MIN(node->ring_rows, frame->canvas.height + 2 * node->margin);
    node->node.bytes +=
        rfx_gaussian_bytes(width) + (size_t)width * (size_t)rows * sizeof(rfx_pixel);
    return &node->node;
}
