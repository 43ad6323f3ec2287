/* Shots, one after another. */
#include "compose/compose.h"
#include "graph/worker.h"

#include <math.h>

#define AT(field) .offset = offsetof(rfx_shot_options, field)

const rfx_param rfx_shot_params[] = {
    {.name = "name", .type = RFX_TYPE_TEXT, .help = "What --shot and --dry-run call it", AT(name)},
    {RFX_TIME_PARAM("duration"), .min = 0.001, .automatic = "one loop, in a film of one shot",
     .help = "How long the shot lasts, the transitions that overlap it included", AT(duration)},
    {.name = "background",
     .type = RFX_TYPE_COLOR,
     .automatic = "the film's",
     .help = "What lies behind this shot's layers",
     AT(background)},
    {0},
};

/* When a shot first shows. */
typedef struct shot_start {
    rfx_rational time;
    bool is_cut;
} shot_start;

typedef struct sequence_node {
    rfx_node node;
    shot_start *starts;
} sequence_node;

/* The last to have started. */
static size_t shot_at(const sequence_node *sequence, rfx_rational time)
{
    size_t index = 0;
    for (size_t past = sequence->node.child_count; index + 1 < past;) {
        const size_t middle = (index + past) / 2;
        *(rfx_rational_less(time, sequence->starts[middle].time) ? &past : &index) = middle;
    }
    return index;
}

/* If a cut is rounded to this frame, the time becomes the cut's. */
static const rfx_node *shown_at(const sequence_node *sequence, const rfx_worker *worker,
                                rfx_rational *time)
{
    const rfx_rational limit = worker->rounding_limit;
    size_t index = shot_at(sequence, *time);
    for (size_t next = index + 1; next < sequence->node.child_count && rfx_rational_is_set(limit) &&
                                  rfx_rational_less(sequence->starts[next].time, limit);
         next++)
        if (sequence->starts[next].is_cut)
            *time = sequence->starts[index = next].time;
    return sequence->node.children[index];
}

static bool seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    const rfx_node *shot = shown_at((const sequence_node *)renderer->node, renderer->worker, &time);
    return rfx_transition_seek(&renderer->child, shot, renderer->worker, time, view, error);
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const rfx_node *shot = shown_at((const sequence_node *)base, worker, &time);
    summary->shots = rfx_hash_number(summary->shots, (uintptr_t)shot);
    rfx_node_summarize(shot, worker, time, summary);
}

static const rfx_node_ops OPS = {
    .seek = seek, .row = rfx_renderer_child_row, .summarize = summarize};

/* `next` is NULL for the last shot. */
static bool enter_shot(const rfx_spec *spec, const rfx_spec *next, bool has_transitions,
                       rfx_inherited *in, rfx_error *error)
{
    const rfx_shot_options *options = spec->values;
    const bool has_own = options->background.given;
    const rfx_shot shot = {
        .start = options->start,
        .duration = next ? rfx_rational_add(options->duration, options->tail) : options->duration,
        .fade_in = has_transitions
                       ? rfx_rational_sub(rfx_shot_transition_length(spec), options->head)
                       : rfx_rational_int(0),
        .fade_out = next ? rfx_shot_transition_length(next) : (rfx_rational){0},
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
                     shot_start start)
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
    if (!previous || !RFX_NEW(arena, shots, count, error) ||
        !RFX_NEW(arena, sequence->starts, count, error))
        return false;
    sequence->node.children = shots;
    RFX_EACH (spec, first, count) {
        rfx_inherited in = *film;
        rfx_node *shot;
        if (!enter_shot(spec, spec + 1 < first + count ? spec + 1 : NULL, has_transitions, &in,
                        error) ||
            !(shot = rfx_node_create(spec->children, in, error)))
            return false;
        const rfx_shot_options *options = spec->values;
        const bool is_cut = !has_transitions || rfx_shot_transition_length(spec).num == 0;
        const rfx_rational start =
            is_cut ? options->start
                   : rfx_rational_limit(rfx_rational_sub(options->start, options->head));
        const rfx_node *shown =
            is_cut ? shot
                   : rfx_transition_create(rfx_shot_transition(spec), start, previous,
                                           spec == first, shot, &in, error);
        if (!shown)
            return false;
        add_shot(sequence, shots, shown, (shot_start){start, is_cut});
        motion->last_key_time =
            fmax(motion->last_key_time,
                 fmax(rfx_settings_end(&spec->settings), rfx_rational_to_double(in.shot->fade_in)));
        if (count > 1)
            rfx_graph_release_assets(film->graph);
        previous = shot;
    }
    return true;
}

/* A CRT over one shot has the whole film's lines, so the shots are planned, and dropped, until one
 * gives its texel. One that fails is passed over, since it need not be the one that is drawn. */
static void find_texel(const rfx_spec *sequence, const rfx_inherited *film)
{
    for (size_t i = 0; i < sequence->child_count && film->texel->height == 0; i++) {
        const rfx_spec *shot = &sequence->children[i];
        rfx_graph scratch = rfx_graph_derive(film->graph);
        rfx_report unused = {0};
        rfx_inherited in = *film;
        rfx_error ignored;
        scratch.outer = film->graph;
        in.graph = &scratch;
        in.report = &unused;
        if (enter_shot(shot, NULL, false, &in, &ignored))
            rfx_node_create(shot->children, in, &ignored);
        rfx_report_free(&unused);
        rfx_graph_free(&scratch);
    }
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    const rfx_sequence_options *options = spec->values;
    const bool only = options->only_shot;
    size_t count = spec->child_count;
    const rfx_spec *first = rfx_drawn_shots(spec->children, &count, options->only_shot);
    const rfx_shot_options *first_options = first->values;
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
    if (only && in->texel)
        find_texel(spec, in);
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
