#include "film/layer.h"

#include <math.h>
#include <stdlib.h>

enum {
    MILLION = 1000000,
    PARTS_OF_A_PIXEL = 1024,
    SECONDS_TO_SEE = 1,
    TEXELS_TO_A_PIXEL = 2,
    MOST_ENLARGEMENT = 4
};

/* A shorter clip is a pose. */
#define SHORTEST_CLIP_SECONDS 0.001

static bool is_mirage(const rfx_layer *layer)
{
    return layer->asked->steps->effect->info.is_mirage;
}

static void delay(rfx_keyframes *frames, double seconds)
{
    RFX_EACH (key, frames->keys, frames->count)
        key->seconds += seconds;
}

bool rfx_order_layer(rfx_layer *layer, const rfx_scripted_layer *asked, bool at_the_back,
                     rfx_layout *layout, rfx_error *error)
{
    const rfx_layer_options *options = &asked->options;
    *layer = (rfx_layer){
        .asked = asked,
        .options = *options,
        .from = options->from,
        .to = options->to,
        .lead = rfx_coarsened(rfx_minus(rfx_or_zero(options->skip), rfx_or_zero(options->from))),
    };
    layer->order = (rfx_order){
        .path = asked->input,
        .files = rfx_dependency_index_find(layout->index, asked->input, error),
        .threads = layout->threads,
        .still_rate =
            rfx_is_given(options->sequence_fps) ? options->sequence_fps : layout->still_rate,
        .canvas = layout->frame.canvas,
        .mirage = is_mirage(layer),
        .wants_sky = options->sky == RFX_SKY_AUTO ? at_the_back : options->sky == RFX_SKY_SHOWN,
    };
    /* A layer's keys are on the shot's clock, and a scene reads them on its own. */
    rfx_settings *settings = &layer->order.scene_settings;
    RFX_EACH_SETTING (setting, &asked->scene_settings) {
        if (!rfx_settings_append(settings, *setting, &layout->arena, error))
            return false;
        delay(&settings->items[settings->count - 1].keys, rfx_to_double(layer->lead));
    }
    return layer->order.files != NULL;
}

rfx_placement rfx_layer_at(const rfx_layer *layer, const rfx_frame *frame, double seconds,
                           rfx_layer_options *options)
{
    *options = layer->options;
    rfx_store_keyed(&layer->asked->settings, options, seconds);
    return rfx_place_layer(options, (rfx_size){layer->shape.width, layer->shape.height},
                           layer->is_scene, frame);
}

static rfx_box box_at_zoom(const rfx_layer *layer, const rfx_frame *frame, double zoom)
{
    rfx_layer_options options = layer->options;
    options.zoom = zoom;
    return rfx_place_layer(&options, (rfx_size){layer->shape.width, layer->shape.height},
                           layer->is_scene, frame)
        .place;
}

/* Unkeyed, a setting has no keys. */
static rfx_keyframes keys_of(const rfx_settings *settings, const char *name)
{
    const rfx_setting *setting = rfx_settings_find(settings, name);
    return setting ? setting->keys : (rfx_keyframes){0};
}

/* Keeps the pictures between effects sharp, but no larger than is useful. */
static int side_between(double drawn, int source, int canvas)
{
    const int most = RFX_MAX(2 * canvas / source, 1) * source;
    return (int)fmax(round(drawn > 2 * canvas ? fmin(drawn, most) : drawn), 1);
}

/* A keyframed zoom is stored as its largest: the size at which it is meant to be seen. */
static void choose_sampling(rfx_layer *layer, const rfx_source *source, const rfx_frame *frame)
{
    const rfx_layer_options *options = &layer->options;
    const rfx_box box = box_at_zoom(layer, frame, options->zoom);
    const bool shrunk = box.width < layer->shape.width || box.height < layer->shape.height;
    const bool texel_to_pixel = layer->is_scene && layer->link_count == 1 &&
                                layer->links->step->effect->row == rfx_unmoved_row &&
                                !rfx_settings_find(&layer->asked->settings, "zoom") &&
                                !options->offset.given;
    layer->filter = options->filter;
    if (texel_to_pixel || (layer->filter == RFX_FILTER_AUTO && source->is_pixel_art && !shrunk))
        layer->filter = RFX_FILTER_NEAREST;
    else if (layer->filter == RFX_FILTER_AUTO)
        layer->filter = RFX_FILTER_SMOOTH;
    layer->between =
        (rfx_size){side_between(box.width, layer->shape.width, frame->canvas.width),
                   side_between(box.height, layer->shape.height, frame->canvas.height)};
}

