#include "source/scene.h"

#include "base/hash.h"
#include "graph/worker.h"
#include "param/value_formula.h"

#include <stdlib.h>

/* A shorter clip is a pose. */
#define SHORTEST_CLIP_SECONDS 0.001

enum { MILLION = 1000000 };

const rfx_param rfx_mirage_flag = {.name = "mirage", .type = RFX_TYPE_FLAG};

/* A nested film is drawn in the pixels of the film that holds it. */
static bool has_big_pixels(const rfx_graph *graph)
{
    while (graph && graph->frame.pixel == 1)
        graph = graph->outer;
    return graph;
}

/* A layer's keys are on the shot's clock, and a scene reads them on its own. */
bool rfx_scene_request_init(rfx_scene_request *request, const rfx_inherited *in, rfx_error *error)
{
    const rfx_sky sky = in->layer->options->sky;
    *request = (rfx_scene_request){
        .time_base = in->graph->time_base,
        .canvas = in->graph->frame.canvas,
        .mirage = rfx_settings_find(&in->source_settings, rfx_mirage_flag.name),
        .wants_sky = sky == RFX_SKY_AUTO ? !in->has_something_behind : sky == RFX_SKY_SHOWN,
        .blocky = in->layer->options->filter == RFX_FILTER_NEAREST,
        .has_big_pixels = has_big_pixels(in->graph),
    };
    RFX_EACH_SETTING (setting, &in->layer->spec->other_settings) {
        rfx_setting delayed = *setting;
        delayed.value.ignores_rate = true;
        if (!rfx_value_delay(&delayed.value, rfx_rational_to_double(in->layer->clock_offset),
                             &in->graph->arena, error) ||
            !rfx_value_set_clock(&delayed.value, &rfx_unplaced_clock, &in->graph->arena, error) ||
            !rfx_settings_append(&request->settings, delayed, &in->graph->arena, error))
            return false;
    }
    return true;
}

uint64_t rfx_scene_request_hash(const rfx_scene_request *request)
{
    const int numbers[] = {request->canvas.width, request->canvas.height, request->mirage,
                           request->wants_sky,    request->blocky,        request->has_big_pixels};
    return rfx_settings_hash(
        &request->settings,
        rfx_hash_bytes(rfx_hash_bytes(0, &request->time_base, sizeof request->time_base), numbers,
                       sizeof numbers));
}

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

