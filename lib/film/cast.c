#include "film/cast.h"

#include "base/hash.h"
#include "film/frame.h"
#include "film/timing.h"

#include <stdlib.h>

/* Once in a job, however many layers show the source. */
static bool give_notes(rfx_cast *cast, const rfx_source *source, rfx_error *error)
{
    RFX_EACH (note, source->notes.items, source->notes.count) {
        const uint64_t key = rfx_hash_text(0, *note);
        if (rfx_map_get(&cast->notes_given, key))
            continue;
        rfx_note(cast->watch, "%s", *note);
        if (!rfx_map_put(&cast->notes_given, key, cast, error))
            return false;
    }
    return true;
}

/* Holds the source until the shot is planned. */
static const rfx_source *take(rfx_cast *cast, const rfx_order *order, rfx_error *error)
{
    if (!RFX_RESERVE(cast->held, 1)) { // NOLINT(bugprone-sizeof-expression)
        rfx_set_error(error, "out of memory");
        return NULL;
    }
    const rfx_source *source = rfx_stock_take(cast->stock, order, cast->watch, error);
    if (source)
        cast->held.items[cast->held.count++] = source;
    return source && give_notes(cast, source, error) ? source : NULL;
}

static void let_go(rfx_cast *cast)
{
    while (cast->held.count)
        rfx_stock_return(cast->stock, cast->held.items[--cast->held.count]);
}

static bool is_at_the_back(const rfx_script *script, const rfx_scripted_shot *shot,
                           const rfx_scripted_layer *layer)
{
    return layer == shot->layers && !script->options.frame.background.given &&
           !shot->options.background.given;
}

/* The first layer's source gives the size. Until that is loaded, it is taken for a scene. */
static bool choose_frame(rfx_cast *cast, rfx_error *error)
{
    const rfx_script *script = cast->script;
    rfx_frame *frame = &cast->layout.frame;
    const rfx_scripted_shot *shot = script->shots;
    while (shot->layer_count == 0 && shot + 1 < script->shots + script->shot_count)
        shot++;
    const char *name =
        rfx_input_name_for_path(shot->layer_count ? shot->layers->input : script->film);
    const bool fits = rfx_choose_frame(script, RFX_USUAL_SIZE, name, cast->watch, frame, error);
    if (shot->layer_count == 0 || (!script->film && script->options.frame.size.width) ||
        rfx_settings_find(&script->film_size, "size"))
        return fits;

    rfx_layer first;
    const rfx_source *source = NULL;
    if (!rfx_order_layer(&first, shot->layers, is_at_the_back(script, shot, shot->layers),
                         &cast->layout, error) ||
        !(source = take(cast, &first.order, error)))
        return rfx_blame(error, shot->layers->place);
    return rfx_choose_frame(
        script,
        source->scene ? RFX_USUAL_SIZE : (rfx_size){source->picture.width, source->picture.height},
        name, cast->watch, frame, error);
}

static bool admit_scene(rfx_cast *cast, rfx_shot *shot, const rfx_source *source, rfx_error *error)
{
    const rfx_scene *scene = source->scene;
    const int samples = scene->options.look.antialias;
    if (RFX_MAX(source->picture.width, source->picture.height) * samples > RFX_LONGEST_SIDE)
        return rfx_fail(error, "--antialias %d takes over %d samples a side; lower it or the size",
                        samples, RFX_LONGEST_SIDE);
    shot->painter_bytes +=
        rfx_scene_renderer_bytes(scene, &source->picture, cast->machine->device == RFX_ON_GPU);
    if (cast->scene_figures.unit == 0)
        cast->scene_figures = (rfx_plan){.unit = scene->unit,
                                         .wobble = scene->wobble,
                                         .dissolve = scene->dissolve,
                                         .mirage_start = scene->mirage_start};
    return true;
}

