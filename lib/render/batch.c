/* Many jobs in one process, with one context. */
#include "render/batch.h"

#include "source/yaml_file.h"

#include <stdlib.h>

rfx_batch *rfx_batch_create(const char *path, rfx_error *error)
{
    rfx_batch *batch = rfx_alloc(1, sizeof *batch, error);
    if (batch && !((batch->context = rfx_context_create(error)) &&
                   (batch->path = rfx_arena_strdup(&batch->arena, path, error)) &&
                   rfx_load_yaml_file(&batch->yaml, batch->path, error))) {
        batch->yaml = (rfx_yaml){0};
        rfx_batch_destroy(&batch);
    }
    if (batch && !rfx_yaml_expect(&batch->yaml, rfx_yaml_root(&batch->yaml), YAML_SEQUENCE_NODE,
                                  "a batch")) {
        rfx_error_append(error, ", of jobs; a film is for `rasterfx render`");
        rfx_batch_destroy(&batch);
    }
    return batch;
}

rfx_batch *rfx_batch_create_each(const rfx_job *job, rfx_error *error)
{
    if (!rfx_job_has_each(job)) {
        rfx_error_set(error, "the job has no option `each`; call rfx_render_create");
        return NULL;
    }
    const rfx_setting *threads = rfx_settings_find(&job->settings, "threads");
    rfx_batch *batch = rfx_alloc(1, sizeof *batch, error);
    if (batch &&
        !((batch->context = rfx_context_create(error)) && (batch->job = rfx_job_copy(job, error)) &&
          (!threads || rfx_setting_store(threads, &batch->options, error))))
        rfx_batch_destroy(&batch);
    return batch;
}

void rfx_batch_destroy(rfx_batch **batch)
{
    if (!*batch)
        return;
    rfx_context_destroy(&(*batch)->context);
    rfx_yaml_free(&(*batch)->yaml);
    rfx_job_destroy(&(*batch)->job);
    rfx_arena_free(&(*batch)->arena);
    free(*batch);
    *batch = NULL;
}

bool rfx_batch_set(rfx_batch *batch, const char *name, const char *value, rfx_error *error)
{
    rfx_scope scope;
    const rfx_param *param = rfx_shared_param(name, &scope);
    if (!param || (rfx_param_is_path(param) && scope == RFX_OF_FILM && param != rfx_cache_params))
        return rfx_fail(error, "batch has no option --%s; give it to each job in the file", name);
    if (scope == RFX_OF_BATCH || strcmp(name, "threads") == 0)
        return rfx_param_store(param, value, &batch->options, error);
    return rfx_param_check(param, value, error) &&
           rfx_settings_append(&batch->shared, (rfx_setting){param, .text = value}, &batch->arena,
                               error);
}

void rfx_batch_cancel(rfx_batch *batch)
{
    rfx_context_cancel(batch->context);
}

bool rfx_batch_skips(const rfx_batch *batch, const rfx_render *render)
{
    bool done = batch->options.output.skip_existing;
    RFX_EACH (target, render->targets, render->target_count)
        done = done && rfx_output_exists(&target->output, target->film.first, target->plan.frames);
    return done;
}

bool rfx_batch_load(const rfx_batch *batch, rfx_render *render, rfx_strings *notes,
                    rfx_error *error)
{
    render->monitor.observer =
        (rfx_observer){.note = notes ? rfx_collect_note : NULL, .context = notes};
    render->machine.threads = batch->threads;
    return rfx_render_load(render, batch->context, batch->index, error);
}
