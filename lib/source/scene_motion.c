/* Tells the planner how a scene's node moves: its cycles, its length and its formulas. */
#include "param/value_formula.h"
#include "source/scene.h"

/* A shorter clip is a pose. */
#define SHORTEST_CLIP_SECONDS 0.001

enum { MILLION = 1000000 };

static bool copy_to_layer_clock(rfx_value *value, double delay, const rfx_inherited *in,
                                rfx_error *error)
{
    return rfx_value_delay(value, delay, &in->graph->arena, error) &&
           rfx_value_set_clock(value, in->layer->spec->clock, &in->graph->arena, error);
}

/* Copies one of the scene's values, which must outlast the scene's eviction. A formula is put on
 * the layer's clock. */
static bool copy_scene_value(rfx_value *value, const rfx_inherited *in, rfx_error *error)
{
    if (rfx_value_is_formula(value) && !value->ignores_rate)
        value->formula.delay = value->formula.lead =
            rfx_rational_to_double(in->layer->clock_offset);
    return copy_to_layer_clock(value, 0, in, error);
}

/* The layer's own are listed with its spec. */
static bool add_formulas(const rfx_scene *scene, const rfx_inherited *in, rfx_error *error)
{
    const rfx_spec *layer = in->layer->spec;
    RFX_EACH_SETTING (setting, &scene->options.formulas) {
        rfx_setting copy = *setting;
        if (!copy.value.ignores_rate &&
            !(copy_scene_value(&copy.value, in, error) &&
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
    const rfx_setting *given = rfx_settings_find(&in->source_settings, "speed");
    node->effect_cycle.speed = rfx_rational_int(1);
    if (given && !rfx_setting_store(given, &node->effect_cycle.speed, error))
        return false;
    const double effect_speed = rfx_rational_to_double(node->effect_cycle.speed),
                 scene_speed = rfx_rational_to_double(scene->options.speed);
    const bool is_effect_keyed = given && given->value.count;
    rfx_cycle *cycle = &node->cycles[RFX_MIRAGE_CYCLE];
    *cycle = (rfx_cycle){
        .kind = RFX_SCENE_CYCLE,
        .layer = in->layer,
        .speed = rfx_rational_from_double(scene_speed * effect_speed / RFX_MIRAGE_PERIOD,
                                          RFX_MAX_DENOMINATOR),
        .laps = scene->wobble > 0 || scene->dissolve > 0,
        .keyed_speed = is_effect_keyed
                           ? given->value
                           : rfx_settings_value(&scene->options.keyed,
                                                rfx_param_find(rfx_mirage_params, "scene-speed")),
        .weights = {(is_effect_keyed ? scene_speed : effect_speed) / RFX_MIRAGE_PERIOD},
    };
    motion->speed_given = given;
    motion->last_key_time = fmax(motion->last_key_time, given ? rfx_value_end(&given->value) : 0);
    if (rfx_settings_find(&in->source_settings, rfx_mirage_flag.name)) {
        in->layer->cycle = cycle->laps ? cycle : &node->effect_cycle;
        in->layer->speed_unit = cycle->laps ? RFX_MIRAGE_PERIOD : 0;
    }
    if (!is_effect_keyed)
        return copy_scene_value(&cycle->keyed_speed, in, error);
    return copy_to_layer_clock(&cycle->keyed_speed, rfx_rational_to_double(in->layer->clock_offset),
                               in, error);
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
static rfx_rational ambient_seconds_of(const rfx_scene *scene)
{
    const double shortest = RFX_AMBIENT_SECONDS / 6.0;
    return scene->options.duration_given && rfx_rational_to_double(scene->length) >= shortest
               ? scene->length
               : rfx_rational_int(RFX_AMBIENT_SECONDS);
}

bool rfx_scene_node_plan_motion(rfx_scene_node *node, const rfx_scene *scene,
                                const rfx_inherited *in, rfx_error *error)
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
    node->cycles[RFX_AMBIENT_CYCLE] =
        (rfx_cycle){RFX_SCENE_CYCLE, in->layer,
                    rfx_rational_div(rfx_rational_int(1), ambient_seconds_of(scene)),
                    .laps = scene->world.has_ambient_motion};
    if (!plan_mirage(node, scene, motion, in, error))
        return false;
    if (scene->camera.move == RFX_CAMERA_TURNTABLE) {
        close_with_turn(&node->cycles[RFX_CLIP_CYCLE], scene->options.camera_time);
        close_with_turn(&node->cycles[RFX_AMBIENT_CYCLE], scene->options.camera_time);
        close_with_turn(&node->cycles[RFX_MIRAGE_CYCLE], scene->options.camera_time);
    }
    RFX_EACH (cycle, node->cycles, RFX_SCENE_CYCLES)
        if (rfx_scene_cycle_includes_rate(playback, cycle))
            cycle->speed = rfx_rational_mul(cycle->speed, playback->speed);
    return add_formulas(scene, in, error);
}
