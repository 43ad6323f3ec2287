#include "source/scene.h"

#include "graph/worker.h"
#include "param/value_formula.h"

bool rfx_scene_node_start(rfx_renderer *base, rfx_error *error)
{
    const rfx_scene_asset *asset = (const rfx_scene_asset *)base->asset;
    const rfx_graph *graph = base->worker->clip->graph;
    rfx_scene_renderer *scene_renderer = &((rfx_scene_node_renderer *)base)->scene_renderer;
    base->picture = &scene_renderer->picture;
    return rfx_scene_renderer_init(scene_renderer, &asset->scene, &asset->base.source.picture,
                                   graph->gpu, graph->cpu, base->worker->threads, error);
}

void rfx_scene_node_close(rfx_renderer *renderer)
{
    rfx_scene_renderer_free(&((rfx_scene_node_renderer *)renderer)->scene_renderer);
}

static rfx_scene_time time_at(const rfx_scene_node *node, const rfx_worker *worker,
                              rfx_rational time)
{
    const rfx_playback *playback = &node->playback;
    const rfx_rational played = rfx_playback_played(playback, time);
    const rfx_rational own = playback->is_reversed ? rfx_rational_sub(node->end, played) : played;
    double laps[RFX_SCENE_CYCLES];
    for (int i = 0; i < RFX_SCENE_CYCLES; i++) {
        const rfx_cycle *cycle = rfx_motion_find(&worker->clip->motion, &node->cycles[i]);
        laps[i] =
            rfx_cycle_lap_at(cycle, rfx_scene_cycle_includes_rate(playback, cycle)
                                        ? rfx_rational_limit(rfx_rational_div(own, playback->speed))
                                        : own);
    }
    /* The loop may have been retimed. The wind keeps its pace, and fits its gusts into that. */
    const rfx_cycle *ambient =
        rfx_motion_find(&worker->clip->motion, &node->cycles[RFX_AMBIENT_CYCLE]);
    const rfx_rational ambient_speed = rfx_scene_cycle_includes_rate(playback, ambient)
                                           ? rfx_rational_div(ambient->speed, playback->speed)
                                           : ambient->speed;
    const rfx_rational lead = playback->cycle.layer->clock_offset;
    return (rfx_scene_time){
        .seconds = own.num < 0 && node->end.num > 0 ? 0 : rfx_rational_to_double(own),
        .layer_seconds = rfx_rational_to_double(rfx_rational_limit(rfx_rational_add(time, lead))),
        .shot = rfx_clock_vars(playback->cycle.layer->spec->clock, rfx_rational_to_double(time)),
        .mirage = laps[RFX_MIRAGE_CYCLE],
        .orbit = laps[RFX_CAMERA_CYCLE],
        .clip = laps[RFX_CLIP_CYCLE],
        .ambient = laps[RFX_AMBIENT_CYCLE],
        .ambient_seconds = 1 / fabs(rfx_rational_to_double(ambient_speed)),
    };
}

bool rfx_scene_node_draw(rfx_renderer *base, rfx_rational time, const rfx_view *view,
                         rfx_error *error)
{
    (void)view;
    return rfx_scene_renderer_draw(&((rfx_scene_node_renderer *)base)->scene_renderer,
                                   time_at((const rfx_scene_node *)base->node, base->worker, time),
                                   error);
}

void rfx_scene_node_summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                              rfx_summary *summary)
{
    const rfx_scene_node *node = (const rfx_scene_node *)base;
    const rfx_scene_time now = time_at(node, worker, time);
    const rfx_time_base *unit = &worker->clip->graph->time_base;
    const double laps[] = {now.mirage,
                           now.orbit,
                           now.clip,
                           now.ambient,
                           now.ambient_seconds,
                           rfx_rational_double_or(unit->fps, 0),
                           rfx_rational_double_or(unit->bpm, 0)},
                 moment[] = {now.shot.time, now.shot.beat, now.shot.progress};
    RFX_SUMMARY_ADD(summary, laps);
    if (!node->only_cycles)
        RFX_SUMMARY_ADD(summary, now.seconds);
    if (node->has_formulas) {
        RFX_SUMMARY_ADD(summary, moment);
        RFX_SUMMARY_ADD(summary, now.shot.levels);
    }
    summary->movements |= RFX_MOVES_SCENE;
    summary->cost += node->cost;
    if (base->child)
        rfx_node_summarize(base->child, worker, time, summary);
}

static bool open_scene(rfx_renderer *renderer, rfx_error *error)
{
    return rfx_input_acquire(renderer, error) && rfx_scene_node_start(renderer, error);
}

static const rfx_node_ops OPS = {sizeof(rfx_scene_node_renderer), open_scene, rfx_scene_node_close,
                                 .seek = rfx_scene_node_draw,
                                 .summarize = rfx_scene_node_summarize};

bool rfx_scene_node_init(rfx_scene_node *node, const rfx_scene_asset *asset,
                         const rfx_inherited *in, rfx_error *error)
{
    const rfx_scene *scene = &asset->scene;
    const rfx_picture *shape = &asset->base.source.picture;
    const int samples = scene->options.look.antialias;
    if (RFX_MAX(shape->width, shape->height) * samples > RFX_LONGEST_SIDE)
        return rfx_fail(error, "--antialias %d takes over %d samples a side; lower it or the size",
                        samples, RFX_LONGEST_SIDE);
    rfx_node *base = &node->base.node;
    base->size = (rfx_size){shape->width, shape->height};
    base->traits = (rfx_node_traits){.opaque = shape->opaque,
                                     .has_alpha = base->traits.has_alpha,
                                     .is_3d = true,
                                     .fits_frame = true};
    base->bytes += rfx_scene_renderer_bytes(scene, shape, in->graph->uses_gpu);
    in->layer->features[RFX_FEATURE_SCENE] = in->layer->features[RFX_FEATURE_CLOCK] = true;
    if (in->report->scene.unit == 0)
        in->report->scene = (rfx_plan){.unit = scene->unit,
                                       .wobble = scene->wobble,
                                       .dissolve = scene->dissolve,
                                       .mirage_start = scene->mirage_start};
    in->report->has_turntable |= scene->camera.move == RFX_CAMERA_TURNTABLE;
    node->has_formulas = scene->options.formulas.count > 0;
    node->only_cycles = scene->origin != RFX_FROM_SCENE_FILE &&
                        !rfx_rational_is_set(scene->length) &&
                        scene->camera.move != RFX_CAMERA_APPROACH && !node->has_formulas;
    node->cost = RFX_SCENE_COST * RFX_MAX(samples * samples, 1);
    return rfx_scene_node_plan_motion(node, scene, in, error);
}

rfx_node *rfx_scene_node_create(const rfx_input_asset *asset, const rfx_input_request *request,
                                const rfx_inherited *in, rfx_error *error)
{
    rfx_scene_node *node = rfx_input_node_alloc(asset, request, &OPS, sizeof *node, in, error);
    return node && rfx_scene_node_init(node, (const rfx_scene_asset *)asset, in, error)
               ? &node->base.node
               : NULL;
}