/* It is heard while it shows, and fades with its shot's transitions. */
static bool add_sound(rfx_cast *cast, const rfx_shot *shot, const rfx_layer *layer,
                      const rfx_video_source_info *reel, rfx_rational length, rfx_error *error)
{
    const rfx_scripted_shot *asked = shot->asked;
    const rfx_rational duration = asked->options.duration;
    const bool is_followed = !cast->script->options.part.shot &&
                             asked + 1 < cast->script->shots + cast->script->shot_count;
    const bool leaves =
        rfx_is_given(layer->to) && (!is_followed || rfx_is_less(layer->to, duration));
    const rfx_audio_track track = {
        .place = layer->asked->place,
        .options = {.input = (char *)layer->asked->input,
                    .gain = layer->asked->options.gain,
                    .track = layer->asked->options.track,
                    .loop = true,
                    .offset = rfx_plus(asked->start, rfx_or_zero(layer->from)),
                    .to = leaves || is_followed
                              ? rfx_plus(asked->start, leaves ? layer->to : duration)
                              : (rfx_rational){0},
                    .skip = layer->asked->options.skip,
                    .fade_in = rfx_is_given(layer->from) ? rfx_whole(0) : shot->overlap,
                    .fade_out =
                        is_followed && !leaves ? asked[1].transition.duration : rfx_whole(0)},
        .video = {.is_of_one = true,
                  .pipe = rfx_input_is_pipe(reel->input) ? reel->input : NULL,
                  .origin = reel->origin,
                  .length = length},
    };
    return RFX_APPEND(cast->sounds, track) || rfx_out_of_memory(error);
}

/* A pipe that is still open has to be read that far to tell. */
static bool check_skip(const rfx_cast *cast, const rfx_layer *layer, rfx_video_source *reel,
                       rfx_error *error)
{
    const rfx_rational skip = rfx_or_zero(layer->options.skip);
    rfx_rational length = layer->reel_length;
    if (layer->reel_kind != RFX_VIDEO || skip.num == 0)
        return true;
    rfx_video_reader cursor;
    rfx_video_reader_init(&cursor, &(rfx_video_reader_params){.source = reel,
                                                              .cpu = cast->machine->cpu,
                                                              .threads = cast->machine->threads,
                                                              .step = 1,
                                                              .watch = cast->watch});
    const bool measured = rfx_is_given(length) ||
                          (rfx_video_reader_read(&cursor, skip, error) &&
                           rfx_video_source_get_length(reel, false, &length, cast->watch, error));
    rfx_video_reader_close(&cursor);
    return measured && (!rfx_is_given(length) || rfx_is_less(skip, length) ||
                        rfx_fail(error, "%s: it lasts %g s, so skipping %g s leaves nothing",
                                 rfx_input_name_for_path(layer->asked->input),
                                 rfx_to_double(length), rfx_to_double(skip)));
}

static bool add_reel_cycle(rfx_motion *motion, rfx_layer *layer, rfx_error *error)
{
    const rfx_rational length = layer->reel_length;
    const rfx_rational end =
        rfx_is_less(layer->lead, length) ? rfx_coarsened(rfx_minus(length, layer->lead)) : length;
    if (!rfx_is_given(motion->reel_end) || rfx_is_less(motion->reel_end, end))
        motion->reel_end = end;
    layer->reel_cycle = motion->cycles.count;
    return rfx_add_cycle(motion,
                         (rfx_cycle){.kind = layer->reel_kind == RFX_ANIMATION ? RFX_ANIMATION_CYCLE
                                                                               : RFX_VIDEO_CYCLE,
                                     .layer = layer,
                                     .speed = rfx_over(rfx_whole(1), length),
                                     .laps = 1},
                         error);
}

static bool admit_reel(rfx_cast *cast, rfx_shot *shot, rfx_layer *layer, rfx_video_source *reel,
                       rfx_error *error)
{
    const rfx_video_source_info *facts = rfx_video_source_get_info(reel);
    const rfx_time_options *time = &cast->script->options.time;
    rfx_motion *motion = &cast->layout.motion;
    const bool sets_length =
        !time->frames && !rfx_is_given(time->duration) && !rfx_is_given(motion->running_time);
    layer->reel_kind = facts->kind;
    layer->has_sound = facts->has_sound;
    if (!rfx_video_source_get_length(reel, sets_length, &layer->reel_length, cast->watch, error) ||
        !check_skip(cast, layer, reel, error))
        return false;
    if (!rfx_is_given(motion->rate))
        motion->rate = facts->rate;
    if (!rfx_is_given(layer->reel_length))
        motion->has_open_reel = true;
    else if (!add_reel_cycle(motion, layer, error) ||
             (!motion->is_edited &&
              !rfx_video_source_get_frame_times(reel, &layer->frame_times, &layer->frame_count,
                                                cast->watch, error)))
        return false;
    shot->painter_bytes += 2 * rfx_picture_area(&layer->shape) * sizeof(rfx_pixel);
    return !facts->has_sound || layer->options.gain == 0 ||
           add_sound(cast, shot, layer, facts, layer->reel_length, error);
}

