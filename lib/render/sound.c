/* Which stretch of the soundtrack each output holds. */
#include "audio/level_meter.h"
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

typedef struct track_list {
    const rfx_audio_track *items;
    size_t count;
} track_list;

static track_list videos_of(const rfx_report *report)
{
    return (track_list){report->sounds.items, report->sounds.count};
}

static bool add_tracks(rfx_soundtrack *soundtrack, track_list own, track_list videos,
                       rfx_sample_range range, const rfx_monitor *monitor, rfx_error *error)
{
    const size_t count = own.count + videos.count;
    const rfx_audio_track **tracks =
        (const rfx_audio_track **)rfx_alloc(count + 1, sizeof(const rfx_audio_track *), error);
    if (!tracks)
        return false;
    for (size_t i = 0; i < count; i++)
        tracks[i] = i < videos.count ? &videos.items[i] : &own.items[i - videos.count];
    const bool added = rfx_soundtrack_add_all(soundtrack, tracks, count, range, monitor, error);
    free((void *)tracks);
    return added;
}

/* A film with no duration may be previewed at any length, so the sound's own length counts. */
enum { MOST_UNTIMED_SAMPLES = 600 * RFX_SAMPLE_RATE };

bool rfx_render_measure_levels(rfx_render *render, rfx_sound_levels *levels, rfx_error *error)
{
    const rfx_project *project = &render->project;
    rfx_film_mix *mix = &render->whole_mix;
    *levels = (rfx_sound_levels){0};
    if (!rfx_film_mix_plan(mix, project, &render->graph, error))
        return false;
    const track_list own = project->track_count
                               ? (track_list){project->tracks, project->track_count}
                               : (track_list){project->film_tracks, project->film_track_count};
    if (own.count + mix->report.sounds.count == 0)
        return true;
    rfx_soundtrack *soundtrack = &render->soundtrack;
    const int64_t reach = rfx_seconds_to_samples(mix->reach),
                  most = rfx_rational_is_set(project->sequence->running_time)
                             ? 0
                             : MOST_UNTIMED_SAMPLES;
    int64_t end = rfx_seconds_to_samples(mix->length);
    if (!add_tracks(soundtrack, own, videos_of(&mix->report),
                    (rfx_sample_range){0, RFX_MAX(RFX_MAX(end, reach), most)}, &mix->monitor,
                    error))
        return false;
    RFX_EACH (voice, soundtrack->voices.items, soundtrack->voices.count)
        end = RFX_MAX(end, RFX_MIN(rfx_voice_end(voice), most));
    const rfx_sound sound = {soundtrack, .count = RFX_MAX(end, reach), .end = end,
                             .overload = RFX_OVERLOAD_KEPT};
    const bool measured =
        rfx_sound_measure_levels(&sound, levels, &mix->graph.arena, &mix->monitor, error);
    /* The outputs add their own voices, and find the samples decoded. */
    soundtrack->voices.count = 0;
    return measured;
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

    if (!add_tracks(&render->soundtrack, (track_list){project->tracks, project->track_count},
                    (track_list){render->report.sounds.items, end ? videos : 0},
                    (rfx_sample_range){RFX_MIN(first, end), end}, &render->monitor, error))
        return false;
    if (end == 0 && project->track_count && !project->tracks->place)
        rfx_monitor_note(&render->monitor,
                         "--audio: none of these outputs holds sound; a video does");
    return true;
}
