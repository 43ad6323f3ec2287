/* Many jobs in one process, a job to a core, with one context. */
#include "render/batch.h"

#include "base/folders.h"
#include "base/hash.h"
#include "base/pipeline.h"
#include "render/files.h"
#include "render/gather.h"
#include "source/yaml_file.h"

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
    int threads = (int)RFX_CEIL_DIV((size_t)state->threads, left);
    RFX_EACH (target, render->targets, render->target_count)
        if ((double)target->clip.period * target->clip.width * target->clip.height >
            LONG_JOB_PIXELS)
            threads = RFX_MAX(threads, RFX_MIN(state->threads, LONG_JOB_THREADS));
    render->graph.threads.count = render->comparison.params.task.threads.count = threads;
    RFX_EACH (target, render->targets, render->target_count)
        target->plan.threads = threads;
}

static bool load(const run *state, rfx_render *render, rfx_strings *notes, rfx_error *error)
{
    render->monitor.observer =
        (rfx_observer){.note = notes ? rfx_collect_note : NULL, .context = notes};
    render->machine.threads = state->threads;
    return rfx_render_load(render, state->batch->context, state->index, error);
}

/* One of these is filled, as the job asks for a sheet or an atlas. */
typedef struct gathering {
    rfx_picture_column page;
    rfx_atlas atlas;
} gathering;

typedef struct gathered_row {
    const rfx_batch *batch;
    const rfx_render *render;
    size_t index;
    const char *label;
} gathered_row;

typedef bool row_handler(gathering *into, gathered_row row, rfx_error *error);

static bool add_to_sheet(gathering *into, gathered_row row, rfx_error *error)
{
    return rfx_gather_row(&into->page, row.render, row.label, row.batch->context,
                          row.batch->is_dry_run, error);
}

static bool add_to_atlas(gathering *into, gathered_row row, rfx_error *error)
{
    return rfx_atlas_add(&into->atlas, &row.render->targets->film, row.render->tag, error);
}

static bool draw_into_atlas(gathering *into, gathered_row row, rfx_error *error)
{
    const rfx_render *render = row.render;
    return rfx_atlas_draw(&into->atlas, row.index, &render->targets->film, render->graph.threads,
                          &render->monitor, &into->atlas.page, error) &&
           rfx_render_check_inputs(render, error);
}

static bool load_rows(const run *state, const rfx_batch_item *item, row_handler *handle,
                      gathering *into, rfx_strings *notes, rfx_error *error)
{
    for (size_t i = 0; i < item->combinations.count; i++) {
        const size_t *combination = &item->combinations.items[i];
        const rfx_text label = rfx_each_describe(item->each, combination, 1);
        rfx_render *row = rfx_batch_item_read(state->batch, item, *combination, error);
        const bool added = row && rfx_monitor_check(&state->batch->context->monitor, error) &&
                           load(state, row, notes, error) &&
                           handle(into, (gathered_row){state->batch, row, i, label.chars}, error);
        rfx_render_destroy(&row);
        if (!added)
            return rfx_error_prefix(error, label.chars);
    }
    return true;
}

/* An atlas's rows are loaded twice, since its size must be known before any is drawn. */
static bool gather(const run *state, const rfx_batch_item *item, rfx_render *first, gathering *into,
                   rfx_strings *notes, rfx_error *error)
{
    if (!first->project.options.part.atlas) {
        first->gathered = &into->page.node;
        return load_rows(state, item, add_to_sheet, into, notes, error);
    }
    first->gathered_atlas = &into->atlas;
    return load_rows(state, item, add_to_atlas, into, notes, error) &&
           (rfx_atlas_lay_out(&into->atlas, error) ||
            rfx_error_prefix(error, first->targets->output.path)) &&
           (state->batch->is_dry_run || load_rows(state, item, draw_into_atlas, into, NULL, error));
}

static bool make_folders(run *state, const rfx_render *render, rfx_error *error)
{
    rfx_strings paths = {0};
    bool going = !render->makes_folders || rfx_render_list_written(render, &paths, error);
    RFX_EACH (path, paths.items, paths.count)
        going = going && rfx_made_folders_add(&state->folders, *path, error);
    rfx_strings_free(&paths);
    return going;
}

/* The first row's render writes a gathered page. */
static rfx_status do_job(run *state, const rfx_batch_item *item, rfx_render *render,
                         gathering *rows, rfx_strings *notes, rfx_error *error)
{
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    if ((render->is_row && !gather(state, item, render, rows, notes, error)) ||
        !load(state, render, render->is_row ? NULL : notes, error))
        return RFX_FAILED;
    if (is_done_already(state, render))
        return RFX_SKIPPED;
    share_threads(state, render);
    if (!state->batch->is_dry_run &&
        !(make_folders(state, render, error) && rfx_render_run(render, error)))
        return RFX_FAILED;
    const rfx_verdict *verdict = rfx_render_verdict(render);
    if (!verdict || verdict->same)
        return RFX_DONE;
    rfx_error_set(error, "%s", verdict->lines[verdict->line_count - 1]);
    return RFX_DIFFERENT;
}

