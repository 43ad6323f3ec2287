#include "join/join.h"

#include <stdlib.h>

enum { MOST_MISSING_LISTED = 20 };

bool rfx_add_piece(rfx_join *join, const char *name, const char *label, const char *frames,
                   rfx_error *error)
{
    rfx_piece piece = {0};
    if (!rfx_shard_info_parse(label, &piece.part))
        return rfx_fail(error, "%s: this is not a part; render parts with --shard K/N", name);
    return (piece.name = rfx_arena_text(&join->arena, name, error)) &&
           (piece.frames = rfx_arena_text(&join->arena, frames, error)) &&
           (RFX_APPEND(join->pieces, piece) || rfx_out_of_memory(error));
}

static bool refuse_foreign(const rfx_join *join, rfx_error *error)
{
    const rfx_piece *first = join->pieces.items;
    RFX_EACH (piece, join->pieces.items, join->pieces.count) {
        const rfx_shard_info *part = &piece->part;
        if (part->fingerprint != first->part.fingerprint || part->frames != first->part.frames)
            return rfx_fail(error,
                            "%s: this is a part of another film than %s, or had other inputs or "
                            "options; render them alike",
                            piece->name, first->name);
        if (part->shard.count != first->part.shard.count)
            return rfx_fail(error, "%s: this is one of %d parts, but %s is one of %d", piece->name,
                            part->shard.count, first->name, first->part.shard.count);
    }
    return true;
}

static int by_number(const void *a, const void *b)
{
    return ((const rfx_piece *)a)->part.shard.number - ((const rfx_piece *)b)->part.shard.number;
}

static bool put_in_order(rfx_join *join, rfx_error *error)
{
    rfx_piece *pieces = join->pieces.items;
    const int count = pieces->part.shard.count;
    qsort(pieces, join->pieces.count, sizeof *pieces, by_number);
    for (size_t i = 1; i < join->pieces.count; i++)
        if (by_number(&pieces[i - 1], &pieces[i]) == 0)
            return rfx_fail(error, "part %d of %d is given twice: %s and %s",
                            pieces[i].part.shard.number, count, pieces[i - 1].name, pieces[i].name);
    const size_t missing = (size_t)count - join->pieces.count;
    rfx_set_error(error, "of %d parts, %s missing:", count,
                  missing > 1 ? "these are" : "this one is");
    for (int number = 1, found = 0; number <= count && number - found <= MOST_MISSING_LISTED;
         number++) {
        if ((size_t)found < join->pieces.count && pieces[found].part.shard.number == number)
            found++;
        else
            rfx_extend_error(error, "%s %d/%d", number - found > 1 ? "," : "", number, count);
    }
    if (missing > MOST_MISSING_LISTED)
        rfx_extend_error(error, " and %zu more", missing - MOST_MISSING_LISTED);
    return missing == 0;
}

static bool plan(rfx_join *join, const char *const *parts, size_t count, bool replace,
                 rfx_error *error)
{
    rfx_output *output = &join->output;
    const bool is_video = output->format->open_muxer != NULL;
    if (!output->format->joinable)
        return rfx_fail(error,
                        "%s: parts join into what they are: an MP4, an MKV or a PNG sequence",
                        output->path);
    for (size_t i = 0; i < count; i++)
        if (!(is_video ? rfx_find_video_part : rfx_find_frame_parts)(join, parts[i], error))
            return false;
    if (join->pieces.count == 0)
        return rfx_fail(error, "there are no parts to join");
    if (!refuse_foreign(join, error) || !put_in_order(join, error))
        return false;
    const rfx_shard_info *first = &join->pieces.items->part;
    join->plan.path = output->path;
    join->plan.format = rfx_format_names[output->format->id];
    join->plan.fps = first->fps;
    join->plan.frames = first->frames;
    join->plan.has_sound = first->samples > 0;
    join->plan.threads = 1;
    if (!rfx_output_check(output, first->frames, replace, error))
        return false;
    RFX_EACH (piece, join->pieces.items, join->pieces.count)
        if (rfx_output_touches(output, piece->name))
            return rfx_fail(error, "%s: this would overwrite a part; choose another name",
                            output->path);
    return true;
}

rfx_join *rfx_join_create(const char *const *parts, size_t count, const char *output, bool replace,
                          const rfx_observer *observer, rfx_error *error)
{
    rfx_join *join = rfx_alloc(1, sizeof *join, error);
    if (join && observer)
        join->watch.observer = *observer;
    if (join && !((join->output.path = rfx_arena_text(&join->arena, output, error)) &&
                  (join->output.format = rfx_format_find(output, RFX_FORMAT_AUTO, error)) &&
                  plan(join, parts, count, replace, error)))
        rfx_join_destroy(&join);
    return join;
}

void rfx_join_destroy(rfx_join **join)
{
    if (!*join)
        return;
    free((*join)->pieces.items);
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
    join->watch.frames_done = 0;
    const bool joined =
        rfx_output_open(output, &join->watch, error) &&
        (output->format->open_muxer ? rfx_join_videos : rfx_join_frames)(join, error) &&
        rfx_keep_going(&join->watch, error) && rfx_output_commit(output, error);
    join->plan.bytes = output->file.size + output->sequence.size;
    rfx_output_discard(output);
    return joined;
}

void rfx_join_cancel(rfx_join *join)
{
    join->watch.cancelled = true;
}