/* The planner sees a steady cycle's speed as the shot does. */
static bool has_rate_in_speed(const rfx_playback *playback, const rfx_cycle *cycle)
{
    return playback->speed.num && cycle->keyed_speed.count == 0;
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
            rfx_cycle_lap_at(cycle, has_rate_in_speed(playback, cycle)
                                        ? rfx_rational_limit(rfx_rational_div(own, playback->speed))
                                        : own);
    }
    /* The loop may have been retimed. The wind keeps its pace, and fits its gusts into that. */
    const rfx_cycle *life = rfx_motion_find(&worker->clip->motion, &node->cycles[RFX_LIFE_CYCLE]);
    const rfx_rational life_speed = has_rate_in_speed(playback, life)
                                        ? rfx_rational_div(life->speed, playback->speed)
                                        : life->speed;
    const rfx_rational lead = playback->cycle.layer->clock_offset;
    return (rfx_scene_time){
        .seconds = own.num < 0 && node->end.num > 0 ? 0 : rfx_rational_to_double(own),
        .layer_seconds = rfx_rational_to_double(rfx_rational_limit(rfx_rational_add(time, lead))),
        .shot = rfx_clock_vars(playback->cycle.layer->spec->clock, rfx_rational_to_double(time)),
        .mirage = laps[RFX_MIRAGE_CYCLE],
        .orbit = laps[RFX_CAMERA_CYCLE],
        .clip = laps[RFX_CLIP_CYCLE],
        .life = laps[RFX_LIFE_CYCLE],
        .life_seconds = 1 / fabs(rfx_rational_to_double(life_speed)),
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
                           now.life,
                           now.life_seconds,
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

/* Copies one of the scene's values, which must outlast the scene's eviction. A formula is put on
 * the layer's clock. */
static bool adopt_value(rfx_value *value, const rfx_inherited *in, rfx_error *error)
{
    if (rfx_value_is_formula(value) && !value->ignores_rate)
        value->formula.delay = value->formula.lead =
            rfx_rational_to_double(in->layer->clock_offset);
    return rfx_value_delay(value, 0, &in->graph->arena, error) &&
           rfx_value_set_clock(value, in->layer->spec->clock, &in->graph->arena, error);
}

/* The layer's own are listed with its spec. */
static bool add_formulas(const rfx_scene *scene, const rfx_inherited *in, rfx_error *error)
{
    const rfx_spec *layer = in->layer->spec;
    RFX_EACH_SETTING (setting, &scene->options.formulas) {
        rfx_setting copy = *setting;
        if (!copy.value.ignores_rate &&
            !(adopt_value(&copy.value, in, error) &&
              rfx_graph_add_formulas(in->graph, &(rfx_settings){&copy, 1}, layer->shown,
                                     layer->place, error)))
            return false;
    }
    return true;
}

/* The mirage effect's speed and the scene's own multiply. Either may have keys. */
static bool plan_mirage(rfx_scene_node *node, const rfx_scene *scene, rfx_motion *motion,
                        const rfx_inherited *in, rfx_error *error)
{
    const rfx_setting *pace = rfx_settings_find(&in->source_settings, "speed");
    node->pace.speed = rfx_rational_int(1);
    if (pace && !rfx_setting_store(pace, &node->pace.speed, error))
        return false;
    const double effects = rfx_rational_to_double(node->pace.speed),
                 scenes = rfx_rational_to_double(scene->options.speed);
    const bool is_pace_keyed = pace && pace->value.count;
    rfx_cycle *cycle = &node->cycles[RFX_MIRAGE_CYCLE];
    *cycle = (rfx_cycle){
        .kind = RFX_SCENE_CYCLE,
        .layer = in->layer,
        .speed =
            rfx_rational_from_double(scenes * effects / RFX_MIRAGE_PERIOD, RFX_MAX_DENOMINATOR),
        .laps = scene->wobble > 0 || scene->dissolve > 0,
        .keyed_speed = is_pace_keyed
                           ? pace->value
                           : rfx_settings_value(&scene->options.keyed,
                                                rfx_param_find(rfx_mirage_params, "scene-speed")),
        .weights = {(is_pace_keyed ? scenes : effects) / RFX_MIRAGE_PERIOD},
    };
    motion->speed_given = pace;
    motion->last_key_time = fmax(motion->last_key_time, pace ? rfx_value_end(&pace->value) : 0);
    if (rfx_settings_find(&in->source_settings, rfx_mirage_flag.name)) {
        in->layer->cycle = cycle->laps ? cycle : &node->pace;
        in->layer->speed_unit = cycle->laps ? RFX_MIRAGE_PERIOD : 0;
    }
    if (!is_pace_keyed)
        return adopt_value(&cycle->keyed_speed, in, error);
    return rfx_value_delay(&cycle->keyed_speed, rfx_rational_to_double(in->layer->clock_offset),
                           &in->graph->arena, error) &&
           rfx_value_set_clock(&cycle->keyed_speed, in->layer->spec->clock, &in->graph->arena,
                               error);
}

/* The shot's time at which the scene's clock reads that; or not given. */
static rfx_rational shot_time_of(const rfx_scene_node *node, rfx_rational seconds)
{
    return rfx_playback_reaches(&node->playback, node->playback.is_reversed
                                                     ? rfx_rational_sub(node->end, seconds)
                                                     : seconds);
}

static void plan_ends(rfx_scene_node *node, const rfx_scene *scene, const rfx_layer *layer,
                      rfx_motion *motion)
{
    const double layer_keys = rfx_settings_end(&layer->spec->other_settings),
                 all_keys = rfx_scene_options_last_key_time(&scene->options);
    const bool has_own_keys =
        all_keys > fmax(layer_keys + rfx_rational_to_double(layer->clock_offset), 0) ||
        (all_keys > 0 && layer_keys == 0);
    const rfx_rational own_keys =
        rfx_rational_from_double(has_own_keys ? all_keys : 0, RFX_MAX_DENOMINATOR);
    node->end = rfx_rational_is_set(scene->length) ? scene->length : own_keys;
    motion->last_key_time = all_keys > 0 ? layer_keys : 0;
    if (has_own_keys)
        motion->last_key_time =
            fmax(motion->last_key_time,
                 rfx_rational_double_or(rfx_playback_reaches(&node->playback, own_keys), 0));
    if (rfx_rational_is_set(scene->length))
        motion->scene_length = rfx_playback_reaches(&node->playback, scene->length);
    if (scene->camera.move != RFX_CAMERA_APPROACH)
        return;
    const rfx_rational half_formed = shot_time_of(
        node, rfx_rational_from_double(scene->half_formed *
                                           rfx_rational_to_double(scene->options.camera_time),
                                       RFX_MAX_DENOMINATOR));
    if (rfx_rational_is_set(half_formed))
        motion->best_moment =
            rfx_rational_from_double(fmax(rfx_rational_to_double(half_formed), 0), 100);
}

/* Gives a cycle the nearest speed, never 0, at which it makes whole laps in a turn. */
static void close_with_turn(rfx_cycle *cycle, rfx_rational turn)
{
    if (!rfx_cycle_moves(cycle))
        return;
    const double laps = rfx_rational_to_double(rfx_rational_mul(cycle->speed, turn));
    cycle->speed =
        rfx_rational_div(rfx_rational_int(llround(copysign(fmax(fabs(laps), 1), laps))), turn);
}

/* A scene with a duration closes its loop there, unless that is too short to hold a gust. */
static rfx_rational life_seconds_of(const rfx_scene *scene)
{
    const double shortest = RFX_LIFE_SECONDS / 6.0;
    return scene->options.duration_given && rfx_rational_to_double(scene->length) >= shortest
               ? scene->length
               : rfx_rational_int(RFX_LIFE_SECONDS);
}

static bool plan_motion(rfx_scene_node *node, const rfx_scene *scene, const rfx_inherited *in,
                        rfx_error *error)
{
    rfx_motion *motion = rfx_node_add_motion(&node->base.node, 0, in, error);
    if (!motion)
        return false;
    const rfx_playback *playback = &node->playback;
    /* On a picture the mirage is an effect, which keeps its pace as the others do. */
    const bool takes_rate = scene->origin != RFX_FROM_PICTURE;
    (takes_rate ? rfx_playback_init : rfx_playback_init_without_rate)(&node->playback, in->layer);
    in->layer->features[RFX_FEATURE_RATE] |= takes_rate;
    motion->cycles = node->cycles;
    motion->cycle_count = rfx_playback_is_frozen(playback) ? 0 : RFX_SCENE_CYCLES;
    plan_ends(node, scene, in->layer, motion);

    const rfx_rational clip_seconds =
        rfx_rational_from_double(scene->clip ? scene->clip->seconds : 0, MILLION);
    const bool plays = rfx_rational_to_double(clip_seconds) >= SHORTEST_CLIP_SECONDS;
    node->cycles[RFX_CAMERA_CYCLE] =
        (rfx_cycle){RFX_ORBIT_CYCLE, in->layer,
                    rfx_rational_div(rfx_rational_int(1), scene->options.camera_time),
                    .laps = rfx_camera_circles(&scene->camera)};
    node->cycles[RFX_CLIP_CYCLE] = (rfx_cycle){
        RFX_SCENE_CYCLE, in->layer,
        plays ? rfx_rational_div(rfx_rational_int(1), clip_seconds) : rfx_rational_int(0),
        .laps = plays};
    node->cycles[RFX_LIFE_CYCLE] = (rfx_cycle){
        RFX_SCENE_CYCLE, in->layer, rfx_rational_div(rfx_rational_int(1), life_seconds_of(scene)),
        .laps = scene->world.has_life};
    if (!plan_mirage(node, scene, motion, in, error))
        return false;
    if (scene->camera.move == RFX_CAMERA_TURNTABLE) {
        close_with_turn(&node->cycles[RFX_CLIP_CYCLE], scene->options.camera_time);
        close_with_turn(&node->cycles[RFX_LIFE_CYCLE], scene->options.camera_time);
        close_with_turn(&node->cycles[RFX_MIRAGE_CYCLE], scene->options.camera_time);
    }
    RFX_EACH (cycle, node->cycles, RFX_SCENE_CYCLES)
        if (has_rate_in_speed(playback, cycle))
            cycle->speed = rfx_rational_mul(cycle->speed, playback->speed);
    return true;
}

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
    return plan_motion(node, scene, in, error) && add_formulas(scene, in, error);
}

