/* What a user should know about a render that will work: seams, videos that run out, and options
 * that change nothing. */
#include "base/text.h"
#include "graph/playback.h"
#include "render/render.h"

#include <math.h>

#define EACH_LAYER(layer, render) \
    RFX_EACH (layer, (render)->report.layers.items, (render)->report.layers.count)

static void note_at(const rfx_render *render, const char *place, const char *note)
{
    rfx_monitor_note(&render->monitor, "%s%s%s", place ? place : "", place ? ": " : "", note);
}

static void note_seam(const rfx_render *render)
{
    const char *untileable = render->report.untileable;
    if (rfx_motion_jumps(&render->targets->film.motion) && render->targets->plan.frames > 1 &&
        !render->project.film)
        rfx_monitor_note(
            &render->monitor,
            "the picture jumps back at the end of each lap; to loop smoothly, it must move by "
            "whole widths or heights, under --edge wrap or mirror");
    if (untileable)
        rfx_monitor_note(&render->monitor, "%s: it does not tile, so a seam will show; %s hides it",
                         untileable, render->project.film ? "`edge: mirror`" : "--edge mirror");
}

/* Only a file that repeats for ever shows the jump. */
static void note_cut_laps(const rfx_render *render)
{
    RFX_EACH (target, render->targets, render->project.options.output.paths.count)
        if (target->output.format->loops && target->film.timing.is_cut_mid_lap &&
            target->plan.frames > 1)
            note_at(render, rfx_target_name(target),
                    "it ends part of the way through a lap, so it jumps each time it repeats; "
                    "--seamless closes the loop");
}

static void note_short_shot(const rfx_render *render)
{
    const rfx_rational frame =
        rfx_rational_div(rfx_rational_int(1), render->targets->film.timing.fps);
    RFX_EACH (shot, render->project.shots,
              render->graph.has_one_shot ? 0 : render->project.shot_count) {
        const rfx_shot_options *options = shot->values;
        if (rfx_rational_less(options->duration, frame)) {
            note_at(render, options->place,
                    "this shot is shorter than a frame, and may never show");
            return;
        }
    }
}

/* The shot's time of the last frame that shows the layer. */
static double last_moment(const rfx_render *render, const rfx_layer *layer)
{
    const rfx_clip *film = &render->targets->film;
    const rfx_timing *timing = &film->timing;
    const double fps = rfx_rational_to_double(timing->fps),
                 start = rfx_rational_to_double(rfx_rational_sub(layer->shot->start, film->origin));
    const double first = timing->loop_frames ? 0 : rfx_rational_to_double(timing->start);
    const double end =
        start +
        fmin(rfx_rational_double_or(layer->options->to, INFINITY),
             render->graph.has_one_shot ? INFINITY : rfx_rational_to_double(layer->shot->duration));
    const double frames = (double)(timing->loop_frames ? timing->loop_frames : timing->frames);
    return first + (fmin(frames, ceil((end - first) * fps - 1e-6)) - 1) / fps - start;
}

static void note_if_video_runs_out(const rfx_render *render, const rfx_layer *layer)
{
    if (!layer->plays_once || !rfx_rational_is_set(layer->playback->period) ||
        rfx_settings_find(&layer->spec->settings, "play") ||
        (render->project.options.time.loops && !render->targets->film.timing.loop_frames))
        return;
    const double end = rfx_rational_double_or(
        rfx_playback_reaches(layer->playback, layer->playback->period), INFINITY);
    if (last_moment(render, layer) > end - 1e-6)
        note_at(render, layer->spec->place,
                rfx_text_format("%s: the video runs out %g s into the %s, and starts again",
                                layer->name, end, render->project.film ? "shot" : "clip")
                    .chars);
}

static void note_if_sound_is_left_out(const rfx_render *render, const rfx_layer *layer)
{
    bool is_heard = false;
    RFX_EACH (target, render->targets, render->target_count)
        is_heard |= target->output.format->open_muxer && !render->project.options.output.mute;
    if (layer->features[RFX_FEATURE_SOUND] && layer->options->gain != 0 && layer->playback &&
        !rfx_playback_is_steady_forward(layer->playback) && is_heard)
        note_at(render, layer->spec->place,
                rfx_text_format("%s: its sound is left out, as that follows only a constant rate "
                                "above 0",
                                layer->name)
                    .chars);
}

typedef struct layer_option {
    const char *name;
    rfx_feature needs;
    const char *purpose;
} layer_option;