static rfx_edges edges_of(const rfx_step *step, const rfx_layer_options *asked, rfx_tiling tiling)
{
    rfx_layer_options options = {.edge = step->edge.given ? step->edge : asked->edge};
    if (options.edge.given)
        return (rfx_edges){(rfx_edge)options.edge.across, (rfx_edge)options.edge.down};
    rfx_error cannot_fail;
    rfx_param_store(rfx_param_find(rfx_layer_params, "edge"), step->effect->info.edge, &options,
                    &cannot_fail);
    return (rfx_edges){tiling & RFX_TILE_ACROSS ? RFX_EDGE_WRAP : (rfx_edge)options.edge.across,
                       tiling & RFX_TILE_DOWN ? RFX_EDGE_WRAP : (rfx_edge)options.edge.down};
}

/* How many of the film's pixels one lap scrolls it by, at its first zoom. */
static rfx_rational lap_pixels(const rfx_layer *layer, const rfx_link *link, const rfx_frame *frame)
{
    const rfx_keyframes zooms = keys_of(&layer->asked->settings, "zoom");
    const rfx_box box = box_at_zoom(layer, frame,
                                    zooms.count && zooms.keys->values[0] > 0 ? zooms.keys->values[0]
                                                                             : layer->options.zoom);
    const double drawn = link->traits.scrolls_across ? box.width : box.height;
    return rfx_nearest(fmax(drawn * frame->pixel / frame->magnification, 1), PARTS_OF_A_PIXEL);
}

static bool add_effect_cycle(const rfx_layer *layer, rfx_link *link, rfx_layout *layout,
                             rfx_error *error)
{
    const rfx_step *step = link->step;
    const rfx_param *param = rfx_param_find(step->effect->info.params, "speed");
    const rfx_speed speed = param && param->type == RFX_TYPE_SPEED
                                ? *(const rfx_speed *)step->values
                                : (rfx_speed){rfx_whole(0), rfx_whole(0)};
    if (speed.pixels.num != 0 && !link->traits.scrolls_across && !link->traits.scrolls_down)
        return rfx_fail(error, "--speed: %s does not scroll, so it takes laps per second, not px/s",
                        step->effect->info.name);
    const bool mirrored = (link->traits.scrolls_across && link->edges.across == RFX_EDGE_MIRROR) ||
                          (link->traits.scrolls_down && link->edges.down == RFX_EDGE_MIRROR);
    const rfx_rational pixels = lap_pixels(layer, link, &layout->frame);
    link->cycle = layout->motion.cycles.count;
    layout->motion.speed_given |= rfx_settings_find(&step->settings, "speed") != NULL;
    return rfx_add_cycle(
        &layout->motion,
        (rfx_cycle){
            .layer = layer,
            .jumps = link->traits.never_loops ||
                     (link->traits.scrolls_across && !rfx_edge_repeats(link->edges.across)) ||
                     (link->traits.scrolls_down && !rfx_edge_repeats(link->edges.down)),
            .speed = rfx_coarsened(rfx_plus(speed.laps, rfx_over(speed.pixels, pixels))),
            .laps = link->traits.moves * (1 + mirrored),
            .keys = keys_of(&step->settings, "speed"),
            .weights = {1, 1 / rfx_to_double(pixels)},
        },
        error);
}

/* The effect's speed and the scene's multiply. Either may have keys. */
static bool plan_mirage_cycle(const rfx_layer *layer, const rfx_scene *scene, rfx_arena *arena,
                              rfx_cycle *cycle, rfx_error *error)
{
    const rfx_step *step = layer->asked->steps;
    const double effects =
        is_mirage(layer) ? rfx_to_double(*(const rfx_rational *)step->values) : 1;
    const double scenes = rfx_to_double(scene->options.speed);
    const bool effect_keyed = is_mirage(layer) && keys_of(&step->settings, "speed").count;
    *cycle = (rfx_cycle){
        .kind = RFX_MIRAGE_CYCLE,
        .speed = rfx_nearest(scenes * effects / RFX_MIRAGE_PERIOD, RFX_FINEST),
        .laps = scene->wobble > 0 || scene->dissolve > 0,
        .keys = effect_keyed ? keys_of(&step->settings, "speed")
                             : keys_of(&scene->options.keyed, "scene-speed"),
        .weights = {(effect_keyed ? scenes : effects) / RFX_MIRAGE_PERIOD},
    };
    rfx_keyframes *keys = &cycle->keys;
    if (!(keys->keys = rfx_arena_copy(arena, keys->keys, keys->count * sizeof *keys->keys, error)))
        return false;
    delay(keys, effect_keyed ? rfx_to_double(layer->lead) : 0);
    return true;
}

