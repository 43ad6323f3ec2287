/* Runs a batch's items, a job to a core, and reports their outcomes in order. */
#include "base/folders.h"
#include "base/hash.h"
#include "base/pipeline.h"
#include "render/batch.h"
#include "render/batch_gather.h"

#include <libavutil/time.h>
#include <stdlib.h>

/* A job of more pixels than this, about 8 s of 1080p, gets a few threads even among many: it may
 * well outlast the rest. */
#define LONG_JOB_PIXELS 1e9
enum { LONG_JOB_THREADS = 4, MOST_UNREPORTED = 1 << 16 };

/* An outcome, and the memory that it points into. */
typedef struct job_result {
    rfx_outcome outcome;
    rfx_arena arena;
    rfx_strings notes;
    rfx_plan *plans;
    rfx_unit_list *encoded; /* by plan, in a dry run */
} job_result;

typedef struct run {
    rfx_batch *batch;
    rfx_batch_items items;
    rfx_made_folders folders;
    rfx_map notes_given; /* by a job with `each` */
    rfx_map encoded;     /* the keys of what earlier jobs of a dry run would encode */
    size_t faults;
    _Atomic size_t finished;
    job_result *results; /* by slot */
    rfx_outcome_handler *handle;
    void *context;
} run;

static bool is_done_already(const run *state, rfx_render *render)
{
    const bool done = rfx_batch_skips(state->batch, render);
    RFX_EACH (target, render->targets, done ? render->target_count : 0)
        target->plan = (rfx_plan){.path = target->output.path,
                                  .format = rfx_format_names[target->output.format->id]};
    return done;
}

static void share_threads(const run *state, rfx_render *render)
{
    const size_t left = state->items.list.count - state->finished;
    int threads = (int)RFX_CEIL_DIV((size_t)state->batch->threads, left);
    RFX_EACH (target, render->targets, render->target_count)
        if ((double)target->clip.period * target->clip.width * target->clip.height >
            LONG_JOB_PIXELS)
            threads = RFX_MAX(threads, RFX_MIN(state->batch->threads, LONG_JOB_THREADS));
    render->graph.threads.count = render->comparison.params.task.threads.count = threads;
    RFX_EACH (target, render->targets, render->target_count)
        target->plan.threads = threads;
}

/* A batch has one line for each job, so this picks from the verdict's lines. */
static void describe_verdict(const rfx_verdict *verdict, rfx_error *error)
{
    rfx_error_set(error, "%s: %s", verdict->clips[RFX_REFERENCE].name,
                  verdict->lines[verdict->line_count - 1]);
    rfx_difference first;
    if (rfx_verdict_difference(verdict, 0, &first))
        rfx_error_append(error, "; the first is frame %lld", (long long)first.frame);
    if (verdict->sizes_differ || verdict->rates_differ || verdict->lengths_differ ||
        verdict->sound > RFX_SOUND_SAME)
        rfx_error_append(error, "; %s", verdict->lines[0]);
}

/* The first row's render writes a gathered page. */
static rfx_status do_job(run *state, const rfx_batch_item *item, rfx_render *render,
                         rfx_gathered_rows *rows, rfx_strings *notes, rfx_error *error)
{
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    if ((render->is_row && !rfx_batch_gather(state->batch, item, render, rows, notes, error)) ||
        !rfx_batch_load(state->batch, render, render->is_row ? NULL : notes, error))
        return RFX_FAILED;
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    share_threads(state, render);
    /* Jobs may share a new folder, so it is the batch that removes one that stays empty. */
    if (!state->batch->is_dry_run && !rfx_render_write(render, &state->folders, error))
        return RFX_FAILED;
    const rfx_verdict *verdict = rfx_render_verdict(render);
    if (!verdict || verdict->same)
        return RFX_DONE;
    describe_verdict(verdict, error);
    return RFX_DIFFERENT;
}

static bool copy_plan(rfx_plan *copy, const rfx_plan *plan, rfx_arena *arena, rfx_error *error)
{
    *copy = *plan;
    return (!plan->path || (copy->path = rfx_arena_strdup(arena, plan->path, error))) &&
           (!plan->renderer || (copy->renderer = rfx_arena_strdup(arena, plan->renderer, error)));
}

static bool keep_plans(job_result *result, rfx_render *render, bool is_dry_run, rfx_error *error)
{
    if (!RFX_NEW(&result->arena, result->plans, render->target_count, error) ||
        !RFX_NEW(&result->arena, result->encoded, render->target_count, error))
        return false;
    result->outcome.plans = result->plans;
    RFX_EACH (target, render->targets, render->target_count) {
        if (is_dry_run && result->outcome.status == RFX_DONE) {
            result->encoded[result->outcome.plan_count] = target->encoded;
            target->encoded = (rfx_unit_list){0};
        }
        if (!copy_plan(&result->plans[result->outcome.plan_count++], &target->plan, &result->arena,
                       error))
            return false;
    }
    return true;
}

