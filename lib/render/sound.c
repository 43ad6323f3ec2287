/* Which stretch of the soundtrack each output holds. */
#include "render/render.h"

static int64_t sample_at(const rfx_clip *film, int64_t frame)
{
    const rfx_timing *timing = &film->timing;
    return rfx_seconds_to_samples(
               rfx_rational_limit(rfx_rational_add(film->origin, timing->start))) +
           rfx_seconds_to_samples(rfx_rational_div(rfx_rational_int(frame), timing->fps));
}

/* One shot is heard as it is in the whole film. */
static rfx_sound sound_of(const rfx_render *render, const rfx_clip *film)
{
    const int64_t first = sample_at(film, film->first);
    const rfx_timing *timing = &film->timing;
    const int64_t pass = rfx_seconds_to_samples(
        rfx_rational_div(rfx_rational_int(timing->loop_frames), timing->fps));
    const int64_t end = sample_at(film, timing->frames);
    const int64_t films_end = render->project.options.part.shot
                                  ? rfx_seconds_to_samples(render->project.sequence->running_time)
                                  : 0;
    return (rfx_sound){
        .soundtrack = &render->soundtrack,
        .first = first,
        .count = sample_at(film, film->first + film->frames) - first,
        .end = pass ? rfx_seconds_to_samples(film->origin) + pass : RFX_MAX(end, films_end),
        .loop_length = pass,
    };
}

/* A reference in a format that we do not write may hold sound too. */
static bool takes_sound(const rfx_target *target)
{
    return target->plan.checked
               ? target->planned_as->open_muxer || target->planned_as == &rfx_null_format
               : target->output.format->open_muxer != NULL;
}

static bool add_tracks(rfx_render *render, size_t videos, rfx_sample_range range, rfx_error *error)
{
    const rfx_project *project = &render->project;
    const size_t count = project->track_count + videos;
    const rfx_audio_track **tracks =
        (const rfx_audio_track **)rfx_alloc(count + 1, sizeof(const rfx_audio_track *), error);
    if (!tracks)
        return false;
    for (size_t i = 0; i < count; i++)
        tracks[i] = i < videos ? &render->report.sounds.items[i] : &project->tracks[i - videos];
    const bool added =
        rfx_soundtrack_add_all(&render->soundtrack, tracks, count, range, &render->monitor, error);
    free((void *)tracks);
    return added;
}

bool rfx_render_plan_sound(rfx_render *render, rfx_error *error)
{
    const rfx_project *project = &render->project;
    const size_t videos = project->options.output.mute ? 0 : render->report.sounds.count;
    if (project->track_count + videos == 0)
        return true;
    int64_t first = INT64_MAX, end = 0;
    RFX_EACH (target, render->targets, render->target_count) {
        if (!takes_sound(target))
            continue;
        const rfx_sound sound = target->sound = sound_of(render, &target->film);
        target->output_sound = rfx_output_sound_init(&target->sound);
        target->clip.sound = &target->output_sound;
        target->plan.has_sound = !target->plan.checked;
        first = RFX_MIN(first, sound.loop_length ? sound.end - sound.loop_length : sound.first);
        end = RFX_MAX(end, sound.loop_length ? sound.end : sound.first + sound.count);
    }

    if (!add_tracks(render, end ? videos : 0, (rfx_sample_range){RFX_MIN(first, end), end}, error))
        return false;
    if (end == 0 && project->track_count && !project->tracks->place)
        rfx_monitor_note(&render->monitor,
                         "--audio: none of these outputs holds sound; a video does");
    return true;
}