static bool add_scene_motion(rfx_layer *layer, const rfx_scene *scene, rfx_layout *layout,
                             rfx_error *error)
{
    rfx_motion *motion = &layout->motion;
    const rfx_rational clip_seconds = rfx_nearest(scene->clip ? scene->clip->seconds : 0, MILLION);
    const bool plays = rfx_to_double(clip_seconds) >= SHORTEST_CLIP_SECONDS;
    const double lead = rfx_to_double(layer->lead);
    if (rfx_scene_options_last_key_time(&scene->options) > 0)
        motion->settles =
            fmax(motion->settles, rfx_scene_options_last_key_time(&scene->options) - lead);
    if (rfx_is_given(scene->length)) {
        const rfx_rational end = rfx_minus(scene->length, layer->lead);
        if (!rfx_is_given(motion->length) || rfx_is_less(motion->length, end))
            motion->length = end;
    }
    if (scene->camera.move == RFX_CAMERA_APPROACH)
        motion->best_moment = rfx_nearest(
            fmax(scene->half_formed * rfx_to_double(scene->options.camera_time) - lead, 0), 100);

    layer->scene_cycles = motion->cycles.count;
    rfx_cycle mirage;
    return plan_mirage_cycle(layer, scene, &layout->arena, &mirage, error) &&
           rfx_add_cycle(&layout->motion, mirage, error) &&
           rfx_add_cycle(&layout->motion,
                         (rfx_cycle){.kind = RFX_ORBIT_CYCLE,
                                     .speed = rfx_over(rfx_whole(1), scene->options.camera_time),
                                     .laps = scene->camera.move == RFX_CAMERA_ORBIT},
                         error) &&
           rfx_add_cycle(
               &layout->motion,
               (rfx_cycle){.kind = RFX_CLIP_CYCLE,
                           .speed = plays ? rfx_over(rfx_whole(1), clip_seconds) : rfx_whole(0),
                           .laps = plays},
               error);
}

bool rfx_restage_layer(rfx_layer *layer, const rfx_source *source, rfx_layout *layout,
                       rfx_error *error)
{
    layer->shape = (rfx_picture){.width = source->picture.width,
                                 .height = source->picture.height,
                                 .opaque = source->picture.opaque};
    layer->texels = (rfx_size){source->picture.width, source->picture.height};
    layer->is_scene = source->scene != NULL;
    choose_sampling(layer, source, &layout->frame);
    return !source->scene || add_scene_motion(layer, source->scene, layout, error);
}

/* A value stays between its two keys, so the keys show all that the effect will do. */
static bool find_traits(const rfx_step *step, rfx_traits *all, rfx_error *error)
{
    const rfx_effect *effect = step->effect;
    *all = rfx_traits_of(effect, step->values);
    void *values = rfx_alloc(1, effect->values_size, error);
    if (!values)
        return false;
    memcpy(values, step->values, effect->values_size);
    RFX_EACH_SETTING (setting, &step->settings) {
        RFX_EACH (key, setting->keys.keys, setting->keys.count) {
            rfx_store_keyed(&step->settings, values, key->seconds);
            const rfx_traits now = rfx_traits_of(effect, values);
            all->moves |= now.moves;
            all->scrolls_across |= now.scrolls_across;
            all->scrolls_down |= now.scrolls_down;
            all->never_loops |= now.never_loops;
            all->leaves_gaps |= now.leaves_gaps;
            all->adds_colors |= now.adds_colors;
            all->enlarges |= now.enlarges;
            all->file_colors = RFX_MAX(all->file_colors, now.file_colors);
        }
    }
    free(values);
    return true;
}

