#include "project/job.h"

#include "project/options.h"
#include "project/registry.h"

#include <stdlib.h>
#include <string.h>

const char *rfx_version(void)
{
    return RFX_VERSION;
}

static rfx_job *create(const rfx_node_kind *effect, const char *input, rfx_error *error)
{
    rfx_job *job = rfx_alloc(1, sizeof *job, error);
    if (job)
        job->effect = effect;
    if (job && input && !rfx_strings_append(&job->inputs, input, error))
        rfx_job_destroy(&job);
    return job;
}

rfx_job *rfx_job_create(const char *effect, const char *input, rfx_error *error)
{
    const rfx_node_kind *found = rfx_effect_named(effect, error);
    return found ? create(found, input, error) : NULL;
}

rfx_job *rfx_job_create_film(const char *path, rfx_error *error)
{
    return create(NULL, path, error);
}

rfx_job *rfx_job_copy(const rfx_job *job, rfx_error *error)
{
    rfx_job *copy = create(job->effect, NULL, error);
    if (!copy)
        return NULL;
    copy->file = job->file;
    copy->each_in_file = job->each_in_file;
    bool going = true;
    RFX_EACH (input, job->inputs.items, job->inputs.count)
        going = going && rfx_strings_append(&copy->inputs, *input, error);
    RFX_EACH_SETTING (setting, &job->settings)
        going = going && rfx_settings_append(&copy->settings, *setting, &copy->arena, error);
    if (!going)
        rfx_job_destroy(&copy);
    return copy;
}

bool rfx_job_add_input(rfx_job *job, const char *input, rfx_error *error)
{
    return job->effect
               ? rfx_strings_append(&job->inputs, input, error)
               : rfx_fail(error, "render takes one film, so what is '%s'? An output goes after -o",
                          input);
}

void rfx_job_destroy(rfx_job **job)
{
    if (!*job)
        return;
    rfx_strings_free(&(*job)->inputs);
    rfx_arena_free(&(*job)->arena);
    free(*job);
    *job = NULL;
}

static const rfx_param *own_param(const rfx_job *job, const char *name)
{
    return job->effect ? rfx_param_find(job->effect->info.params, name) : NULL;
}

const rfx_param *rfx_job_param(const rfx_job *job, const char *name, rfx_error *error)
{
    const rfx_param *param = own_param(job, name);
    if (param)
        return param;
    rfx_scope scope;
    param = rfx_shared_param(name, &scope);
    if (param && scope == RFX_OF_BATCH) {
        rfx_error_set(error, "--%s is for `rasterfx batch` and --each", name);
        return NULL;
    }
    if (param)
        return param;
    rfx_error_set(error, "%s has no option --%s", job->effect ? job->effect->info.name : "render",
                  name);
    if (!job->effect)
        rfx_error_append(error, "; give it to a layer in the film, as a variable if it varies");
    for (size_t i = 0; job->effect && rfx_effect_at(i); i++)
        if (rfx_param_find(rfx_effect_at(i)->params, name))
            rfx_error_append(error, "; %s has", rfx_effect_at(i)->name);
    return NULL;
}

bool rfx_job_set(rfx_job *job, const char *name, const char *value, rfx_error *error)
{
    const rfx_param *param = rfx_job_param(job, name, error);
    return param && rfx_param_check(param, value, error) &&
           rfx_settings_append(&job->settings, (rfx_setting){param, .text = value}, &job->arena,
                               error);
}

bool rfx_job_set_var(rfx_job *job, const char *name, const char *value, rfx_error *error)
{
    char *pair = rfx_asprintf(error, "%s=%s", name, value);
    const bool is_set = pair && rfx_job_set(job, "set", pair, error);
    free(pair);
    return is_set;
}

static const char *quantity_set_by(const rfx_param *param)
{
    if (strcmp(param->name, "frames") == 0 || strcmp(param->name, "loops") == 0)
        return "duration";
    return strcmp(param->name, "scale") == 0 ? "size" : param->name;
}

void rfx_remove_alternatives(rfx_settings *settings, const rfx_param *param)
{
    for (size_t i = 0; i < settings->count;) {
        if (strcmp(quantity_set_by(settings->items[i].param), quantity_set_by(param)) == 0)
            rfx_settings_remove(settings, settings->items[i].param);
        else
            i++;
    }
}

bool rfx_job_add_shared(rfx_job *job, const rfx_settings *shared, rfx_error *error)
{
    RFX_EACH_SETTING (setting, shared)
        if (!rfx_param_is_repeatable(setting->param))
            rfx_remove_alternatives(&job->settings, setting->param);
    RFX_EACH_SETTING (setting, shared) {
        const char *name = setting->param->name;
        const bool added = own_param(job, name) ? rfx_job_set(job, name, setting->text, error)
                                                : (job->effect && strcmp(name, "set") == 0) ||
                                                      rfx_settings_append(&job->settings, *setting,
                                                                          &job->arena, error);
        if (!added)
            return false;
    }
    return true;
}
