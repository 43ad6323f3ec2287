/* A film's timeline, as --dry-run shows it. */
#include "render/render.h"

bool rfx_render_shot(const rfx_render *render, size_t index, rfx_shot_plan *plan)
{
    size_t count;
    const rfx_spec *shot = rfx_project_drawn_shots(&render->project, &count);
    if (!render->project.film || index >= count)
        return false;
    shot += index;
    const bool is_alone = render->project.sequence->only_shot;
    const rfx_shot_options *options = shot->values;
    const rfx_transition_options *transition = rfx_shot_transition(shot)->values;
    const rfx_timing *timing = &render->targets->film.timing;
    const double overlap = is_alone ? 0 : rfx_rational_to_double(rfx_shot_transition_length(shot));
    *plan = (rfx_shot_plan){
        .number = (size_t)(shot - render->project.shots) + 1,
        .start = is_alone ? 0 : rfx_rational_to_double(options->start),
        .duration = rfx_rational_double_or(
            options->duration, (double)timing->frames / rfx_rational_to_double(timing->fps)),
        .transition = rfx_transition_params->choices[overlap > 0 ? transition->kind : RFX_CUT],
        .overlap = overlap,
        .layers = options->layer_count,
        .name = options->name,
        .bpm = rfx_rational_double_or(render->project.time_base.bpm, 0),
        .align = overlap > 0 && index > 0 && transition->align != RFX_OVERLAPPING
                     ? rfx_param_find(rfx_transition_params, "align")->choices[transition->align]
                     : NULL,
    };
    return true;
}