/* The newest layer becomes a scene of its still, which then takes over where the approach ends. */
static bool stand_picture_up(rfx_cast *cast, rfx_shot *shot, rfx_error *error)
{
    rfx_layer *layer = &shot->layers[shot->layer_count - 1], still = *layer;
    layer->order.stood_up = true;
    layer->order.blocky = still.filter == RFX_FILTER_NEAREST;
    /* The scene's own layer takes the zoom and the offset. */
    rfx_layer_options unmoved = still.options;
    unmoved.zoom = 1;
    unmoved.offset = (rfx_point_option){0};
    layer->order.place =
        rfx_place_layer(&unmoved, (rfx_size){still.shape.width, still.shape.height}, false,
                        &cast->layout.frame)
            .place;
    const rfx_source *source = take(cast, &layer->order, error);
    if (!source || !admit_scene(cast, shot, source, error) ||
        !rfx_restage_layer(layer, source, &cast->layout, error))
        return false;
    const rfx_scene_options *asked = &source->scene->options;
    const rfx_rational arrival = rfx_coarsened(rfx_minus(asked->camera_time, layer->lead));
    if (source->scene->ends_undistorted && !asked->eye.given && !asked->target.given &&
        rfx_scene_options_last_key_time(asked) == 0 && layer->link_count == 1 &&
        rfx_layer_shows(layer, arrival)) {
        layer->to = still.from = arrival;
        shot->layers[shot->layer_count++] = still;
    }
    return true;
}

/* Once, so that each frame need not read all of a large photo. */
static bool shrink_first(rfx_cast *cast, rfx_layer *layer, rfx_error *error)
{
    const rfx_size useful = rfx_useful_size(layer, &cast->layout.frame);
    if (layer->is_reel || !rfx_averages(layer->filter) || layer->links->step->effect->recolor ||
        (size_t)useful.width * (size_t)useful.height > rfx_picture_area(&layer->shape) / 2)
        return true;
    layer->texels = layer->order.shrunk_to = useful;
    return take(cast, &layer->order, error);
}

static bool check_palette(const rfx_layer *layer, const rfx_source *source, rfx_error *error)
{
    const int count = source->stored_palette.count;
    RFX_EACH (link, layer->links, layer->link_count)
        if (link->traits.file_colors > count)
            return count ? rfx_fail(error, "--entries: those of %s run from 0 to %d",
                                    layer->asked->input, count - 1)
                         : rfx_fail(error,
                                    "--entries: %s is not an indexed PNG, GIF or BMP; --range "
                                    "picks colours by brightness",
                                    layer->asked->input);
    return true;
}

static bool shows_a_seam(const rfx_layer *layer, const rfx_source *source)
{
    const rfx_link *link = layer->links;
    return !layer->asked->options.edge.given && !link->step->edge.given &&
           ((link->traits.scrolls_across && link->edges.across == RFX_EDGE_WRAP &&
             rfx_source_has_seam(source, RFX_ACROSS)) ||
            (link->traits.scrolls_down && link->edges.down == RFX_EDGE_WRAP &&
             rfx_source_has_seam(source, RFX_DOWN)));
}

static bool refuse_scene_option(const rfx_param *param, const char *input, rfx_error *error)
{
    return rfx_fail(error, "--%s is for a 3D model or the mirage, and %s is a picture", param->name,
                    rfx_input_name_for_path(input));
}

/* The layers of a parallax pack have one width and many heights. On a command line they keep the
 * scale of the first of them, and stand on the frame's bottom. */
static bool match_scale(rfx_cast *cast, const rfx_shot *shot, rfx_layer *layer,
                        const rfx_source *source, rfx_error *error)
{
    const rfx_settings *settings = &layer->asked->settings;
    if (cast->script->film || source->scene || rfx_settings_find(settings, "fit") ||
        rfx_settings_find(settings, "anchor"))
        return true;
    RFX_EACH (asked, shot->asked->layers, shot->asked->layer_count) {
        rfx_layer other;
        const rfx_source *others = NULL;
        if (asked == layer->asked)
            continue;
        if (!rfx_order_layer(&other, asked, is_at_the_back(cast->script, shot->asked, asked),
                             &cast->layout, error) ||
            !(others = take(cast, &other.order, error)))
            return false;
        if (others->scene || others->picture.width != source->picture.width)
            continue;
        const rfx_picture *first = asked < layer->asked ? &others->picture : &source->picture;
        layer->options.scaled_like = (rfx_size){first->width, first->height};
        layer->options.anchor = RFX_ANCHOR_BOTTOM;
        break;
    }
    return true;
}