static rfx_node *create_node(const rfx_input_asset *asset, const rfx_input_request *request,
                             const rfx_inherited *in, rfx_error *error)
{
    rfx_scene_node *node = rfx_input_node_alloc(asset, request, &OPS, sizeof *node, in, error);
    return node && rfx_scene_node_init(node, (const rfx_scene_asset *)asset, in, error)
               ? &node->base.node
               : NULL;
}

static void free_scene(rfx_asset *asset)
{
    rfx_scene_free(&((rfx_scene_asset *)asset)->scene);
}

rfx_scene *rfx_scene_asset_alloc(rfx_asset **asset, rfx_error *error)
{
    rfx_scene_asset *scene = rfx_alloc(1, sizeof *scene, error);
    if (!scene)
        return NULL;
    scene->base.base = (rfx_asset){free_scene, .is_of_variant = true};
    scene->base.create_node = create_node;
    *asset = &scene->base.base;
    return &scene->scene;
}

bool rfx_scene_asset_stage(rfx_asset *base, const rfx_scene_request *request, const char *name,
                           rfx_error *error)
{
    rfx_scene_asset *asset = (rfx_scene_asset *)base;
    const rfx_size canvas = request->canvas;
    const rfx_scene_config staging = {(double)canvas.width / canvas.height, request->mirage,
                                      request->wants_sky, request->has_big_pixels};
    rfx_error problem;
    if (!rfx_scene_configure(&asset->scene, &staging, &problem))
        return rfx_fail(error, "%s: %.1500s", name, problem.message);
    base->bytes = rfx_world_count_bytes(&asset->scene.world);
    asset->base.source.picture = (rfx_picture){
        .width = canvas.width, .height = canvas.height, .opaque = asset->scene.has_sky};
    return true;
}

static uint64_t version_of(void *index, const char *path)
{
    const rfx_dependencies *files = rfx_dependency_index_find(index, path, &(rfx_error){0});
    return files ? files->version : 0;
}

bool rfx_scene_asset_load(rfx_asset **asset, rfx_bytes file, const rfx_input_request *request,
                          const rfx_monitor *monitor, rfx_error *error)
{
    const char *name = rfx_input_name_for_path(request->path);
    rfx_scene *scene = rfx_scene_asset_alloc(asset, error);
    if (!scene) {
        free(file.data);
        return false;
    }
    const rfx_model_loader loader = {
        .textures = {.blocky = request->scene.blocky, .threads = request->threads},
        .monitor = monitor,
        .cache = rfx_dependencies_has_pipe(request->files) ? NULL : request->model_cache,
        .version_of = version_of,
        .files = request->index,
    };
    return (rfx_path_is_scene_file(request->path)
                ? rfx_scene_load_file(scene, file, name, &request->scene.settings,
                                      request->scene.time_base, loader, error)
                : rfx_scene_load_model(scene, file, name, &request->scene.settings, loader,
                                       error)) &&
           rfx_scene_asset_stage(*asset, &request->scene, name, error);
}
