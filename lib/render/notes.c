/* What a user should know about a render that will work: seams, videos that run out, and options
 * that change nothing. */
#include "render/render.h"

#define EACH_LAYER(shot, layer, cast)                  \
    RFX_EACH (shot, (cast)->shots, (cast)->shot_count) \
        RFX_EACH (layer, (shot)->layers, (shot)->layer_count)

static void note_at(const rfx_render *render, const char *place, rfx_error note)
{
    rfx_blame(&note, place);
    rfx_note(&render->watch, "%s", note.message);
}

static void note_seam(const rfx_render *render)
{
    const rfx_layer *layer = render->cast.untileable;
    if (rfx_motion_jumps(&render->targets->film.motion) && render->targets->plan.frames > 1 &&
        !render->script.film)
        rfx_note(&render->watch,
                 "the picture jumps back at the end of each lap; to loop smoothly, it must move by "
                 "whole widths or heights, under --edge wrap or mirror");
    if (layer)
        rfx_note(&render->watch, "%s: it does not tile, so a seam will show; %s hides it",
                 rfx_input_name_for_path(layer->asked->input),
                 render->script.film ? "`edge: mirror`" : "--edge mirror");
}

static void note_short_shot(const rfx_render *render)
{
    const rfx_rational frame = rfx_over(rfx_whole(1), render->targets->film.timing.fps);
    RFX_EACH (shot, render->cast.shots, render->cast.shot_count > 1 ? render->cast.shot_count : 0) {
        if (rfx_is_less(shot->asked->options.duration, frame)) {
            rfx_note(&render->watch, "%s: this shot is shorter than a frame, and may never show",
                     shot->asked->place);
            return;
        }
    }
}

/* The shot's time of the last frame that shows the layer. */
static double last_moment(const rfx_render *render, const rfx_shot *shot, const rfx_layer *layer)
{
    const rfx_timing *timing = &render->targets->film.timing;
    const double fps = rfx_to_double(timing->fps), start = rfx_to_double(shot->start);
    const double first = timing->pass ? 0 : rfx_to_double(timing->start);
    const double end =
        start +
        fmin(rfx_given_or(layer->to, INFINITY),
             render->cast.shot_count > 1 ? rfx_to_double(shot->asked->options.duration) : INFINITY);
    const double frames = (double)(timing->pass ? timing->pass : timing->frames);
    return first + (fmin(frames, ceil((end - first) * fps - 1e-6)) - 1) / fps - start;
}

static void note_videos_that_run_out(const rfx_render *render)
{
    if (render->script.options.time.loops && !render->targets->film.timing.pass)
        return;
    EACH_LAYER (shot, layer, &render->cast) {
        if (!rfx_is_given(layer->reel_length) || layer->reel_kind != RFX_VIDEO)
            continue;
        const double end = rfx_to_double(rfx_minus(layer->reel_length, layer->lead));
        rfx_error note;
        rfx_set_error(&note, "%s: the video runs out %g s into the %s, and starts again",
                      rfx_input_name_for_path(layer->asked->input), end,
                      render->script.film ? "shot" : "clip");
        if (last_moment(render, shot, layer) > end - 1e-6)
            note_at(render, layer->asked->place, note);
    }
}

static bool is_sequence(const rfx_layer *layer)
{
    return layer->is_reel && layer->reel_kind == RFX_STILLS;
}

static bool has_sound(const rfx_layer *layer)
{
    return layer->has_sound;
}

static bool has_clock(const rfx_layer *layer)
{
    return layer->is_reel || layer->is_scene || layer->order.mirage;
}

static bool is_scene(const rfx_layer *layer)
{
    return (layer->is_scene && !layer->order.stood_up) || layer->order.mirage;
}

static bool is_picture(const rfx_layer *layer)
{
    return !layer->is_scene || layer->order.stood_up;
}

typedef struct layer_option {
    const char *name;
    bool (*applies)(const rfx_layer *layer);
    const char *purpose;
} layer_option;

static const layer_option LAYER_OPTIONS[] = {
    {"sequence-fps", is_sequence, "numbered pictures"},
    {"gain", has_sound, "a video's own sound"},
    {"track", has_sound, "a video's own sound"},
    {"skip", has_clock, "a video, an animation or a scene"},
    {"sky", is_scene, "a 3D scene"},
    {"fit", is_picture, "a picture or a video"},
};

/* An option for all layers does something if it suits any. One note for each option is enough. */
static void note_layer_option(const rfx_render *render, const layer_option *option)
{
    const rfx_script *script = &render->script;
    const bool is_from_job = rfx_settings_find(&script->layer_overrides, option->name);
    const bool is_for_all = is_from_job || strcmp(option->name, "fit") == 0;
    const rfx_layer *idle = NULL;
    EACH_LAYER (shot, layer, &render->cast) {
        if (is_for_all && (option->applies(layer) || script->options.part.shot))
            return;
        if (!idle && !option->applies(layer) &&
            rfx_settings_find(&layer->asked->settings, option->name))
            idle = layer;
    }
    rfx_error note;
    rfx_set_error(&note, "--%s does nothing here: it is for %s", option->name, option->purpose);
    if (idle)
        note_at(render, is_from_job ? NULL : idle->asked->place, note);
}

static void note_if_idle(const rfx_render *render, const char *name, bool is_used, const char *why)
{
    if (!is_used && rfx_settings_find(&render->script.settings, name))
        rfx_note(&render->watch, "--%s does nothing here: %s", name, why);
}

static void note_output_options(const rfx_render *render)
{
    const rfx_options *options = &render->script.options;
    const char *evidence = options->output.update ? NULL : options->compare.evidence;
    bool encodes = evidence, is_lossy = evidence, has_sequence = evidence, has_frames = false;
    RFX_EACH (aim, render->targets, render->target_count) {
        const rfx_format *format = aim->output.format;
        encodes |= format->takes_encoder_options;
        is_lossy |= format->takes_encoder_options || format == &rfx_webp_format;
        has_sequence |= format->storage == RFX_STORED_AS_SEQUENCE;
        has_frames |= aim->film.timing.frames > 1;
    }
    note_if_idle(render, "crf", is_lossy, "it is for an MP4, a WebM, a WebP or a --codec");
    note_if_idle(render, "codec", encodes, "it is for an MP4, a WebM, a MOV or an MKV");
    for (const char *const *name = RFX_CHOICES("preset", "codec-option"); *name; name++)
        note_if_idle(render, *name, encodes, "it is for an MP4, a WebM or a --codec");
    note_if_idle(render, "replace", has_sequence || !options->output.replace,
                 "it is for a PNG sequence, and other outputs are always replaced");
    note_if_idle(render, "seamless", has_frames || !options->time.seamless,
                 "there is only one frame");
    note_if_idle(render, "mute",
                 render->script.film_track_count || render->cast.sounds.count ||
                     options->part.shot || options->output.check || !options->output.mute,
                 "no video or film has sound of its own");
    for (const char *const *name =
             RFX_CHOICES("tolerance", "max-pixels", "min-psnr", "min-ssim", "evidence", "junit");
         *name; name++)
        note_if_idle(render, *name, !options->output.update, "--update compares nothing");
}

void rfx_render_give_notes(const rfx_render *render)
{
    RFX_EACH (option, LAYER_OPTIONS, RFX_COUNT(LAYER_OPTIONS))
        note_layer_option(render, option);
    note_output_options(render);
    note_videos_that_run_out(render);
    note_seam(render);
    note_short_shot(render);
}
