#include "project/clocks.h"

static const rfx_clock *add_clock(rfx_project *project, rfx_rational start, rfx_rational duration,
                                  rfx_error *error)
{
    const rfx_time_options *time = &project->options.time;
    if (!rfx_rational_is_set(duration) && rfx_rational_is_set(time->duration))
        duration = rfx_rational_add(rfx_rational_or_zero(time->start), time->duration);
    const rfx_clock clock = {&project->clock, start, duration};
    return rfx_arena_copy(&project->arena, &clock, sizeof clock, error);
}

static rfx_time_range intersect(rfx_time_range range, rfx_rational from, rfx_rational to)
{
    if (rfx_rational_is_set(from) && rfx_rational_less(range.from, from))
        range.from = from;
    if (rfx_rational_is_set(to) &&
        (!rfx_rational_is_set(range.to) || rfx_rational_less(to, range.to)))
        range.to = to;
    return range;
}

static bool store_again(rfx_spec *spec, rfx_error *error)
{
    RFX_EACH_SETTING (setting, &spec->settings)
        if (!setting->text && !rfx_setting_store(setting, spec->values, error))
            return false;
    return !spec->kind->check || spec->kind->check(spec->values, error);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static bool compile(rfx_project *project, rfx_spec *spec, const rfx_clock *clock,
                    rfx_time_range shown, rfx_error *error)
{
    if (spec->kind == &rfx_shot_kind) {
        const rfx_shot_options *shot = spec->values;
        if (!(clock = add_clock(project, shot->start, shot->duration, error)))
            return false;
        shown = (rfx_time_range){rfx_rational_int(0), shot->duration};
    } else if (spec->kind == &rfx_placement_kind) {
        const rfx_layer_options *layer = spec->values;
        shown = intersect(shown, layer->from, layer->to);
    }
    spec->clock = clock;
    spec->shown = shown;
    const rfx_time_range sampled = intersect(shown, shown.from, clock->duration);
    bool going =
        rfx_settings_compile(&spec->settings, clock, sampled, &project->arena, error) &&
        rfx_settings_compile(&spec->other_settings, clock, sampled, &project->arena, error) &&
        store_again(spec, error);
    RFX_EACH (child, spec->children, spec->child_count)
        going = going && compile(project, child, clock, shown, error);
    return going || rfx_error_prefix(error, spec->place);
}

static rfx_rational clock_start_of(const rfx_audio_track *track)
{
    return track->shot ? track->shot->start : rfx_rational_int(0);
}

/* On the track's own clock. */
static rfx_time_range heard_range(const rfx_audio_track *track)
{
    const rfx_rational start = clock_start_of(track), to = track->options.to;
    return (rfx_time_range){rfx_rational_sub(rfx_rational_or_zero(track->options.offset), start),
                            rfx_rational_is_set(to) ? rfx_rational_sub(to, start) : to};
}

/* The mixer reads a gain at the film's time. */
static bool compile_gain(rfx_project *project, rfx_audio_track *track, const rfx_clock *film,
                         rfx_error *error)
{
    const rfx_clock *clock =
        track->shot ? add_clock(project, track->shot->start, track->shot->duration, error) : film;
    if (!clock ||
        !rfx_settings_compile(&track->settings, clock, heard_range(track), &project->arena, error))
        return rfx_error_prefix(error, track->place);
    RFX_EACH_SETTING (setting, &track->settings)
        if (rfx_value_is_formula(&setting->value))
            rfx_value_retime(&setting->value, rfx_rational_to_double(clock->start), 1);
    return true;
}

bool rfx_project_compile_formulas(rfx_project *project, rfx_error *error)
{
    project->clock.time_base = project->time_base;
    if (!rfx_rational_is_set(project->time_base.fps))
        project->clock.time_base.fps = rfx_rational_int(RFX_USUAL_RATE);
    project->clock.levels = &project->sound_levels;
    for (const rfx_project *outer = project->outer; outer; outer = outer->outer)
        project->clock.levels = &outer->sound_levels;

    const rfx_time_range whole = {rfx_rational_int(0), project->sequence->running_time};
    const rfx_clock *film = add_clock(project, whole.from, whole.to, error);
    bool going = film && compile(project, &project->root, film, whole, error);
    RFX_EACH (track, project->tracks, rfx_project_count_all_tracks(project))
        going = going && compile_gain(project, track, film, error);
    return going;
}

bool rfx_project_add_gain_formulas(const rfx_project *project, rfx_graph *graph, rfx_error *error)
{
    bool going = true;
    RFX_EACH (track, project->tracks, project->track_count)
        going = going && rfx_graph_add_formulas(graph, &track->settings, heard_range(track),
                                                track->place, error);
    return going;
}