bool rfx_plan_layer(rfx_layer *layer, const rfx_source *source, rfx_layout *layout,
                    rfx_error *error)
{
    const rfx_scripted_layer *asked = layer->asked;
    layer->is_reel = source->reel != NULL;
    const double entrance = rfx_given_or(layer->from, 0);
    double *settles = &layout->motion.settles;
    *settles = fmax(fmax(*settles, rfx_settings_end(&asked->settings)),
                    rfx_given_or(layer->to, entrance > 0 ? entrance + SECONDS_TO_SEE : 0));
    if (!RFX_NEW(&layout->arena, layer->links, asked->step_count, error))
        return false;
    RFX_EACH (step, asked->steps, asked->step_count) {
        const bool is_last = ++layer->link_count == asked->step_count;
        layer->links[layer->link_count - 1] = (rfx_link){
            .step = step,
            .edges = edges_of(step, &asked->options, is_last ? asked->options.tile : 0),
        };
        *settles = fmax(*settles, rfx_settings_end(&step->settings));
        if (!find_traits(step, &layer->links[layer->link_count - 1].traits, error))
            return false;
    }
    bool going = rfx_restage_layer(layer, source, layout, error);
    RFX_EACH (link, layer->links, layer->link_count)
        going = going && add_effect_cycle(layer, link, layout, error);
    return going;
}

rfx_size rfx_useful_size(const rfx_layer *layer, const rfx_frame *frame)
{
    const rfx_box box = box_at_zoom(layer, frame, layer->options.zoom);
    double texels = TEXELS_TO_A_PIXEL;
    RFX_EACH (link, layer->links, layer->link_count)
        texels *= link->traits.enlarges ? MOST_ENLARGEMENT : 1;
    return (rfx_size){(int)fmin(ceil(box.width * texels), layer->shape.width),
                      (int)fmin(ceil(box.height * texels), layer->shape.height)};
}

bool rfx_layer_shows(const rfx_layer *layer, rfx_rational time)
{
    return !(rfx_is_given(layer->from) && rfx_is_less(time, layer->from)) &&
           (!rfx_is_given(layer->to) || rfx_is_less(time, layer->to));
}

rfx_rational rfx_layer_source_time(const rfx_layer *layer, rfx_rational time)
{
    return layer->lead.num ? rfx_coarsened(rfx_plus(time, layer->lead)) : time;
}

rfx_rational rfx_layer_reel_time(const rfx_layer *layer, const rfx_motion *motion,
                                 rfx_rational time)
{
    time = rfx_layer_source_time(layer, time);
    if (!rfx_is_given(layer->reel_length))
        return time;
    return rfx_times(time,
                     rfx_times(motion->cycles.items[layer->reel_cycle].speed, layer->reel_length));
}

static bool has_transparent_edge(const rfx_link *link)
{
    return link->edges.across == RFX_EDGE_TRANSPARENT || link->edges.down == RFX_EDGE_TRANSPARENT;
}

static bool stays_whole(const rfx_layer *layer, size_t links)
{
    bool whole = layer->shape.opaque;
    RFX_EACH (link, layer->links, links)
        whole &= !has_transparent_edge(link) && !link->traits.leaves_gaps;
    return whole;
}

bool rfx_layer_is_solid(const rfx_layer *layer)
{
    const size_t last = layer->link_count - 1;
    return stays_whole(layer, last) &&
           ((layer->filter == RFX_FILTER_NEAREST && !layer->links[last].traits.adds_colors) ||
            !has_transparent_edge(&layer->links[last]));
}

bool rfx_layer_is_whole(const rfx_layer *layer)
{
    return stays_whole(layer, layer->link_count);
}

/* Between two keys a rectangle may bare an edge, even if it covers the frame at both. */
bool rfx_layer_covers(const rfx_layer *layer, const rfx_frame *frame)
{
    rfx_layer_options options;
    const rfx_placement at = rfx_layer_at(layer, frame, 0, &options);
    return !rfx_is_given(layer->from) && !rfx_is_given(layer->to) && rfx_layer_is_whole(layer) &&
           rfx_settings_end(&layer->asked->settings) == 0 && options.opacity == 1 &&
           rfx_fills(&at, frame->canvas);
}

rfx_rational rfx_layer_speed(const rfx_layer *layer, const rfx_motion *motion)
{
    if (!is_mirage(layer))
        return motion->cycles.items[layer->links->cycle].speed;
    const rfx_cycle *mirage = &motion->cycles.items[layer->scene_cycles];
    return mirage->laps ? rfx_nearest(rfx_to_double(mirage->speed) * RFX_MIRAGE_PERIOD, MILLION)
                        : *(const rfx_rational *)layer->asked->steps->values;
}
