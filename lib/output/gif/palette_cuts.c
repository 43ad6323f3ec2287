#include "output/gif/palette_cuts.h"

#include "output/gif/palette_choice.h"

#include <stdlib.h>

/* Across a cut, over half the pixels change by more than this (squared distance). */
enum { VISIBLE_CHANGE = 24 * 24 };

/* Past this loss, the finer colours cost more bytes than they are worth. */
enum { MOST_LOSS = 20 };

/* A frame with a new palette is stored whole, so it must be opaque, and not part of a lap. */
static bool may_change_palette(const rfx_task *task)
{
    const rfx_clip *clip = task->clip;
    return clip->motion.has_several_shots && clip->opaque && clip->period == clip->frames &&
           !clip->palette && !clip->root->traits.is_sequential &&
           task->encoding->gif_lossy <= MOST_LOSS &&
           rfx_encoding_gif_colors(task->encoding) == RFX_PALETTE_SIZE;
}

/* A new palette would show as a jump, unless the picture jumps too. */
static bool is_worth_new_palette(const rfx_pixel *two_frames, size_t area)
{
    size_t changed = 0;
    for (size_t i = 0; i < area; i++)
        changed += rfx_squared_distance(two_frames[i], two_frames[area + i]) > VISIBLE_CHANGE;
    rfx_palette shared = {0};
    return changed > area / 2 && !rfx_palette_add(&shared, two_frames, 2 * area);
}

static bool test_shots(rfx_palette_cuts *cuts, const rfx_task *task, const rfx_segments *segments,
                       rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const size_t width = (size_t)clip->width, area = width * (size_t)clip->height;
    rfx_worker worker = {0};
    rfx_pixel *frames = rfx_pixels_alloc(2 * area, error);
    bool ok = frames && rfx_worker_init(&worker, clip, RFX_FORM_RGBA, task->threads, error);
    RFX_EACH (segment, segments->items, segments->count) {
        if (!segment->opens_shot || segment->first == 0)
            continue;
        ok = ok && rfx_monitor_check(task->monitor, error) &&
             rfx_worker_draw_rgba(&worker, segment->first - 1, frames, width, error) &&
             rfx_worker_draw_rgba(&worker, segment->first, frames + area, width, error) &&
             (!is_worth_new_palette(frames, area) || RFX_APPEND(*cuts, segment->first) ||
              rfx_out_of_memory(error));
    }
    rfx_worker_free(&worker);
    free(frames);
    return ok;
}

bool rfx_palette_cuts_find(rfx_palette_cuts *cuts, const rfx_task *task, rfx_error *error)
{
    if (!RFX_APPEND(*cuts, 0))
        return rfx_out_of_memory(error);
    if (!may_change_palette(task))
        return true;
    rfx_segments segments = {0};
    const bool found =
        rfx_segments_plan(&segments, task->clip, error) && test_shots(cuts, task, &segments, error);
    free(segments.items);
    return found;
}
