/* Shots, one after another. */
#include "compose/compose.h"
#include "graph/worker.h"

#include <math.h>

#define AT(field) .offset = offsetof(rfx_shot_options, field)

const rfx_param rfx_shot_params[] = {
    {RFX_TIME_PARAM("duration"), .min = 0.001, .automatic = "one loop, in a film of one shot",
     .help = "How long the shot lasts, its transitions included", AT(duration)},
    {.name = "background",
     .type = RFX_TYPE_COLOR,
     .automatic = "the film's",
     .help = "What lies behind this shot's layers",
     AT(background)},
    {0},
};

typedef struct sequence_node {
    rfx_node node;
    rfx_rational *starts;
} sequence_node;

/* The last to have started. */
static const rfx_node *shot_at(const sequence_node *sequence, rfx_rational time)
{
    size_t index = 0;
    for (size_t past = sequence->node.child_count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(rfx_rational_less(time, sequence->starts[middle]) ? &past : &index) = middle;
    }
    return sequence->node.children[index];
}

static bool seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    const rfx_node *shot = shot_at((const sequence_node *)renderer->node, time);
    return rfx_transition_seek(&renderer->child, shot, renderer->worker, time, view, error);
}

static const rfx_node_ops OPS = {.seek = seek, .row = rfx_renderer_child_row};

/* `next` is NULL for the last shot. */
static bool enter_shot(const rfx_spec *spec, const rfx_spec *next, bool has_transitions,
                       rfx_inherited *in, rfx_error *error)
{
    const rfx_shot_options *options = spec->values;
    const bool has_own = options->background.given;
    const rfx_shot shot = {
        .start = options->start,
        .duration = options->duration,
        .fade_in = has_transitions ? rfx_shot_overlap(spec) : rfx_rational_int(0),
        .fade_out = next ? rfx_shot_overlap(next) : (rfx_rational){0},
        .background = has_own ? rfx_settings_value(&spec->settings,
                                                   rfx_param_find(rfx_shot_params, "background"))
                              : in->shot->background,
        .background_offset = has_own ? 0 : rfx_rational_to_double(options->start),
    };
    in->clock_start = options->start;
    in->has_something_behind |= has_own;
    return (in->shot = rfx_arena_copy(&in->graph->arena, &shot, sizeof shot, error));
}

/* What the first shot's transition comes in from. */
static const rfx_node *create_background(const rfx_inherited *film, rfx_error *error)
{
    static const rfx_spec empty = {.kind = &rfx_stack_kind};
    return rfx_node_create(&empty, *film, error);
}

static void add_shot(sequence_node *sequence, const rfx_node **shots, const rfx_node *shot,
                     rfx_rational start)
{
    rfx_node *node = &sequence->node;
    sequence->starts[node->child_count] = start;
    shots[node->child_count++] = shot;
    node->traits.opaque &= shot->traits.opaque;
    node->traits.has_alpha |= shot->traits.has_alpha;
    node->bytes = RFX_MAX(node->bytes, shot->bytes);
}

static bool plan_shots(sequence_node *sequence, const rfx_spec *first, size_t count,
                       bool has_transitions, rfx_motion *motion, const rfx_inherited *film,
                       rfx_error *error)
{
    rfx_arena *arena = &film->graph->arena;
    const rfx_node **shots, *previous = create_background(film, error);
    rfx_rational *cuts;
    if (!previous || !RFX_NEW(arena, shots, count, error) ||
        !RFX_NEW(arena, sequence->starts, count, error) || !RFX_NEW(arena, cuts, count, error))
        return false;
    sequence->node.children = shots;
    motion->cuts = cuts;
    RFX_EACH (spec, first, count) {
        rfx_inherited in = *film;
        rfx_node *shot;
        if (!enter_shot(spec, spec + 1 < first + count ? spec + 1 : NULL, has_transitions, &in,
                        error) ||
            !(shot = rfx_node_create(spec->children, in, error)))
            return false;
        const rfx_node *shown =
            in.shot->fade_in.num ? rfx_transition_create(rfx_shot_transition(spec)->values,
                                                         previous, spec == first, shot, &in, error)
                                 : shot;
        if (!shown)
            return false;
        add_shot(sequence, shots, shown, in.shot->start);
        if (count > 1 && shown == shot)
            cuts[motion->cut_count++] = in.shot->start;
        motion->last_key_time =
            fmax(motion->last_key_time,
                 fmax(rfx_settings_end(&spec->settings), rfx_rational_to_double(in.shot->fade_in)));
        if (count > 1)
            rfx_graph_release_assets(film->graph);
        previous = shot;
    }
    return true;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    const rfx_sequence_options *options = spec->values;
    const int only = options->only_shot;
    const rfx_spec *first = &spec->children[only ? only - 1 : 0];
    const rfx_shot_options *first_options = first->values;
    const size_t count = only ? 1 : spec->child_count;
    sequence_node *sequence = rfx_node_alloc(in, &OPS, sizeof *sequence, child, error);
    rfx_motion *motion =
        sequence ? rfx_node_add_motion(&sequence->node,
                                       fmax(rfx_value_end(&in->shot->background) -
                                                rfx_rational_to_double(first_options->start),
                                            0),
                                       in, error)
                 : NULL;
    if (!motion)
        return NULL;
    motion->has_several_shots = count > 1;
    motion->running_time = only ? first_options->duration : options->running_time;
    rfx_node *node = &sequence->node;
    node->size = in->graph->frame.canvas;
    node->traits = (rfx_node_traits){.opaque = true, .fits_frame = true};
    if (!plan_shots(sequence, first, count, !only, motion, in, error))
        return NULL;
    if (count == 1)
        rfx_node_share_texels(node, node->children[0]);
    return node;
}

const rfx_node_kind rfx_sequence_kind = {.info.name = "sequence",
                                         .values_size = sizeof(rfx_sequence_options),
                                         .create = create,
                                         .plans_children = true};

const rfx_node_kind rfx_shot_kind = {.info = {.name = "shot", .params = rfx_shot_params},
                                     .values_size = sizeof(rfx_shot_options)};
