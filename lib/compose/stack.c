/* Planning a stack: layers over a background. */
#include "compose/stack.h"

#include "audio/track.h"
#include "graph/colors.h"

static bool plan_layers(rfx_stack_node *stack, const rfx_spec *spec, rfx_inherited below,
                        rfx_error *error)
{
    rfx_node *node = &stack->node;
    const rfx_node **layers;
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
        below.has_something_behind |= spec->kind != &rfx_backdrop_kind;
    }
    return true;
}

static const rfx_node *innermost(const rfx_node *node)
{
    while (node->child)
        node = node->child;
    return node;
}

/* A stack of one layer shows that layer's colours, and perhaps its own background. */
static bool plan_colors(rfx_stack_node *stack, bool is_backdrop, rfx_graph *graph, rfx_error *error)
{
    rfx_node *node = &stack->node;
    const rfx_node *layer = node->child_count == 1 ? node->children[0] : NULL;
    if (!layer || !layer->traits.copies_texels || (is_backdrop && !layer->colors) ||
        (!layer->traits.opaque && !rfx_value_is_constant(&stack->background)))
        return true;
    rfx_palette colors = {0};
    if (!layer->colors) {
        node->traits.copies_texels = true;
        node->source = layer->source;
    } else if (rfx_node_list_colors(layer, &colors) &&
               !rfx_node_set_colors(node, &colors, graph, error)) {
        return false;
    }
    node->background = rfx_stack_background_at(stack, stack->background_offset);
    node->shows_background = !layer->traits.opaque;
    return true;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_stack_node *stack = rfx_node_alloc(in, &rfx_stack_ops, sizeof *stack, child, error);
    if (!stack)
        return NULL;
    stack->start = in->clock_start;
    stack->background = in->shot->background;
    stack->background_offset = in->shot->background_offset;
    stack->background_start = rfx_rational_to_double(in->shot->start) - stack->background_offset;
    stack->node.size = in->graph->frame.canvas;
    stack->node.traits = (rfx_node_traits){.fits_frame = true};
    if (!plan_layers(stack, spec, *in, error))
        return NULL;
    /* What shows through a shot or a film must not be given a background twice. */
    if (spec->kind == &rfx_backdrop_kind && !innermost(stack->node.children[0])->traits.opaque)
        stack->background = (rfx_value){0};
    stack->node.traits.opaque |= rfx_value_is_opaque(&stack->background);
    return plan_colors(stack, spec->kind == &rfx_backdrop_kind, in->graph, error) ? &stack->node
                                                                                  : NULL;
}

/* A video in a group is heard only while the group shows. */
static void limit_sounds(const rfx_inherited *in, size_t first)
{
    const rfx_layer_options *group = in->layer->options;
    const rfx_rational from = rfx_rational_add(in->shot->start, rfx_rational_or_zero(group->from));
    const rfx_rational to =
        rfx_rational_is_set(group->to) ? rfx_rational_add(in->shot->start, group->to) : group->to;
    size_t kept = first;
    for (size_t i = first; i < in->report->sounds.count; i++) {
        rfx_audio_track track = in->report->sounds.items[i];
        rfx_track_amplify(&track, group->gain);
        if (rfx_track_trim(&track, from, to))
            in->report->sounds.items[kept++] = track;
    }
    in->layer->features[RFX_FEATURE_SOUND] = in->report->sounds.count > first;
    in->report->sounds.count = kept;
}

static rfx_node *create_group(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                              rfx_error *error)
{
    const size_t sounds = in->report->sounds.count;
    rfx_stack_node *stack = rfx_node_alloc(in, &rfx_stack_ops, sizeof *stack, child, error);
    if (!stack)
        return NULL;
    stack->is_group = true;
    stack->node.size = in->graph->frame.canvas;
    stack->node.traits.fits_frame = true;
    in->layer->name = "a group";
    in->layer->features[RFX_FEATURE_FIT] = true;
    if (!plan_layers(stack, spec, *in, error))
        return NULL;
    limit_sounds(in, sounds);
    return &stack->node;
}

const rfx_node_kind rfx_layers_source = {
    .info = {.name = "layers",
             .params =
                 (const rfx_param[]){{.name = "layers",
                                      .type = RFX_TYPE_FLAG,
                                      .help = "A group of layers, which is treated as one picture"},
                                     {0}}},
    .values_size = sizeof(bool),
    .create = create_group,
    .plans_children = true,
    .default_fit = "none",
};

const rfx_node_kind rfx_stack_kind = {
    .info.name = "stack", .create = create, .plans_children = true};
const rfx_node_kind rfx_backdrop_kind = {
    .info.name = "backdrop", .create = create, .plans_children = true};
