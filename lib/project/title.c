#include "project/title.h"

#include "effect/scanline.h"
#include "source/text_style.h"

bool rfx_job_has_title(const rfx_job *job)
{
    return rfx_settings_find(&job->settings, rfx_text_option_params->name);
}

bool rfx_job_check_title(const rfx_job *job, rfx_error *error)
{
    RFX_EACH_SETTING (setting, &job->settings) {
        if (!rfx_text_owns_param(setting->param))
            continue;
        const char *name = rfx_param_find(rfx_text_option_params, setting->param->name)
                               ? setting->param->name
                           : rfx_param_find(rfx_font_params, setting->param->name) ? "font"
                                                                                   : "text-color";
        if (!job->effect)
            return rfx_fail(error,
                            "--%s is not for a film; give it a layer such as "
                            "{text: Hello, style: {size: 9%%}}",
                            name);
        if (!rfx_job_has_title(job))
            return rfx_fail(error, "--%s needs words; give them with --text", name);
    }
    return job->inputs.count || rfx_job_has_title(job) ||
           rfx_fail(error, "the job needs an input or a text");
}

bool rfx_project_add_title(rfx_project *project, const rfx_job *job, const rfx_node_kind *effect,
                           rfx_error *error)
{
    rfx_arena *arena = &project->arena;
    rfx_spec *spec = &project->shots->children->children[job->inputs.count];
    const rfx_setting fit = {rfx_param_find(rfx_layer_params, "fit"),
                             .text = rfx_text_source.default_fit};
    if (!rfx_text_spec_init(spec, &job->settings, arena, error))
        return false;
    /* An effect's defaults suit a whole screen, and would make one line of text unreadable. */
    rfx_text_values *values = spec->values;
    values->fills_frame = effect != &rfx_still_effect;
    /* It is then large, with room for the effect to move it. The job's options override these. */
    if (values->fills_frame) {
        values->size = (rfx_length){.share = 0.2};
        values->width = (rfx_length){.share = 0.75};
    }
    bool going = rfx_spec_wrap(spec, effect, arena, error) &&
                 rfx_project_add_layer(project,
                                       (rfx_project_layer){spec, project->shots->values,
                                                           .is_at_the_back = !job->inputs.count},
                                       error) &&
                 rfx_settings_put(&spec->settings, fit, arena, error);
    RFX_EACH_SETTING (setting, &job->settings) {
        rfx_setting own = *setting;
        if ((own.param = rfx_text_layer_param(setting->param)))
            going = going && rfx_settings_put(&spec->settings, own, arena, error);
    }
    return going;
}