static bool run_job(void *context, int worker, int slot, int64_t index, rfx_error *error)
{
    (void)worker;
    run *state = context;
    const rfx_batch_item *item = &state->items.list.items[index];
    job_result *result = &state->results[slot];
    rfx_outcome *outcome = &result->outcome;
    *outcome = (rfx_outcome){
        .job = (size_t)index + 1, .job_count = state->items.list.count, .status = RFX_FAILED};
    if (item->is_withheld) {
        state->finished++;
        return true;
    }
    const int64_t started = av_gettime_relative();
    rfx_error problem;
    rfx_gathered_rows rows;
    rfx_gathered_rows_init(&rows);
    rfx_render *render = rfx_batch_item_read(state->batch, item,
                                             item->each ? *item->combinations.items : 0, &problem);
    if (render)
        outcome->status = do_job(state, item, render, &rows, &result->notes, &problem);
    if (outcome->status >= RFX_DIFFERENT) {
        const rfx_text place = rfx_batch_item_place(state->batch, item, item->combinations.items,
                                                    item->combinations.count);
        rfx_error_prefix(&problem, place.chars[0] ? place.chars : NULL);
    }
    const bool recorded =
        (outcome->status == RFX_FAILED ||
         keep_plans(result, render, state->batch->is_dry_run, error)) &&
        (outcome->status < RFX_DIFFERENT ||
         (outcome->message = rfx_arena_strdup(&result->arena, problem.message, error)));
    rfx_render_destroy(&render);
    rfx_gathered_rows_free(&rows);
    outcome->seconds = (double)(av_gettime_relative() - started) / AV_TIME_BASE;
    state->finished++;
    return recorded;
}

static void free_result(job_result *result)
{
    RFX_EACH (encoded, result->encoded, result->outcome.plan_count)
        free(encoded->items);
    rfx_arena_free(&result->arena);
    rfx_strings_free(&result->notes);
    *result = (job_result){0};
}

static void report(const run *state, rfx_outcome outcome, const rfx_each *each,
                   const size_t *combinations, size_t count)
{
    rfx_choice choices[RFX_MOST_EACH_NAMES];
    rfx_text label;
    if (each) {
        label = rfx_each_describe(each, combinations, count);
        outcome.label = label.chars[0] ? label.chars : NULL;
        outcome.choices = choices;
        outcome.choice_count = rfx_each_shared_choices(each, combinations, count, choices);
    }
    state->handle(state->context, &outcome);
}

/* Combinations mostly have the same notes, so each is given once. */
static void drop_repeated_notes(run *state, const rfx_batch_item *item, rfx_strings *notes)
{
    size_t count = 0;
    RFX_EACH (note, notes->items, notes->count) {
        const uint64_t key = rfx_hash_text(item->job, *note);
        if (rfx_map_get(&state->notes_given, key)) {
            free(*note);
            continue;
        }
        /* If it cannot be stored, it is only given again. */
        rfx_map_put(&state->notes_given, key, state, &(rfx_error){0});
        notes->items[count++] = *note;
    }
    notes->count = count;
}

static void report_item(run *state, job_result *result)
{
    const rfx_batch_item *item = &state->items.list.items[result->outcome.job - 1];
    if (item->each)
        drop_repeated_notes(state, item, &result->notes);
    for (size_t i = 0; i < result->outcome.plan_count; i++)
        result->plans[i].reused_frames +=
            rfx_unit_list_drop_known(&result->encoded[i], &state->encoded);
    rfx_outcome outcome = result->outcome;
    outcome.notes = (const char *const *)result->notes.items;
    outcome.note_count = result->notes.count;
    if (!item->is_withheld)
        report(state, outcome, item->each, item->combinations.items, item->combinations.count);
    RFX_EACH (fault, item->faults.items, item->faults.count) {
        outcome.message = fault->message;
        outcome.is_repeat = fault->is_repeat;
        report(state, outcome, item->each, &fault->combination, 1);
        state->faults++;
    }
}

static bool report_result(void *context, int slot, int64_t item, rfx_error *error)
{
    (void)item;
    (void)error;
    run *state = context;
    report_item(state, &state->results[slot]);
    free_result(&state->results[slot]);
    return true;
}

static bool run_items(run *state, rfx_error *error)
{
    const size_t count = state->items.list.count;
    const rfx_pipeline pipeline = {
        .items = (int64_t)count,
        .workers = rfx_thread_pool_reserve(state->batch->context->pool,
                                           (int)RFX_MIN((size_t)state->batch->threads, count)),
        .slots = (int)RFX_MIN(count, MOST_UNREPORTED),
        .context = state,
        .make = run_job,
        .use = report_result,
    };
    const bool ran =
        (state->results = rfx_alloc((size_t)pipeline.slots, sizeof(job_result), error)) &&
        rfx_pipeline_run(&pipeline, &state->batch->context->monitor, error);
    /* After a cancel, these finished while an earlier job had not. */
    RFX_EACH (result, state->results, pipeline.slots) {
        if (result->outcome.job && result->outcome.status != RFX_FAILED)
            report_item(state, result);
        free_result(result);
    }
    free(state->results);
    return ran;
}

bool rfx_batch_run(rfx_batch *batch, bool dry_run, rfx_outcome_handler *handle, void *context,
                   rfx_error *error)
{
    batch->is_dry_run = dry_run;
    rfx_dependency_index index;
    rfx_dependency_index_init(&index);
    batch->index = &index;
    batch->threads =
        batch->options.machine.threads ? batch->options.machine.threads : rfx_core_count();
    run state = {.batch = batch, .handle = handle, .context = context};
    rfx_made_folders_init(&state.folders);
    bool ran = rfx_batch_items_init(&state.items, batch, error) &&
               rfx_batch_check(batch, &state.items, error) &&
               (!state.items.list.count || run_items(&state, error));
    if (ran && batch->job && state.faults)
        ran = rfx_fail(error, "%zu of %zu choices cannot be rendered, so nothing was written",
                       state.faults, (*state.items.eaches.items)->count);
    rfx_made_folders_free(&state.folders);
    rfx_batch_items_free(&state.items);
    free(state.notes_given.slots);
    free(state.encoded.slots);
    rfx_dependency_index_free(&index);
    batch->index = NULL;
    return ran;
}
