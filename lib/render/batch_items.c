/* Lists what a batch will render, and checks that no two items use one file. */
#include "base/hash.h"
#include "project/batch_file.h"
#include "render/batch.h"
#include "render/files.h"
#include "render/gather.h"

#include <stdlib.h>
#include <string.h>

typedef struct lister {
    const rfx_batch *batch;
    rfx_batch_items *items;
    rfx_file_list files;
    rfx_error *error;

    /* For one job with `each`. Their values point into `item_of`. */
    rfx_map sheets;  /* by `sheet_key` */
    rfx_map writers; /* by the path that is written */
    size_t *item_of; /* each combination's item */
} lister;

static const yaml_node_t *node_of(const rfx_batch *batch, size_t job)
{
    return rfx_yaml_item(&batch->yaml, rfx_yaml_root(&batch->yaml), job);
}

rfx_text rfx_batch_item_place(const rfx_batch *batch, const rfx_batch_item *item,
                              const size_t *combinations, size_t count)
{
    rfx_text place = {""};
    if (batch->path)
        place = rfx_yaml_location(&batch->yaml, node_of(batch, item->job));
    if (!item->each)
        return place;
    const rfx_text choices = rfx_each_describe(item->each, combinations, count);
    rfx_text_append(&place, "%s%s", place.chars[0] && choices.chars[0] ? ": " : "", choices.chars);
    return place;
}

static rfx_job *read_job(const rfx_batch *batch, size_t index, rfx_error *error)
{
    rfx_yaml yaml = batch->yaml;
    yaml.error = error;
    if (batch->path)
        return rfx_read_job(&yaml, node_of(batch, index), &batch->shared);
    rfx_job *job = rfx_job_copy(batch->job, error);
    if (job && !rfx_job_add_shared(job, &batch->shared, error))
        rfx_job_destroy(&job);
    return job;
}

static bool refuse_pipes(const rfx_project *project, rfx_error *error)
{
    bool going = rfx_each_refuse_pipe(project->options.output.check, error);
    RFX_EACH (layer, project->layers.items, project->layers.count)
        going = going && rfx_each_refuse_pipe(layer->input, error);
    RFX_EACH (track, project->tracks, project->track_count)
        going = going && rfx_each_refuse_pipe(track->options.input, error);
    return going;
}

static rfx_render *read_render(const rfx_batch *batch, const rfx_job *job, rfx_error *error)
{
    rfx_render *render = rfx_render_read(job, error);
    bool going =
        render &&
        (rfx_render_has_output(render) || (batch->is_dry_run && !batch->path && !job->effect) ||
         rfx_fail(error, "%s",
                  batch->path ? "this job names no output; add one, such as output: out.mp4"
                              : "no output is named; one goes after -o, as in -o out.mp4"));
    if (going && job->choice_count) {
        render->makes_folders = true;
        going = refuse_pipes(&render->project, error);
        RFX_EACH (nested, render->project.nested.items, render->project.nested.count)
            going = going && refuse_pipes(*nested, error);
    }
    if (!going)
        rfx_render_destroy(&render);
    return render;
}

rfx_render *rfx_batch_item_read(const rfx_batch *batch, const rfx_batch_item *item,
                                size_t combination, rfx_error *error)
{
    rfx_job *job = item->each ? rfx_each_create_job(item->each, combination, error)
                              : read_job(batch, item->job, error);
    rfx_render *render = job ? read_render(batch, job, error) : NULL;
    rfx_job_destroy(&job);
    if (render)
        render->is_row = item->combinations.count > 1;
    if (render && item->each && render->project.options.part.atlas &&
        !(render->tag =
              rfx_each_create_tag(item->each, combination, item->combinations.items,
                                  item->combinations.count, &render->project.arena, error)))
        rfx_render_destroy(&render);
    return render;
}

static bool add_item(lister *state, rfx_batch_item item, const size_t *combination)
{
    const rfx_text place = rfx_batch_item_place(state->batch, &item, combination, 1);
    return (item.place = rfx_arena_strdup(&state->items->arena, place.chars, state->error)) &&
           (RFX_APPEND(state->items->list, item) || rfx_out_of_memory(state->error));
}

