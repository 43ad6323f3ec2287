/* Which stretch of the soundtrack each output holds. */
#include "render/render.h"

static int64_t sample_at(const rfx_render *render, const rfx_timing *timing, int64_t frame)
{
    return rfx_samples_in(rfx_coarsened(rfx_plus(render->cast.origin, timing->start))) +
           rfx_samples_in(rfx_over(rfx_whole(frame), timing->fps));
}

/* One shot is heard as it is in the whole film. */
static rfx_sound sound_of(const rfx_render *render, const rfx_film *film)
{
    const int64_t first = sample_at(render, &film->timing, film->first);
    const rfx_timing *timing = &film->timing;
    const int64_t pass = rfx_samples_in(rfx_over(rfx_whole(timing->pass), timing->fps));
    const int64_t end = sample_at(render, timing, timing->frames);
    const int64_t films_end =
        render->script.options.part.shot ? rfx_samples_in(render->script.running_time) : 0;
    return (rfx_sound){
        .soundtrack = &render->soundtrack,
        .first = first,
        .count = sample_at(render, &film->timing, film->first + film->frames) - first,
        .end = pass ? rfx_samples_in(render->cast.origin) + pass : RFX_MAX(end, films_end),
        .pass = pass,
    };
}

bool rfx_plan_sound(rfx_render *render, rfx_error *error)
{
    const rfx_script *script = &render->script;
    const size_t videos = script->options.output.mute ? 0 : render->cast.sounds.count;
    if (script->track_count + videos == 0)
        return true;
    int64_t needed = 0;
    RFX_EACH (aim, render->targets, render->target_count) {
        if (!aim->output.format->open_muxer)
            continue;
        aim->sound = sound_of(render, &aim->film);
        aim->feed.sound = &aim->sound;
        aim->plan.has_sound = true;
        needed =
            RFX_MAX(needed, aim->sound.pass ? aim->sound.end : aim->sound.first + aim->sound.count);
    }
    RFX_EACH (track, script->tracks, script->track_count)
        if (!rfx_add_track(&render->soundtrack, track, needed, &render->watch, error))
            return false;
    RFX_EACH (track, render->cast.sounds.items, needed ? videos : 0)
        if (!rfx_add_track(&render->soundtrack, track, needed, &render->watch, error))
            return false;
    if (needed == 0 && script->track_count && !script->tracks->place)
        rfx_note(&render->watch, "--audio: none of these outputs holds sound; a video does");
    return true;
}
