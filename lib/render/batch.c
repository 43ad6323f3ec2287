/* Many jobs in one process, a job to a core, with one context. */
#include "base/pipeline.h"
#include "project/batch_file.h"
#include "render/files.h"
#include "render/render.h"
#include "source/yaml_file.h"

#include <libavutil/time.h>
#include <stdlib.h>

/* A job of more pixels than this, about 8 s of 1080p, gets a few threads even among many: it may
 * well outlast the rest. */
#define LONG_JOB_PIXELS 1e9
enum { LONG_JOB_THREADS = 4, MOST_UNREPORTED = 1 << 16 };

struct rfx_batch {
    rfx_arena arena;
    const char *path;
    rfx_yaml yaml;
    rfx_settings shared;
    rfx_options options; /* only the threads and `skip_existing` */
    rfx_context *context;
};

/* An outcome, and the memory that it points into. */
typedef struct job_result {
    rfx_outcome outcome;
    rfx_arena arena;
    rfx_strings notes;
} job_result;

typedef struct run {
    rfx_batch *batch;
    bool dry_run;
    size_t jobs;
    int threads;
    _Atomic size_t finished;
    rfx_dependency_index *index;
    job_result *results; /* by slot */
    rfx_outcome_handler *handle;
    void *context;
} run;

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

void rfx_batch_destroy(rfx_batch **batch)
{
    if (!*batch)
        return;
    rfx_context_destroy(&(*batch)->context);
    rfx_yaml_free(&(*batch)->yaml);
    rfx_arena_free(&(*batch)->arena);
    free(*batch);
    *batch = NULL;
}

