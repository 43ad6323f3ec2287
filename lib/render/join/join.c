#include "render/join/join.h"

#include "base/path_conflicts.h"

#include <stdlib.h>

enum { MAX_MISSING_LISTED = 20 };

rfx_join_part *rfx_join_add_part(rfx_join *join, const char *name, const char *label,
                                 const char *pattern, rfx_error *error)
{
    rfx_join_part part = {0};
    const bool added =
        (rfx_shard_info_parse(label, &part.info) ||
         rfx_fail(error, "%s: this is not a part; render parts with --shard K/N", name)) &&
        (part.name = rfx_arena_strdup(&join->arena, name, error)) &&
        (part.pattern = rfx_arena_strdup(&join->arena, pattern, error)) &&
        (RFX_APPEND(join->parts, part) || rfx_out_of_memory(error));
    return added ? &join->parts.items[join->parts.count - 1] : NULL;
}

static bool check_same_film(const rfx_join *join, rfx_error *error)
{
    const rfx_join_part *first = join->parts.items;
    RFX_EACH (part, join->parts.items, join->parts.count) {
        const rfx_shard_info *info = &part->info;
        if (info->is_from_0_1 != first->info.is_from_0_1)
            return rfx_fail(error,
                            "%s: rasterfx 0.1 made this part, but a later version made %s, and "
                            "they split a film differently; render all parts with one version",
                            (info->is_from_0_1 ? part : first)->name,
                            (info->is_from_0_1 ? first : part)->name);
        if (info->fingerprint != first->info.fingerprint || info->frames != first->info.frames)
            return rfx_fail(error,
                            "%s: this is a part of another film than %s, or had other inputs or "
                            "options; render them alike",
                            part->name, first->name);
        if (info->shard.count != first->info.shard.count)
            return rfx_fail(error, "%s: this is one of %d parts, but %s is one of %d", part->name,
                            info->shard.count, first->name, first->info.shard.count);
    }
    return true;
}

static int by_number(const void *a, const void *b)
{
    return ((const rfx_join_part *)a)->info.shard.number -
           ((const rfx_join_part *)b)->info.shard.number;
}

static bool sort_and_check_complete(rfx_join *join, rfx_error *error)
{
    rfx_join_part *parts = join->parts.items;
    const int count = parts->info.shard.count;
    qsort(parts, join->parts.count, sizeof *parts, by_number);
    for (size_t i = 1; i < join->parts.count; i++)
        if (by_number(&parts[i - 1], &parts[i]) == 0)
            return rfx_fail(error, "part %d of %d is given twice: %s and %s",
                            parts[i].info.shard.number, count, parts[i - 1].name, parts[i].name);
    const size_t missing = (size_t)count - join->parts.count;
    rfx_error_set(error, "of %d parts, %s missing:", count,
                  missing > 1 ? "these are" : "this one is");
    for (int number = 1, found = 0; number <= count && number - found <= MAX_MISSING_LISTED;
         number++) {
        if ((size_t)found < join->parts.count && parts[found].info.shard.number == number)
            found++;
        else
            rfx_error_append(error, "%s %d/%d", number - found > 1 ? "," : "", number, count);
    }
    if (missing > MAX_MISSING_LISTED)
        rfx_error_append(error, " and %zu more", missing - MAX_MISSING_LISTED);
    return missing == 0;
}

/* Only another build of one version, or an edited label, splits one film differently. */
static bool check_ranges(const rfx_join *join, rfx_error *error)
{
    int64_t next = 0;
    RFX_EACH (part, join->parts.items, join->parts.count) {
        const rfx_shard_info *info = &part->info;
        if (info->first != next ||
            (info->shard.number == info->shard.count && info->end != info->frames))
            return rfx_fail(error,
                            "%s: its frames leave a gap or overlap another part's; render all "
                            "parts with one build of rasterfx",
                            part->name);
        next = info->end;
    }
    return true;
}

