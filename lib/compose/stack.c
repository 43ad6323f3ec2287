/* Layers over a background. It is drawn a row at a time, so each row is blended while in cache. */
#include "compose/compose.h"
#include "graph/worker.h"

#include <stdlib.h>

typedef struct stack_node {
    rfx_node node;
    rfx_rational start; /* the film's time at which its clock reads 0 */
    rfx_value background;
    double background_lead;
} stack_node;

typedef struct layer_state {
    rfx_renderer *renderer; /* NULL until it first shows */
    rfx_coverage coverage;
    rfx_pixel *row; /* where it is drawn to be blended */
    bool in_row;
} layer_state;

typedef struct stack_renderer {
    rfx_renderer base;
    layer_state *layers;
    layer_state *lone; /* the only one to show, if it needs no blending and goes straight out */
    rfx_pixel background;
    rfx_pixel *blended;
    const rfx_pixel *last_out;
} stack_renderer;

#define EACH_LAYER(layer, renderer) \
    RFX_EACH (layer, (renderer)->layers, (renderer)->base.node->child_count)

static bool open_stack(rfx_renderer *base, rfx_error *error)
{
    stack_renderer *stack = (stack_renderer *)base;
    const size_t width = (size_t)base->node->size.width;
    bool opened =
        (stack->layers = rfx_alloc(base->node->child_count, sizeof *stack->layers, error)) &&
        (stack->blended = rfx_pixels_alloc(width, error));
    EACH_LAYER (layer, stack)
        opened = opened && (layer->row = rfx_pixels_alloc(width, error));
    return opened;
}

static void close_stack(rfx_renderer *base)
{
    stack_renderer *stack = (stack_renderer *)base;
    EACH_LAYER (layer, stack) {
        rfx_renderer_close(&layer->renderer);
        free(layer->row);
    }
    free(stack->layers);
    free(stack->blended);
}

static bool is_plain(const rfx_coverage *coverage)
{
    return coverage->opacity == 255 && coverage->blend == RFX_BLEND_NORMAL;
}

/* Front to back, so that what is hidden need not be drawn. */
static void find_coverage(stack_renderer *stack, rfx_rational time)
{
    const rfx_node *node = stack->base.node;
    size_t showing = 0;
    bool hidden = false;
    for (size_t i = node->child_count; i-- > 0;) {
        layer_state *layer = &stack->layers[i];
        rfx_coverage *coverage = &layer->coverage;
        *coverage = node->children[i]->ops->cover(node->children[i], time);
        if (!coverage->present)
            rfx_renderer_close(&layer->renderer);
        if (hidden)
            coverage->opacity = 0;
        if (coverage->opacity == 0)
            continue;
        showing++;
        stack->lone = layer;
        hidden = is_plain(coverage) && coverage->opaque && coverage->fills_frame;
    }
    if (showing != 1 || !is_plain(&stack->lone->coverage) ||
        !(stack->base.worker->form == RFX_FORM_INDEXED || stack->lone->coverage.hard_edged ||
          stack->background == RFX_TRANSPARENT))
        stack->lone = NULL;
}

static rfx_pixel background_at(const stack_node *node, double seconds)
{
    return rfx_color_from_components(
        rfx_value_at(&node->background, seconds + node->background_lead).values);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    stack_renderer *stack = (stack_renderer *)base;
    const stack_node *node = (const stack_node *)base->node;
    const rfx_clip *clip = base->worker->clip;
    if (node->start.num)
        time = rfx_rational_limit(rfx_rational_sub(time, node->start));
    stack->last_out = NULL;
    stack->background = clip->matte;
    rfx_kernels_c.over(&stack->background,
                       &(rfx_pixel){background_at(node, rfx_rational_to_double(time))}, 1);
    if (base->worker->form == RFX_FORM_INDEXED)
        stack->background = clip->indexed->background;
    find_coverage(stack, time);

    rfx_view frame = *view;
    frame.blank = stack->lone ? stack->background : RFX_TRANSPARENT;
    EACH_LAYER (layer, stack) {
        layer->in_row = false;
        if (layer->coverage.opacity &&
            !rfx_renderer_seek(&layer->renderer, node->node.children[layer - stack->layers],
                               base->worker, time, &frame, error))
            return false;
    }
    return true;
}