bool rfx_batch_set(rfx_batch *batch, const char *name, const char *value, rfx_error *error)
{
    rfx_scope scope;
    const rfx_param *param = rfx_shared_param(name, &scope);
    if (!param || (rfx_param_is_path(param) && scope == RFX_OF_FILM))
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

static rfx_text place_of(const rfx_batch *batch, size_t index)
{
    return rfx_yaml_location(&batch->yaml,
                             rfx_yaml_item(&batch->yaml, rfx_yaml_root(&batch->yaml), index));
}

static rfx_render *read_job(const rfx_batch *batch, size_t index, rfx_error *error)
{
    rfx_yaml yaml = batch->yaml;
    yaml.error = error;
    rfx_job *job =
        rfx_read_job(&yaml, rfx_yaml_item(&yaml, rfx_yaml_root(&yaml), index), &batch->shared);
    rfx_render *render = job ? rfx_render_read(job, error) : NULL;
    if (render && !rfx_render_has_output(render)) {
        rfx_error_set(error, "this job names no output; add one, such as output: out.mp4");
        rfx_render_destroy(&render);
    }
    if (job && !render)
        rfx_error_prefix(error, place_of(batch, index).chars);
    rfx_job_destroy(&job);
    return render;
}

/* A job that cannot be read fails in its turn, but its inputs are still not to be overwritten. */
static bool add_unreadable_job(rfx_file_list *files, const rfx_yaml *yaml, size_t index,
                               const char *place, rfx_error *error)
{
    rfx_strings paths = {0};
    bool going =
        rfx_yaml_list_paths(yaml, rfx_yaml_item(yaml, rfx_yaml_root(yaml), index), &paths, error);
    RFX_EACH (path, paths.items, paths.count)
        going = going && rfx_file_list_add_input(files, *path, RFX_PATH_INPUT, place, error);
    rfx_strings_free(&paths);
    return going;
}

static bool check_paths(const run *state, rfx_error *error)
{
    const rfx_batch *batch = state->batch;
    rfx_file_list files = rfx_file_list_init(state->index);
    bool going = rfx_path_conflicts_add(
        &files.conflicts, (rfx_path_use){.path = batch->path, .role = RFX_PATH_INPUT}, NULL, error);
    for (size_t i = 0; going && i < state->jobs; i++) {
        rfx_render *render = read_job(batch, i, error);
        const char *place =
            rfx_arena_strdup(&files.conflicts.arena, place_of(batch, i).chars, error);
        going = place && rfx_monitor_check(&batch->context->monitor, error) &&
                (render ? rfx_file_list_add_render(&files, render, place, error)
                        : add_unreadable_job(&files, &batch->yaml, i, place, error));
        rfx_render_destroy(&render);
    }
    going = going && rfx_path_conflicts_check(&files.conflicts, error);
    rfx_file_list_free(&files);
    return going;
}

/* Before the render is loaded, a sequence's length is not known, and it counts as unfinished. */
static bool is_done_already(const run *state, rfx_render *render)
{
    bool done = state->batch->options.output.skip_existing;
    RFX_EACH (target, render->targets, render->target_count)
        done = done && rfx_output_exists(&target->output, target->film.first, target->plan.frames);
    RFX_EACH (target, render->targets, done ? render->target_count : 0)
        target->plan = (rfx_plan){.path = target->output.path,
                                  .format = rfx_format_names[target->output.format->id]};
    return done;
}

static void share_threads(const run *state, rfx_render *render)
{
    const size_t left = state->jobs - state->finished;
    int threads = (int)RFX_CEIL_DIV((size_t)state->threads, left);
    RFX_EACH (target, render->targets, render->target_count)
        if ((double)target->clip.period * target->clip.width * target->clip.height >
            LONG_JOB_PIXELS)
            threads = RFX_MAX(threads, RFX_MIN(state->threads, LONG_JOB_THREADS));
    render->graph.threads.count = render->comparison.params.task.threads.count = threads;
    RFX_EACH (target, render->targets, render->target_count)
        target->plan.threads = threads;
}

static rfx_status do_job(const run *state, rfx_render *render, rfx_error *error)
{
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    render->machine.threads = state->threads;
    if (!rfx_render_load(render, state->batch->context, state->index, error))
        return RFX_FAILED;
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    share_threads(state, render);
    if (!state->dry_run && !rfx_render_run(render, error))
        return RFX_FAILED;
    const rfx_verdict *verdict = rfx_render_verdict(render);
    if (!verdict || verdict->same)
        return RFX_DONE;
    rfx_error_set(error, "%s", verdict->lines[verdict->line_count - 1]);
    return RFX_DIFFERENT;
}

static bool keep_plans(job_result *kept, const rfx_render *render, rfx_error *error)
{
    rfx_plan *plans;
    if (!RFX_NEW(&kept->arena, plans, render->target_count, error))
        return false;
    kept->outcome.plans = plans;
    RFX_EACH (target, render->targets, render->target_count) {
        rfx_plan *plan = &plans[kept->outcome.plan_count++];
        *plan = target->plan;
        if ((plan->path && !(plan->path = rfx_arena_strdup(&kept->arena, plan->path, error))) ||
            (plan->renderer &&
             !(plan->renderer = rfx_arena_strdup(&kept->arena, plan->renderer, error))))
            return false;
    }
    return true;
}

static bool run_job(void *context, int worker, int slot, int64_t item, rfx_error *error)
{
    (void)worker;
    run *state = context;
    job_result *kept = &state->results[slot];
    rfx_outcome *outcome = &kept->outcome;
    const int64_t started = av_gettime_relative();
    rfx_error problem;
    *outcome =
        (rfx_outcome){.job = (size_t)item + 1, .job_count = state->jobs, .status = RFX_FAILED};
    rfx_render *render = read_job(state->batch, (size_t)item, &problem);
    if (render) {
        render->monitor.observer =
            (rfx_observer){.note = rfx_collect_note, .context = &kept->notes};
        outcome->status = do_job(state, render, &problem);
        if (outcome->status >= RFX_DIFFERENT)
            rfx_error_prefix(&problem, place_of(state->batch, (size_t)item).chars);
    }
    const bool recorded =
        (outcome->status == RFX_FAILED || keep_plans(kept, render, error)) &&
        (outcome->status < RFX_DIFFERENT ||
         (outcome->message = rfx_arena_strdup(&kept->arena, problem.message, error)));
    rfx_render_destroy(&render);
    outcome->notes = (const char *const *)kept->notes.items;
    outcome->note_count = kept->notes.count;
    outcome->seconds = (double)(av_gettime_relative() - started) / AV_TIME_BASE;
    state->finished++;
    return recorded;
}

static void clear(job_result *kept)
{
    rfx_arena_free(&kept->arena);
    rfx_strings_free(&kept->notes);
    *kept = (job_result){0};
}

static bool hand_over(void *context, int slot, int64_t item, rfx_error *error)
{
    (void)item;
    (void)error;
    const run *state = context;
    state->handle(state->context, &state->results[slot].outcome);
    clear(&state->results[slot]);
    return true;
}

bool rfx_batch_run(rfx_batch *batch, bool dry_run, rfx_outcome_handler *handle, void *context,
                   rfx_error *error)
{
    rfx_dependency_index index;
    rfx_dependency_index_init(&index);
    run state = {
        .index = &index,
        .batch = batch,
        .dry_run = dry_run,
        .jobs = rfx_yaml_count(rfx_yaml_root(&batch->yaml)),
        .threads =
            batch->options.machine.threads ? batch->options.machine.threads : rfx_core_count(),
        .handle = handle,
        .context = context,
    };
    const rfx_pipeline pipeline = {
        .items = (int64_t)state.jobs,
        .workers = rfx_thread_pool_reserve(batch->context->pool,
                                           (int)RFX_MIN((size_t)state.threads, state.jobs)),
        .slots = (int)RFX_MIN(state.jobs, MOST_UNREPORTED),
        .context = &state,
        .make = run_job,
        .use = hand_over,
    };
    const bool ran =
        state.jobs == 0 ||
        (check_paths(&state, error) &&
         (state.results = rfx_alloc((size_t)pipeline.slots, sizeof(job_result), error)) &&
         rfx_pipeline_run(&pipeline, &batch->context->monitor, error));
    /* After a cancel, these finished while an earlier job had not. */
    RFX_EACH (kept, state.results, pipeline.slots) {
        if (kept->outcome.job && kept->outcome.status != RFX_FAILED)
            handle(context, &kept->outcome);
        clear(kept);
    }
    free(state.results);
    rfx_dependency_index_free(&index);
    return ran;
}