static bool add_layer(rfx_cast *cast, rfx_shot *shot, const rfx_scripted_layer *asked,
                      rfx_error *error)
{
    rfx_layer *layer = &shot->layers[shot->layer_count++];
    const rfx_source *source = NULL;
    if (!rfx_keep_going(cast->watch, error) ||
        !rfx_order_layer(layer, asked, is_at_the_back(cast->script, shot->asked, asked),
                         &cast->layout, error) ||
        !(source = take(cast, &layer->order, error)) ||
        !match_scale(cast, shot, layer, source, error) ||
        !rfx_plan_layer(layer, source, &cast->layout, error) ||
        !check_palette(layer, source, error) ||
        (source->reel && !admit_reel(cast, shot, layer, source->reel, error)))
        return false;
    cast->has_alpha |= layer == shot->layers &&
                       (source->reel ? rfx_video_source_get_info(source->reel)->shows_alpha
                                     : !source->picture.opaque);
    if (!cast->untileable && shows_a_seam(layer, source))
        cast->untileable = layer;
    shot->painter_bytes += (layer->link_count - 1) * (size_t)layer->between.width *
                           (size_t)layer->between.height * sizeof(rfx_pixel);
    if (source->scene)
        return admit_scene(cast, shot, source, error);
    if (layer->order.mirage)
        return stand_picture_up(cast, shot, error);
    return asked->needs_scene ? refuse_scene_option(asked->needs_scene, asked->input, error)
                              : shrink_first(cast, layer, error);
}

static bool add_shot(rfx_cast *cast, const rfx_scripted_shot *asked, rfx_error *error)
{
    rfx_shot *shot = &cast->shots[cast->shot_count++];
    *shot = (rfx_shot){
        .asked = asked,
        .start = rfx_minus(asked->start, cast->origin),
        .overlap = cast->script->options.part.shot ? rfx_whole(0) : asked->transition.duration,
    };
    double *settles = &cast->layout.motion.settles;
    *settles =
        fmax(*settles, fmax(rfx_settings_end(&asked->settings), rfx_to_double(shot->overlap)));
    /* A still under the mirage makes two. */
    if (!RFX_NEW(&cast->layout.arena, shot->layers, 2 * asked->layer_count, error))
        return false;
    RFX_EACH (layer, asked->layers, asked->layer_count)
        if (!add_layer(cast, shot, layer, error))
            return rfx_blame(error, layer->place);
    return true;
}

bool rfx_load_cast(rfx_cast *cast, rfx_error *error)
{
    const rfx_script *script = cast->script;
    const int only = script->options.part.shot;
    const rfx_scripted_shot *first = &script->shots[only ? only - 1 : 0];
    const size_t count = only ? 1 : script->shot_count;
    cast->origin = first->start;
    cast->layout.index = cast->index;
    cast->layout.threads = cast->machine->threads;
    cast->layout.still_rate = rfx_is_given(script->options.time.fps) ? script->options.time.fps
                                                                     : rfx_whole(RFX_USUAL_RATE);
    cast->layout.motion = (rfx_motion){
        .is_edited = count > 1,
        .running_time = only ? first->options.duration : script->running_time,
        .settles = fmax(rfx_settings_end(&script->settings) - rfx_to_double(cast->origin), 0),
    };
    if (!choose_frame(cast, error) || !RFX_NEW(&cast->layout.arena, cast->shots, count, error))
        return false;
    RFX_EACH (shot, first, count) {
        if (!add_shot(cast, shot, error))
            return false;
        if (count > 1)
            let_go(cast);
    }
    /* A film's options stay the same from one --shot to the next. */
    return !script->needs_scene || script->film || cast->scene_figures.unit > 0 ||
           refuse_scene_option(script->needs_scene, first->layers->input, error);
}

void rfx_cast_free(rfx_cast *cast)
{
    let_go(cast);
    free(cast->held.items);
    free(cast->sounds.items);
    free(cast->layout.motion.cycles.items);
    rfx_arena_free(&cast->layout.arena);
    free(cast->notes_given.slots);
}