static bool keep_plans(job_result *kept, rfx_render *render, bool is_dry_run, rfx_error *error)
{
    if (!RFX_NEW(&kept->arena, kept->plans, render->target_count, error) ||
        !RFX_NEW(&kept->arena, kept->encoded, render->target_count, error))
        return false;
    kept->outcome.plans = kept->plans;
    RFX_EACH (target, render->targets, render->target_count) {
        if (is_dry_run && kept->outcome.status == RFX_DONE) {
            kept->encoded[kept->outcome.plan_count] = target->encoded;
            target->encoded = (rfx_unit_list){0};
        }
        rfx_plan *plan = &kept->plans[kept->outcome.plan_count++];
        *plan = target->plan;
        if ((plan->path && !(plan->path = rfx_arena_strdup(&kept->arena, plan->path, error))) ||
            (plan->renderer &&
             !(plan->renderer = rfx_arena_strdup(&kept->arena, plan->renderer, error))))
            return false;
    }
    return true;
}

static bool run_job(void *context, int worker, int slot, int64_t index, rfx_error *error)
{
    (void)worker;
    run *state = context;
    const rfx_batch_item *item = &state->items.list.items[index];
    job_result *kept = &state->results[slot];
    rfx_outcome *outcome = &kept->outcome;
    *outcome = (rfx_outcome){
        .job = (size_t)index + 1, .job_count = state->items.list.count, .status = RFX_FAILED};
    if (item->is_withheld) {
        state->finished++;
        return true;
    }
    const int64_t started = av_gettime_relative();
    rfx_error problem;
    gathering rows = {0};
    rfx_picture_column_init(&rows.page, RFX_SHEET_BACKGROUND);
    rfx_render *render = rfx_batch_item_read(state->batch, item,
                                             item->each ? *item->combinations.items : 0, &problem);
    if (render)
        outcome->status = do_job(state, item, render, &rows, &kept->notes, &problem);
    if (outcome->status >= RFX_DIFFERENT) {
        const rfx_text place = rfx_batch_item_place(state->batch, item, item->combinations.items,
                                                    item->combinations.count);
        rfx_error_prefix(&problem, place.chars[0] ? place.chars : NULL);
    }
    const bool recorded =
        (outcome->status == RFX_FAILED ||
         keep_plans(kept, render, state->batch->is_dry_run, error)) &&
        (outcome->status < RFX_DIFFERENT ||
         (outcome->message = rfx_arena_strdup(&kept->arena, problem.message, error)));
    rfx_render_destroy(&render);
    rfx_picture_column_free(&rows.page);
    rfx_atlas_free(&rows.atlas);
    outcome->seconds = (double)(av_gettime_relative() - started) / AV_TIME_BASE;
    state->finished++;
    return recorded;
}

static void clear(job_result *kept)
{
    RFX_EACH (encoded, kept->encoded, kept->outcome.plan_count)
        free(encoded->items);
    rfx_arena_free(&kept->arena);
    rfx_strings_free(&kept->notes);
    *kept = (job_result){0};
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

static void report_item(run *state, job_result *kept)
{
    const rfx_batch_item *item = &state->items.list.items[kept->outcome.job - 1];
    if (item->each)
        drop_repeated_notes(state, item, &kept->notes);
    for (size_t i = 0; i < kept->outcome.plan_count; i++)
        kept->plans[i].reused_frames +=
            rfx_unit_list_drop_known(&kept->encoded[i], &state->encoded);
    rfx_outcome outcome = kept->outcome;
    outcome.notes = (const char *const *)kept->notes.items;
    outcome.note_count = kept->notes.count;
    if (!item->is_withheld)
        report(state, outcome, item->each, item->combinations.items, item->combinations.count);
    RFX_EACH (fault, item->faults.items, item->faults.count) {
        outcome.message = fault->message;
        outcome.is_repeat = fault->is_repeat;
        report(state, outcome, item->each, &fault->combination, 1);
        state->faults++;
    }
}

static bool hand_over(void *context, int slot, int64_t item, rfx_error *error)
{
    (void)item;
    (void)error;
    run *state = context;
    report_item(state, &state->results[slot]);
    clear(&state->results[slot]);
    return true;
}

static bool run_items(run *state, rfx_error *error)
{
    const size_t count = state->items.list.count;
    const rfx_pipeline pipeline = {
        .items = (int64_t)count,
        .workers = rfx_thread_pool_reserve(state->batch->context->pool,
                                           (int)RFX_MIN((size_t)state->threads, count)),
        .slots = (int)RFX_MIN(count, MOST_UNREPORTED),
        .context = state,
        .make = run_job,
        .use = hand_over,
    };
    const bool ran =
        (state->results = rfx_alloc((size_t)pipeline.slots, sizeof(job_result), error)) &&
        rfx_pipeline_run(&pipeline, &state->batch->context->monitor, error);
    /* After a cancel, these finished while an earlier job had not. */
    RFX_EACH (kept, state->results, pipeline.slots) {
        if (kept->outcome.job && kept->outcome.status != RFX_FAILED)
            report_item(state, kept);
        clear(kept);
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
    run state = {
        .index = &index,
        .batch = batch,
        .threads =
            batch->options.machine.threads ? batch->options.machine.threads : rfx_core_count(),
        .handle = handle,
        .context = context,
    };
    rfx_made_folders_init(&state.folders);
    bool ran = rfx_batch_items_init(&state.items, batch, &index, error) &&
               rfx_batch_check(batch, &state.items, &index, state.threads, error) &&
               (!state.items.list.count || run_items(&state, error));
    if (ran && batch->job && state.faults)
        ran = rfx_fail(error, "%zu of %zu choices cannot be rendered, so nothing was written",
                       state.faults, (*state.items.eaches.items)->count);
    rfx_made_folders_free(&state.folders);
    rfx_batch_items_free(&state.items);
    free(state.notes_given.slots);
    free(state.encoded.slots);
    rfx_dependency_index_free(&index);
    return ran;
}
