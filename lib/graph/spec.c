#include "graph/spec.h"

#include "graph/layer.h"

bool rfx_spec_init(rfx_spec *spec, const rfx_node_kind *kind, size_t child_count, rfx_arena *arena,
                   rfx_error *error)
{
    *spec = (rfx_spec){.kind = kind, .child_count = child_count};
    return (spec->values = rfx_arena_alloc(arena, 1, RFX_MAX(kind->values_size, 1), error)) &&
           (!child_count || RFX_NEW(arena, spec->children, child_count, error));
}

bool rfx_spec_wrap(rfx_spec *spec, const rfx_node_kind *kind, rfx_arena *arena, rfx_error *error)
{
    rfx_spec wrapper;
    if (!rfx_spec_init(&wrapper, kind, 1, arena, error))
        return false;
    *wrapper.children = *spec;
    *spec = wrapper;
    return true;
}

void rfx_spec_values_at(const rfx_spec *spec, rfx_rational time, void *values)
{
    memcpy(values, spec->values, spec->kind->values_size);
    rfx_settings_store_at(&spec->settings, values, rfx_rational_to_double(time));
}

static rfx_node *finish_screen_effect(const rfx_spec *spec, rfx_node *node, const rfx_inherited *in,
                                      rfx_error *error)
{
    return (node = rfx_node_cache_rows(node, in, error)) &&
                   rfx_node_add_motion(node, rfx_settings_end(&spec->settings), in, error)
               ? node
               : NULL;
}

static bool add_formulas(const rfx_spec *spec, const rfx_inherited *in, rfx_error *error)
{
    const char *place = spec->place || !in->layer ? spec->place : in->layer->spec->place;
    return rfx_graph_add_formulas(in->graph, &spec->settings, spec->shown, place, error) &&
           rfx_graph_add_formulas(in->graph, &spec->other_settings, spec->shown, place, error);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tree

bool rfx_spec_store_values(rfx_spec *spec, rfx_error *error)
{
    const rfx_node_kind *kind = spec->kind;
    bool going = true;
    RFX_EACH (child, spec->children, spec->child_count)
        going = going && rfx_spec_store_values(child, error);
    return (going &&
            (!kind->info.params || rfx_params_init(kind->info.params, spec->values, error)) &&
            (!kind->mapping_params || rfx_params_init(kind->mapping_params, spec->values, error)) &&
            rfx_settings_store(&spec->settings, spec->values, error) &&
            (!kind->check || kind->check(spec->values, error))) ||
           rfx_error_prefix(error, spec->place);
}

void rfx_spec_free_values(rfx_spec *spec)
{
    RFX_EACH (child, spec->children, spec->child_count)
        rfx_spec_free_values(child);
    if (spec->values && spec->kind->info.params)
        rfx_params_free(spec->kind->info.params, spec->values);
}

bool rfx_spec_walk(const rfx_spec *spec, bool (*visit)(void *context, const rfx_spec *spec),
                   void *context)
{
    bool going = visit(context, spec);
    RFX_EACH (child, spec->children, spec->child_count)
        going = going && rfx_spec_walk(child, visit, context);
    return going;
}

static rfx_node *create(const rfx_spec *spec, rfx_inherited in, bool only_source, rfx_error *error)
{
    const rfx_node_kind *kind = spec->kind;
    const bool needs_child = spec->child_count > 0 && !kind->plans_children;
    rfx_node *node = NULL;
    const bool going = rfx_monitor_check(in.graph->monitor, error) &&
                       (!kind->inherit || kind->inherit(spec, &in, error)) &&
                       (!needs_child || (node = create(spec->children, in, only_source, error)));
    if (going && !(needs_child && only_source))
        node = kind->create(spec, node, &in, error);
    if (node && !node->spec)
        node->spec = spec;
    if (node && !only_source && kind->is_screen_effect)
        node = finish_screen_effect(spec, node, &in, error);
    if (node && !only_source && !add_formulas(spec, &in, error))
        node = NULL;
    if (node && !needs_child && in.layer)
        node = rfx_node_crop(node, &in, error);
    if (!node)
        rfx_error_prefix(error, spec->place);
    return node;
}

// NOLINTEND(misc-no-recursion)

rfx_node *rfx_node_create(const rfx_spec *spec, rfx_inherited in, rfx_error *error)
{
    return create(spec, in, false, error);
}

const rfx_node *rfx_node_create_source(const rfx_spec *spec, rfx_inherited in, rfx_error *error)
{
    rfx_report unused = {0};
    in.report = &unused;
    const rfx_node *node = create(spec, in, true, error);
    rfx_report_free(&unused);
    return node;
}

void *rfx_node_alloc(const rfx_inherited *in, const rfx_node_ops *ops, size_t size,
                     const rfx_node *child, rfx_error *error)
{
    rfx_node *node = rfx_arena_alloc(&in->graph->arena, 1, size, error);
    if (node && child) {
        *node = (rfx_node){
            .children = &node->child,
            .child_count = 1,
            .child = child,
            .size = child->size,
            .traits = child->traits,
            .bytes = child->bytes,
        };
        rfx_node_share_texels(node, child);
        node->traits.is_vector = false;
    }
    if (node)
        node->ops = ops;
    return node;
}

rfx_motion *rfx_node_add_motion(rfx_node *node, double last_key_time, const rfx_inherited *in,
                                rfx_error *error)
{
    rfx_motion *motion;
    if (RFX_NEW(&in->graph->arena, motion, 1, error))
        motion->last_key_time = last_key_time;
    node->motion = motion;
    return motion;
}