static bool refuse_overwriting_parts(const rfx_join *join, rfx_error *error)
{
    const rfx_output *output = &join->output;
    const rfx_path_use written = {output->path, RFX_PATH_OUTPUT,
                                  .is_sequence = output->format->storage == RFX_STORED_AS_SEQUENCE,
                                  .frames = join->plan.frames};
    rfx_folder_cache folders = RFX_FOLDER_CACHE_INIT;
    rfx_path_conflicts conflicts = rfx_path_conflicts_init(&folders);
    bool clear = rfx_path_conflicts_add(&conflicts, written, NULL, error);
    RFX_EACH (part, join->parts.items, join->parts.count)
        clear = clear && rfx_path_conflicts_add(
                             &conflicts, (rfx_path_use){.path = part->name, .role = RFX_PATH_INPUT},
                             NULL, error);
    clear = clear &&
            (rfx_path_conflicts_check(&conflicts, error) ||
             rfx_fail(error, "%s: this would overwrite a part; choose another name", output->path));
    rfx_path_conflicts_free(&conflicts);
    rfx_folder_cache_free(&folders);
    return clear;
}

static bool plan(rfx_join *join, const char *const *paths, size_t count, bool replace,
                 rfx_error *error)
{
    rfx_output *output = &join->output;
    const bool is_video = output->format->open_muxer != NULL;
    if (!output->format->joinable)
        return rfx_fail(
            error,
            "%s: parts join into what they are: an MP4, a WebM, a MOV, an MKV or a PNG sequence",
            output->path);
    for (size_t i = 0; i < count; i++)
        if (!(is_video ? rfx_join_add_video : rfx_join_add_sequences)(join, paths[i], error))
            return false;
    if (join->parts.count == 0)
        return rfx_fail(error, "there are no parts to join");
    if (!check_same_film(join, error) || !sort_and_check_complete(join, error) ||
        !check_ranges(join, error))
        return false;
    const rfx_shard_info *first = &join->parts.items->info;
    join->plan.path = output->path;
    join->plan.format = rfx_format_names[output->format->id];
    join->plan.fps = first->fps;
    join->plan.frames = first->frames;
    RFX_EACH (part, join->parts.items, join->parts.count)
        join->plan.has_sound |= part->info.samples > 0;
    join->plan.threads = 1;
    return rfx_output_check(output, first->frames, replace, error) &&
           refuse_overwriting_parts(join, error);
}

rfx_join *rfx_join_create(const char *const *parts, size_t count, const char *output, bool replace,
                          const rfx_observer *observer, rfx_error *error)
{
    rfx_join *join = rfx_alloc(1, sizeof *join, error);
    if (!join)
        return NULL;
    if (observer)
        join->monitor.observer = *observer;
    const char *path = rfx_arena_strdup(&join->arena, output, error);
    const rfx_format *format = path ? rfx_format_find(path, RFX_FORMAT_AUTO, error) : NULL;
    join->output = rfx_output_init(path, format, NULL);
    if (!format || !plan(join, parts, count, replace, error))
        rfx_join_destroy(&join);
    return join;
}

void rfx_join_destroy(rfx_join **join)
{
    if (!*join)
        return;
    free((*join)->parts.items);
    rfx_arena_free(&(*join)->arena);
    free(*join);
    *join = NULL;
}

const rfx_plan *rfx_join_plan(const rfx_join *join)
{
    return &join->plan;
}

bool rfx_join_run(rfx_join *join, rfx_error *error)
{
    rfx_output *output = &join->output;
    join->monitor.frames_done = 0;
    const bool joined = rfx_output_open(output, &join->monitor, error) &&
                        (output->format->open_muxer ? rfx_join_write_video
                                                    : rfx_join_write_sequence)(join, error) &&
                        rfx_monitor_check(&join->monitor, error) &&
                        rfx_output_commit(output, error);
    join->plan.bytes = output->file.size + output->sequence.size;
    rfx_output_discard(output);
    return joined;
}

void rfx_join_cancel(rfx_join *join)
{
    join->monitor.cancelled = true;
}
