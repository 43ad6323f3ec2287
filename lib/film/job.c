#include "film/job.h"

#include "scene/options.h"

#include <stdlib.h>
#include <string.h>

const char *rfx_version(void)
{
    return RFX_VERSION;
}

static const rfx_group *group_with(const char *name)
{
    size_t i = 0;
    while (rfx_group_at(i) && !rfx_param_find(rfx_group_at(i)->params, name))
        i++;
    return rfx_group_at(i);
}

static const rfx_param *shared_param(const char *name)
{
    return group_with(name) ? rfx_param_find(group_with(name)->params, name) : NULL;
}

static bool init(rfx_job *job, const char *input, rfx_error *error)
{
    return rfx_options_init(&job->options, error) && (job->input = rfx_print(error, "%s", input)) &&
           (job->effect_values = rfx_alloc(1, job->effect->values_size, error)) &&
           rfx_params_init(job->effect->info.params, job->effect_values, error);
}

rfx_job *rfx_job_create(const char *effect, const char *input, rfx_error *error)
{
    const rfx_effect *found = rfx_effect_named(effect, error);
    rfx_job *job = found ? rfx_alloc(1, sizeof *job, error) : NULL;
    if (!job)
        return NULL;
    job->effect = found;
    if (!init(job, input, error))
        rfx_job_destroy(&job);
    return job;
}

void rfx_job_destroy(rfx_job **job)
{
    if (!*job)
        return;
    rfx_options_free(&(*job)->options);
    rfx_texts_free(&(*job)->scene_settings);
    if ((*job)->effect_values)
        rfx_params_free((*job)->effect->info.params, (*job)->effect_values);
    free((*job)->effect_values);
    free((*job)->input);
    free(*job);
    *job = NULL;
}

static bool refuse_unknown(const rfx_job *job, const char *name, rfx_error *error)
{
    rfx_set_error(error, "%s has no option --%s", job->effect->info.name, name);
    for (size_t i = 0; rfx_effect_at(i); i++)
        if (rfx_param_find(rfx_effect_at(i)->params, name))
            rfx_extend_error(error, "; %s has", rfx_effect_at(i)->name);
    return false;
}

static bool keep_scene_setting(rfx_job *job, const rfx_param *param, const char *value,
                               rfx_error *error)
{
    rfx_scene_options trial = {0};
    const bool valid = rfx_param_store(param, value, &trial, error);
    rfx_scene_options_free(&trial);
    if (!valid || !rfx_texts_append(&job->scene_settings, param->name, error))
        return false;
    if (rfx_texts_append(&job->scene_settings, value, error))
        return true;
    free(job->scene_settings.items[--job->scene_settings.count]);
    return false;
}

bool rfx_job_set(rfx_job *job, const char *name, const char *value, rfx_error *error)
{
    const rfx_param *param = shared_param(name);
    if (param && group_with(name)->for_scenes)
        return keep_scene_setting(job, param, value, error);
    if (param)
        return rfx_param_store(param, value, &job->options, error);
    param = rfx_param_find(job->effect->info.params, name);
    if (!param)
        return refuse_unknown(job, name, error);
    if (!rfx_param_store(param, value, job->effect_values, error))
        return false;
    job->speed_given = job->speed_given || strcmp(name, "speed") == 0;
    return true;
}

rfx_edges rfx_job_edges(const rfx_job *job)
{
    rfx_options options = job->options;
    rfx_error cannot_fail;
    if (!options.layer.edge.given)
        rfx_param_store(shared_param("edge"), job->effect->info.edge, &options, &cannot_fail);
    return (rfx_edges){(rfx_edge)options.layer.edge.across, (rfx_edge)options.layer.edge.down};
}