/* A job that cannot be read fails in its turn, but its inputs are still not to be overwritten. */
static bool add_files(lister *state, const rfx_batch_item *item, const rfx_render *render)
{
    const rfx_batch *batch = state->batch;
    if (!rfx_monitor_check(&batch->context->monitor, state->error))
        return false;
    if (render)
        return rfx_file_list_add_render(&state->files, render, item->place, state->error);
    rfx_strings paths = {0};
    bool going = !batch->path ||
                 rfx_yaml_list_paths(&batch->yaml, node_of(batch, item->job), &paths, state->error);
    RFX_EACH (path, paths.items, paths.count)
        going = going && rfx_file_list_add_input(&state->files, *path, RFX_PATH_INPUT, item->place,
                                                 state->error);
    rfx_strings_free(&paths);
    return going;
}

static bool refuse_collision(const lister *state, const rfx_batch_item *item, size_t first,
                             size_t second, const rfx_render *render, const char *path)
{
    const rfx_each *each = item->each;
    rfx_error_set(state->error, "%s and %s would both write %s, so nothing was rendered; put",
                  rfx_batch_item_place(state->batch, item, &first, 1).chars,
                  rfx_each_describe(each, &second, 1).chars,
                  strcmp(path, "-") == 0 ? "standard output" : path);
    RFX_EACH (name, each->names, each->name_count)
        if (name->count > 1)
            rfx_error_append(state->error, " ${%s}", name->name);
    rfx_error_append(state->error,
                     " in its name, inside single quotes so that the shell leaves it");
    if (strchr(path, '_'))
        rfx_error_append(state->error, " (there, a value's / \\ %% and $ become _)");
    const rfx_part_options *part = &render->project.options.part;
    if ((part->sheet || part->atlas) && !rfx_render_can_be_gathered(render))
        rfx_error_append(state->error, "; %s of several choices must be the only output",
                         part->atlas ? "an atlas" : "a sheet");
    return false;
}

/* The general check would find these too, but could not say what to do. */
static bool claim_paths(lister *state, const rfx_batch_item *item, size_t combination,
                        const rfx_render *render)
{
    rfx_strings paths = {0};
    bool going = rfx_render_list_written(render, &paths, state->error);
    RFX_EACH (path, paths.items, going ? paths.count : 0) {
        const uint64_t key = rfx_hash_text(
            rfx_path_is_pattern(*path) ? (uint64_t)render->project.options.part.shard.number : 0,
            *path);
        const size_t *writer = rfx_map_get(&state->writers, key);
        if (!writer)
            going = going &&
                    rfx_map_put(&state->writers, key, &state->item_of[combination], state->error);
        else if (*writer != state->item_of[combination])
            going = going && refuse_collision(state, item, (size_t)(writer - state->item_of),
                                              combination, render, *path);
    }
    rfx_strings_free(&paths);
    return going;
}

/* Combinations share a sheet if its name is the same, and has the same values filled in. */
static uint64_t sheet_key(const rfx_render *render)
{
    uint64_t key =
        rfx_hash_number(render->project.path_names.used, render->project.options.part.atlas);
    RFX_EACH (target, render->targets, render->target_count)
        key = rfx_hash_text(key, target->output.path);
    return key;
}

static bool add_combination(lister *state, rfx_batch_item blank, size_t combination,
                            const rfx_render *render)
{
    const bool is_sheet = render && rfx_render_can_be_gathered(render);
    const size_t *shared = is_sheet ? rfx_map_get(&state->sheets, sheet_key(render)) : NULL;
    size_t *index = &state->item_of[combination];
    *index = shared ? *shared : state->items->list.count;
    if (!shared &&
        !(add_item(state, blank, &combination) &&
          (!is_sheet || rfx_map_put(&state->sheets, sheet_key(render), index, state->error))))
        return false;
    rfx_batch_item *item = &state->items->list.items[*index];
    if (shared && item->combinations.count == RFX_MOST_GATHERED &&
        !render->project.options.part.atlas)
        return rfx_fail(state->error,
                        "%s: a sheet has at most %d rows; ${%s} in its name makes one for each",
                        render->targets->output.path, RFX_MOST_GATHERED, item->each->names->name);
    return (RFX_APPEND(item->combinations, combination) || rfx_out_of_memory(state->error)) &&
           (!render || claim_paths(state, item, combination, render)) &&
           add_files(state, item, render);
}