/* Whether any layer's row differs from its last. */
static bool draw_layers(stack_renderer *stack, int y)
{
    bool changed = false;
    EACH_LAYER (layer, stack) {
        const bool touches = layer->coverage.opacity && y >= layer->renderer->bounds.top &&
                             y < layer->renderer->bounds.bottom;
        const rfx_sampler_result sampled =
            touches ? rfx_renderer_row(layer->renderer, y, layer->row) : RFX_SPAN_MISSED;
        changed |= sampled == RFX_SPAN_DRAWN || layer->in_row != (sampled != RFX_SPAN_MISSED);
        layer->in_row = sampled != RFX_SPAN_MISSED;
    }
    return changed;
}

static void blend_layers(const stack_renderer *stack, rfx_pixel *out)
{
    const rfx_kernels *kernels = stack->base.worker->clip->kernels;
    const int width = stack->base.node->size.width;
    bool bare = true;
    EACH_LAYER (layer, stack) {
        if (!layer->in_row)
            continue;
        const rfx_coverage *coverage = &layer->coverage;
        const int left = layer->renderer->bounds.left, count = layer->renderer->bounds.right - left;
        const rfx_pixel *above = layer->row + left;
        if (bare && count == width && is_plain(coverage) && coverage->opaque) {
            memcpy(out, above, (size_t)width * sizeof *out);
            bare = false;
            continue;
        }
        rfx_pixels_fill(out, bare ? width : 0, stack->background);
        bare = false;
        if (!is_plain(coverage)) {
            kernels->blend(stack->blended, out + left, above, count, coverage->blend,
                           coverage->opacity);
            above = stack->blended;
        }
        kernels->over(out + left, above, count);
    }
    rfx_pixels_fill(out, bare ? width : 0, stack->background);
}

static rfx_sampler_result row(rfx_renderer *base, int y, rfx_pixel *out)
{
    stack_renderer *stack = (stack_renderer *)base;
    const int width = base->node->size.width;
    if (stack->lone)
        rfx_renderer_whole_row(stack->lone->renderer, y, out, width, stack->background);
    else if (draw_layers(stack, y) || !stack->last_out)
        blend_layers(stack, out);
    else if (out != stack->last_out)
        memcpy(out, stack->last_out, (size_t)width * sizeof *out);
    stack->last_out = out;
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(stack_renderer), open_stack, close_stack, seek, .row = row};

static bool plan_layers(stack_node *stack, const rfx_spec *spec, rfx_inherited below,
                        rfx_error *error)
{
    rfx_node *node = &stack->node;
    const rfx_node **layers;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers
    if (!RFX_NEW(&below.graph->arena, layers, spec->child_count, error))
        return false;
    node->children = layers;
    below.clock_start = rfx_rational_int(0);
    RFX_EACH (child, spec->children, spec->child_count) {
        const rfx_node *layer = layers[node->child_count++] = rfx_node_create(child, below, error);
        if (!layer)
            return false;
        node->traits.opaque |= layer->traits.opaque;
        node->traits.has_alpha |= child == spec->children && layer->traits.has_alpha;
        node->bytes += layer->bytes;
        below.has_backdrop |= spec->kind == &rfx_stack_kind;
    }
    if (node->child_count == 1 && layers[0]->traits.copies_texels) {
        node->traits.copies_texels = true;
        node->source = layers[0]->source;
        node->background = background_at(stack, 0);
        node->shows_background = !layers[0]->traits.opaque;
    }
    return true;
}

static const rfx_node *innermost(const rfx_node *node)
{
    while (node->child)
        node = node->child;
    return node;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    stack_node *stack = rfx_node_alloc(in, &OPS, sizeof *stack, child, error);
    if (!stack)
        return NULL;
    stack->start = in->clock_start;
    stack->background = in->shot->background;
    stack->background_lead = in->shot->background_lead;
    stack->node.size = in->graph->frame.canvas;
    stack->node.traits = (rfx_node_traits){.fits_frame = true};
    if (!plan_layers(stack, spec, *in, error))
        return NULL;
    /* What shows through a shot or a film must not be given a background twice. */
    if (spec->kind == &rfx_backdrop_kind && !innermost(stack->node.children[0])->traits.opaque)
        stack->background = (rfx_value){0};
    stack->node.traits.opaque |= rfx_value_is_opaque(&stack->background);
    return &stack->node;
}

const rfx_node_kind rfx_stack_kind = {
    .info.name = "stack", .create = create, .plans_children = true};
const rfx_node_kind rfx_backdrop_kind = {
    .info.name = "backdrop", .create = create, .plans_children = true};
