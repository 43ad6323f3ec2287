/* A layer: where its source and effects lie on the frame at each moment, and how they blend. */
#include "compose/compose.h"
#include "graph/playback.h"
#include "graph/rounding.h"
#include "graph/texel_grid.h"
#include "graph/worker.h"

#include <math.h>

/* A layer that appears with no end is shown this long, in a shot that has no duration. */
enum { SECONDS_TO_SEE = 1 };

typedef struct placement_node {
    rfx_node node;
    const rfx_layer *layer;
    const rfx_frame_geometry *frame;
    uint64_t key; /* of all that the layer is given */
} placement_node;

static const rfx_node *child_at(const rfx_node *node, rfx_rational time)
{
    const rfx_node *child = node->child;
    return child->successor && !rfx_rational_less(time, child->successor_time) ? child->successor
                                                                               : child;
}

static rfx_view place_at(const placement_node *node, rfx_rational time, rfx_layer_options *options)
{
    rfx_spec_values_at(node->layer->spec, time, options);
    return rfx_layer_place(options, child_at(&node->node, time), node->frame);
}

static rfx_coverage cover(const rfx_node *node, const rfx_worker *worker, rfx_rational time)
{
    const placement_node *placement = (const placement_node *)node;
    time = rfx_round_to_layer_change(placement->layer, time, worker->rounding_limit);
    rfx_layer_options options;
    const rfx_view view = place_at(placement, time, &options);
    const bool present =
        rfx_layer_shows(&options, time) && !rfx_layer_is_played_out(placement->layer, time);
    const rfx_node_traits *traits = &child_at(node, time)->traits;
    const bool shows =
        present && view.scale > 0 && (traits->overflows || !rfx_rect_is_empty(view.scissor));
    return (rfx_coverage){
        .present = present,
        .opacity = shows ? (int)lround(options.opacity * 255) : 0,
        .blend = options.blend,
        .fills_frame = rfx_rect_fills(view.scissor, view.canvas),
        .opaque = traits->opaque,
        .hard_edged = traits->hard_edged,
    };
}

static bool seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *frame, rfx_error *error)
{
    const placement_node *node = (const placement_node *)renderer->node;
    time = rfx_round_to_layer_change(node->layer, time, renderer->worker->rounding_limit);
    rfx_layer_options options;
    rfx_view view = place_at(node, time, &options);
    view = rfx_layer_nest(view, options.tile, frame);
    if (!rfx_renderer_seek(&renderer->child, child_at(&node->node, time), renderer->worker, time,
                           &view, error))
        return rfx_error_prefix(error, node->layer->spec->place);
    renderer->bounds = renderer->child->bounds;
    return true;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const placement_node *node = (const placement_node *)base;
    time = rfx_round_to_layer_change(node->layer, time, worker->rounding_limit);
    RFX_SUMMARY_ADD(summary, node->key);
    summary->layers = rfx_hash_number(summary->layers, (uintptr_t)node);
    summary->cost += RFX_LAYER_COST;
    rfx_layer_options options;
    const rfx_box box = place_at(node, time, &options).box;
    summary->layer_width = box.width;
    summary->layer_height = box.height;
    rfx_node_summarize_values(base, time, summary);
    rfx_node_summarize(child_at(base, time), worker, time, summary);
}

static const rfx_node_ops OPS = {
    .seek = seek, .row = rfx_renderer_child_row, .cover = cover, .summarize = summarize};

static bool check(const void *values, rfx_error *error)
{
    const rfx_layer_options *options = values;
    return rfx_param_check_order(options->from, options->to,
                                 "the layer never shows, as `from` must come before `to`", error);
}

static bool inherit(const rfx_spec *spec, rfx_inherited *in, rfx_error *error)
{
    const rfx_layer_options *options = spec->values;
    if (!RFX_NEW(&in->graph->arena, in->layer, 1, error))
        return false;
    *in->layer = (rfx_layer){
        .spec = spec,
        .options = options,
        .shot = in->shot,
        .clock_offset = rfx_rational_limit(rfx_rational_sub(rfx_rational_or_zero(options->skip),
                                                            rfx_rational_or_zero(options->from))),
        .name = "this picture",
    };
    in->source_settings = (rfx_settings){0};
    in->scanline_depth = 0;
    in->enlargement = 1;
    in->wrapped_axes = 0;
    return true;
}

static bool hash_settings(const rfx_settings *settings, const rfx_graph *graph, uint64_t *key,
                          rfx_error *error)
{
    RFX_EACH_SETTING (setting, settings) {
        if (setting->text && rfx_param_names_file(setting->param, setting->text)) {
            if (!graph->hash_file(graph, setting->text, key, error))
                return false;
        } else if (setting->param->type != RFX_TYPE_GAIN) {
            *key = rfx_hash_number(*key, rfx_setting_hash(setting));
        }
    }
    return true;
}

/* The layers of a group, a shot or a film have keys of their own. */
static bool hash_layer(const rfx_inherited *in, uint64_t *key, rfx_error *error)
{
    const rfx_layer_options *options = in->layer->options;
    const int given[] = {options->scaled_like.width, options->scaled_like.height, options->anchor,
                         in->has_something_behind};
    *key = rfx_hash_bytes(0, given, sizeof given);
    for (const rfx_spec *spec = in->layer->spec; spec && !spec->kind->plans_children;
         spec = spec->children) {
        *key = rfx_hash_text(*key, spec->kind->info.name);
        if (!hash_settings(&spec->settings, in->graph, key, error) ||
            !hash_settings(&spec->other_settings, in->graph, key, error))
            return false;
    }
    return true;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    const rfx_layer_options *options = spec->values;
    if (options->needs_scene && !in->layer->features[RFX_FEATURE_SCENE]) {
        rfx_layer_refuse_scene_option(in->layer, options->needs_scene, error);
        return NULL;
    }
    placement_node *placement = (child = rfx_transform_create(child, in, error))
                                    ? rfx_node_alloc(in, &OPS, sizeof *placement, child, error)
                                    : NULL;
    const double entrance = rfx_rational_double_or(options->from, 0);
    const double end =
        rfx_rational_double_or(options->to, entrance > 0 ? entrance + SECONDS_TO_SEE : 0);
    if (!placement || !hash_layer(in, &placement->key, error) ||
        !rfx_node_add_motion(&placement->node, fmax(rfx_settings_end(&spec->settings), end), in,
                             error) ||
        !(RFX_APPEND(in->report->layers, in->layer) || rfx_out_of_memory(error)))
        return NULL;
    rfx_layer_report_texel(in, child);
    placement->layer = in->layer;
    placement->frame = &in->graph->frame;
    /* From here up, a node's rectangle is the whole canvas. */
    rfx_node_traits *traits = &placement->node.traits;
    traits->spread = (rfx_size){0};
    traits->opaque &= options->opacity == 1 && !rfx_rational_is_set(options->from) &&
                      !rfx_rational_is_set(options->to) && rfx_layer_fills_frame(in, child);
    const rfx_value opacity =
        rfx_settings_value(&spec->settings, rfx_param_find(rfx_layer_params, "opacity"));
    traits->copies_texels &= options->opacity == 1 && rfx_value_is_constant(&opacity) &&
                             options->blend == RFX_BLEND_NORMAL;
    return &placement->node;
}

const rfx_node_kind rfx_placement_kind = {
    .info = {.name = "layer", .params = rfx_layer_params},
    .values_size = sizeof(rfx_layer_options),
    .create = create,
    .check = check,
    .inherit = inherit,
};