static bool add_combinations(lister *state, size_t job, const rfx_each *each)
{
    const rfx_batch_item blank = {.job = job, .each = each};
    bool going = (state->item_of = rfx_alloc(each->count, sizeof(size_t), state->error)) != NULL;
    for (size_t i = 0; going && i < each->count; i++) {
        rfx_render *render = rfx_batch_item_read(state->batch, &blank, i, state->error);
        going = add_combination(state, blank, i, render);
        rfx_render_destroy(&render);
    }
    free(state->item_of);
    free(state->sheets.slots);
    free(state->writers.slots);
    state->sheets = state->writers = (rfx_map){0};
    return going;
}

/* In a file, a job that cannot be read or spelled out is an item with a fault. */
static bool add_plain_job(lister *state, size_t index, const rfx_job *job)
{
    rfx_render *render =
        job && !rfx_job_has_each(job) ? read_render(state->batch, job, state->error) : NULL;
    if (!render && job)
        rfx_error_prefix(
            state->error,
            rfx_yaml_location(&state->batch->yaml, node_of(state->batch, index)).chars);
    const rfx_batch_fault fault = {
        .message =
            render ? NULL
                   : rfx_arena_strdup(&state->items->arena, state->error->message, state->error)};
    bool added = (render || fault.message) &&
                 add_item(state, (rfx_batch_item){.job = index, .is_withheld = !render}, NULL);
    if (added) {
        rfx_batch_item *item = &state->items->list.items[state->items->list.count - 1];
        added = (render || RFX_APPEND(item->faults, fault) || rfx_out_of_memory(state->error)) &&
                add_files(state, item, render);
    }
    rfx_render_destroy(&render);
    return added;
}

static bool add_job(lister *state, size_t index)
{
    rfx_job *job = read_job(state->batch, index, state->error);
    rfx_each *each = job && rfx_job_has_each(job) ? rfx_each_create(job, state->error) : NULL;
    bool added;
    if (!each) {
        added = state->batch->path && add_plain_job(state, index, job);
    } else if (RFX_APPEND(state->items->eaches, each)) {
        added = add_combinations(state, index, each);
    } else {
        added = rfx_out_of_memory(state->error);
        rfx_each_destroy(&each);
    }
    rfx_job_destroy(&job);
    return added;
}

bool rfx_batch_items_init(rfx_batch_items *items, const rfx_batch *batch, rfx_error *error)
{
    *items = (rfx_batch_items){0};
    lister state = {batch, items, rfx_file_list_init(batch->index), .error = error};
    const size_t jobs = batch->path ? rfx_yaml_count(rfx_yaml_root(&batch->yaml)) : 1;
    bool going = rfx_path_conflicts_add(&state.files.conflicts,
                                        (rfx_path_use){.path = batch->path, .role = RFX_PATH_INPUT},
                                        NULL, error);
    for (size_t i = 0; going && i < jobs; i++)
        going = add_job(&state, i);
    going = going && rfx_path_conflicts_check(&state.files.conflicts, error);
    rfx_file_list_free(&state.files);
    return going;
}

void rfx_batch_items_free(rfx_batch_items *items)
{
    RFX_EACH (item, items->list.items, items->list.count) {
        free(item->combinations.items);
        free(item->faults.items);
    }
    free(items->list.items);
    RFX_EACH (each, items->eaches.items, items->eaches.count)
        rfx_each_destroy(each);
    free(items->eaches.items);
    rfx_arena_free(&items->arena);
}
