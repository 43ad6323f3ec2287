#include "frame_cache.h"

#include "resources.h"

static size_t bytes_of(const cached_frame *frame)
{
    return (size_t)frame->width * (size_t)frame->height * sizeof *frame->pixels;
}

/* Where the id is, or would go. */
static size_t place_of(const frame_cache *cache, frame_id id)
{
    size_t low = 0, high = cache->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        const frame_id other = cache->frames[middle]->id;
        if (other.key < id.key || (other.key == id.key && other.size < id.size))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

cached_frame *frame_cache_find(const frame_cache *cache, frame_id id)
{
    const size_t place = place_of(cache, id);
    cached_frame *found = place < cache->count ? cache->frames[place] : NULL;
    return found && found->id.key == id.key && found->id.size == id.size ? found : NULL;
}

/* The caller takes its pixels. */
static uint32_t *remove_at(frame_cache *cache, size_t place)
{
    cached_frame *frame = cache->frames[place];
    uint32_t *pixels = frame->pixels;
    cache->bytes -= bytes_of(frame);
    cache->count--;
    for (size_t i = place; i < cache->count; i++)
        cache->frames[i] = cache->frames[i + 1];
    free(frame);
    return pixels;
}

void frame_cache_free(frame_cache *cache)
{
    while (cache->count)
        free(remove_at(cache, cache->count - 1));
}

void frame_cache_drop_failures(frame_cache *cache)
{
    for (size_t i = cache->count; i-- > 0;)
        if (cache->frames[i]->state == FRAME_FAILED)
            free(remove_at(cache, i));
}

static int64_t frames_until_needed(cached_frame *frame, playback_order order)
{
    const revision *shown = order.shown;
    if (frame->checked != shown->number)
        frame->is_obsolete = frame->number >= shown->info->frames ||
                             rfx_preview_frame_key(shown->preview, frame->number) != frame->id.key;
    frame->checked = shown->number;
    return frame->is_obsolete                 ? INT64_MAX
           : is_in(order.loop, frame->number) ? distance_in(order.loop, order.from, frame->number)
                                              : INT64_MAX - 1;
}

/* Dropping the oldest would leave nothing of a loop that is longer than the cache. It gives the
 * count if all are being drawn. */
static size_t find_last_needed(const frame_cache *cache, playback_order order)
{
    size_t found = cache->count;
    int64_t longest = -1;
    for (size_t i = 0; i < cache->count && longest < INT64_MAX; i++) {
        cached_frame *frame = cache->frames[i];
        const int64_t wait = frame->state == FRAME_DRAWING ? -1 : frames_until_needed(frame, order);
        if (wait > longest) {
            longest = wait;
            found = i;
        }
    }
    return found;
}

cached_frame *frame_cache_add(frame_cache *cache, frame_id id, int width, int height,
                              playback_order order)
{
    cached_frame *added = allocate(1, sizeof *added);
    *added = (cached_frame){id, FRAME_DRAWING, width, height, .checked = order.shown->number};
    const size_t bytes = bytes_of(added);
    size_t last;
    while ((cache->count == MOST_CACHED_FRAMES || cache->bytes + bytes > cache->budget) &&
           (last = find_last_needed(cache, order)) < cache->count) {
        /* Fresh memory would cost a page fault for each few rows. */
        if (!added->pixels && bytes_of(cache->frames[last]) == bytes)
            added->pixels = remove_at(cache, last);
        else
            free(remove_at(cache, last));
    }
    if (!added->pixels)
        added->pixels = malloc(bytes);
    const size_t place = place_of(cache, id);
    for (size_t i = cache->count++; i > place; i--)
        cache->frames[i] = cache->frames[i - 1];
    cache->bytes += bytes;
    return cache->frames[place] = added;
}