static const layer_option LAYER_OPTIONS[] = {
    {"sequence-fps", RFX_FEATURE_SEQUENCE, "numbered pictures, an animation or a sprite"},
    {"gain", RFX_FEATURE_SOUND, "a video's own sound"},
    {"track", RFX_FEATURE_SOUND, "a video's own sound"},
    {"skip", RFX_FEATURE_CLOCK, "a video, an animation or a scene"},
    {"rate", RFX_FEATURE_RATE, "a video, an animation, a sprite, a film or a scene"},
    {"play", RFX_FEATURE_PLAY, "a video, an animation, a sprite or a film"},
    {"cells", RFX_FEATURE_GRID, "a still picture"},
    {"cell", RFX_FEATURE_CELLS, "a picture of several `cells`, or a sprite sheet's JSON"},
    {"tag", RFX_FEATURE_SHEET, "a sprite sheet's JSON"},
    {"sky", RFX_FEATURE_SCENE, "a 3D scene"},
    {"fit", RFX_FEATURE_FIT, "a picture or a video"},
};

/* An option that is given to all layers gets a note only if none uses it. */
static void note_layer_option(const rfx_render *render, const layer_option *option)
{
    const rfx_project *project = &render->project;
    const bool is_from_job = rfx_settings_find(&project->layer_overrides, option->name);
    const bool is_for_all = is_from_job || strcmp(option->name, "fit") == 0;
    const rfx_layer *unused_by = NULL;
    EACH_LAYER (layer, render) {
        if (is_for_all && ((*layer)->features[option->needs] || project->options.part.shot))
            return;
        if (!unused_by && !(*layer)->features[option->needs] &&
            rfx_settings_find(&(*layer)->spec->settings, option->name))
            unused_by = *layer;
    }
    const char *place = unused_by && !is_from_job ? unused_by->spec->place : NULL;
    if (unused_by)
        note_at(render, place,
                rfx_text_format("%s%s does nothing here: it is for %s", place ? "" : "--",
                                option->name, option->purpose)
                    .chars);
}

static void note_if_unused(const rfx_render *render, const char *name, bool is_used,
                           const char *why)
{
    if (!is_used && rfx_settings_find(&render->project.settings, name))
        rfx_monitor_note(&render->monitor, "--%s does nothing here: %s", name, why);
}

static void note_output_options(const rfx_render *render)
{
    const rfx_options *options = &render->project.options;
    const char *evidence = options->output.update ? NULL : options->compare.evidence;
    bool encodes = evidence, is_lossy = evidence, has_sequence = evidence, has_frames = false;
    bool has_gif = evidence;
    RFX_EACH (target, render->targets, render->target_count) {
        const rfx_format *format = target->output.format;
        has_gif |= format->id == RFX_FORMAT_GIF;
        encodes |= format->takes_encoder_options;
        is_lossy |= format->takes_encoder_options || format == &rfx_webp_format;
        has_sequence |= format->storage == RFX_STORED_AS_SEQUENCE;
        has_frames |= target->film.timing.frames > 1;
    }
    note_if_unused(render, "crf", is_lossy, "it is for an MP4, a WebM, a WebP or a --codec");
    note_if_unused(render, "codec", encodes, "it is for an MP4, a WebM, a MOV or an MKV");
    for (const char *const *name = RFX_CHOICES("preset", "codec-option"); *name; name++)
        note_if_unused(render, *name, encodes, "it is for an MP4, a WebM or a --codec");
    for (const char *const *name = RFX_CHOICES("gif-colors", "gif-dither", "gif-lossy"); *name;
         name++)
        note_if_unused(render, *name, has_gif, "it is for a GIF");
    note_if_unused(render, "replace", has_sequence || !options->output.replace,
                   "it is for a PNG sequence, and other outputs are always replaced");
    note_if_unused(render, "seamless", has_frames || !options->time.seamless,
                   "there is only one frame");
    note_if_unused(render, "mute",
                   render->project.film_track_count || render->report.sounds.count ||
                       options->part.shot || options->output.check || !options->output.mute,
                   "no video or film has sound of its own");
}

static void note_unchecked_sound(const rfx_render *render)
{
    const rfx_output_options *options = &render->project.options.output;
    if (options->check && !options->mute &&
        (render->project.track_count || render->report.sounds.count) &&
        !rfx_target_takes_sound(&render->targets[render->target_count - 1]))
        note_at(render, options->check,
                "this format holds no sound, so only the pictures are checked; an .mkv holds both");
}

void rfx_render_give_notes(const rfx_render *render)
{
    RFX_EACH (option, LAYER_OPTIONS, RFX_COUNT(LAYER_OPTIONS))
        note_layer_option(render, option);
    note_output_options(render);
    note_unchecked_sound(render);
    EACH_LAYER (layer, render) {
        note_if_video_runs_out(render, *layer);
        note_if_sound_is_left_out(render, *layer);
    }
    note_seam(render);
    note_cut_laps(render);
    note_short_shot(render);
}
