#include "media/playback/frame_store.h"

/* The file holds about 690 frames of 1080p. A longer group of pictures is decoded more than once.
 */
#define MEMORY_BYTES ((int64_t)32 << 20)
#define FILE_BYTES ((int64_t)2 << 30)

enum { MOST_SLOTS = 4096, ALIGNMENT = 64, PLANES = 4, SPARE_FRAMES = 3 };

typedef struct rfx_stored_frame {
    rfx_timed_frame timed; /* in the file, its frame has only properties and line sizes */
    bool is_in_file, is_ready, was_shown;
    int users;         /* threads that are reading or writing it */
    uint64_t last_use; /* by the store's clock */
    int64_t offset, room, size;
    ptrdiff_t planes[PLANES]; /* from `offset`; or -1 */
} slot;

#define EACH_SLOT(each, store) RFX_EACH (each, (store)->slots.items, (store)->slots.count)

void rfx_frame_store_init(rfx_frame_store *store)
{
    *store = (rfx_frame_store){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .file = rfx_spill_file_init(FILE_BYTES)};
}

void rfx_frame_store_free(rfx_frame_store *store)
{
    EACH_SLOT(each, store)
    {
        av_frame_free(&(*each)->timed.frame);
        free(*each);
    }
    free((void *)store->slots.items);
    rfx_spill_file_free(&store->file);
}

static slot *slot_at(const rfx_frame_store *store, double time)
{
    EACH_SLOT(each, store)
    if ((*each)->is_ready && (*each)->timed.start <= time && time < (*each)->timed.end)
        return *each;
    return NULL;
}

bool rfx_frame_store_has(rfx_frame_store *store, double time)
{
    pthread_mutex_lock(&store->lock);
    const bool has = slot_at(store, time) != NULL;
    pthread_mutex_unlock(&store->lock);
    return has;
}

static int64_t size_of(const AVFrame *frame)
{
    int64_t size = 0;
    for (int i = 0; i < PLANES && frame->buf[i]; i++)
        size += FFALIGN((int64_t)frame->buf[i]->size, ALIGNMENT);
    return size;
}

static slot *add_slot(rfx_frame_store *store, int64_t size, bool is_in_file)
{
    if (store->slots.count == MOST_SLOTS ||
        (is_in_file ? store->is_disk_full : store->memory_bytes + size > MEMORY_BYTES))
        return NULL;
    const int64_t offset = is_in_file ? rfx_spill_file_reserve(&store->file, size) : 0;
    if (offset < 0)
        return NULL;
    slot *added = calloc(1, sizeof *added);
    if (!added || !RFX_APPEND(store->slots, added)) {
        free(added);
        return NULL;
    }
    *added = (slot){.is_in_file = is_in_file, .offset = offset, .room = size};
    store->memory_bytes += is_in_file ? 0 : size;
    return added;
}

/* How far the nearest reader has to go back to reach the frame. */
static double distance_to(const rfx_frame_store *store, const rfx_timed_frame *frame)
{
    double nearest = INFINITY;
    RFX_EACH (time, store->recent, RFX_MIN(store->request_count, RFX_RECENT_REQUESTS))
        if (*time >= frame->start && *time - frame->start < nearest)
            nearest = *time - frame->start;
    return nearest;
}

static bool is_free_for(const slot *candidate, int64_t size)
{
    return !candidate->users && candidate->room >= size;
}

static slot *oldest_shown(const rfx_frame_store *store, int64_t size, int spared)
{
    slot *oldest = NULL;
    EACH_SLOT(each, store)
    {
        spared -= (*each)->was_shown;
        if ((*each)->was_shown && is_free_for(*each, size) &&
            (!oldest || (*each)->last_use < oldest->last_use))
            oldest = *each;
    }
    return spared < 0 ? oldest : NULL;
}

/* NULL if all are needed sooner than the frame is. Readers in different places thus share the room
 * evenly, and do not keep dropping each other's frames. */
static slot *needed_last(const rfx_frame_store *store, const rfx_timed_frame *frame, int64_t size)
{
    slot *last = NULL;
    double furthest = distance_to(store, frame);
    EACH_SLOT(each, store)
    {
        const double distance = is_free_for(*each, size) ? distance_to(store, &(*each)->timed) : 0;
        if (distance > furthest) {
            furthest = distance;
            last = *each;
        }
    }
    return last;
}

static slot *choose_slot(rfx_frame_store *store, const rfx_timed_frame *frame, int readers)
{
    const int64_t size = size_of(frame->frame);
    slot *chosen = add_slot(store, size, false);
    if (!chosen)
        chosen = oldest_shown(store, size, readers + SPARE_FRAMES);
    if (!chosen)
        chosen = add_slot(store, size, true);
    return chosen ? chosen : needed_last(store, frame, size);
}

/* Whole buffers are copied, so that any layout of planes comes back as it was. */
static bool write_frame(slot *to, const rfx_spill_file *file, const AVFrame *frame)
{
    AVFrame *properties = to->timed.frame = av_frame_alloc();
    if (!properties || av_frame_copy_props(properties, frame) < 0)
        return false;
    properties->format = frame->format;
    properties->width = frame->width;
    properties->height = frame->height;
    memcpy(properties->linesize, frame->linesize, sizeof frame->linesize);
    to->size = 0;
    for (int plane = 0; plane < PLANES; plane++)
        to->planes[plane] = -1;
    for (int i = 0; i < PLANES && frame->buf[i]; i++) {
        const AVBufferRef *buffer = frame->buf[i];
        const int64_t start = FFALIGN(to->size, ALIGNMENT);
        for (int plane = 0; plane < PLANES; plane++) {
            const uintptr_t within = (uintptr_t)frame->data[plane] - (uintptr_t)buffer->data;
            if (within < buffer->size)
                to->planes[plane] = start + (ptrdiff_t)within;
        }
        if (!rfx_spill_file_write(file, to->offset + start, buffer->data, buffer->size))
            return false;
        to->size = start + (int64_t)buffer->size;
    }
    return true;
}

static bool read_frame(const slot *from, const rfx_spill_file *file, AVFrame *frame,
                       AVBufferRef **buffer)
{
    const AVFrame *properties = from->timed.frame;
    const size_t size = (size_t)FFALIGN(from->size, ALIGNMENT);
    if (!*buffer || (*buffer)->size < size || !av_buffer_is_writable(*buffer)) {
        av_buffer_unref(buffer);
        *buffer = av_buffer_alloc(size);
    }
    if (!*buffer || !rfx_spill_file_read(file, from->offset, (*buffer)->data, (size_t)from->size) ||
        av_frame_copy_props(frame, properties) < 0 || !(frame->buf[0] = av_buffer_ref(*buffer)))
        return false;
    frame->format = properties->format;
    frame->width = properties->width;
    frame->height = properties->height;
    memcpy(frame->linesize, properties->linesize, sizeof frame->linesize);
    for (int plane = 0; plane < PLANES; plane++)
        frame->data[plane] = from->planes[plane] < 0 ? NULL : (*buffer)->data + from->planes[plane];
    return true;
}

void rfx_frame_store_put(rfx_frame_store *store, const rfx_timed_frame *frame, int readers)
{
    pthread_mutex_lock(&store->lock);
    slot *to = choose_slot(store, frame, readers);
    if (to) {
        to->is_ready = to->was_shown = false;
        to->users = 1;
    }
    pthread_mutex_unlock(&store->lock);
    if (!to)
        return;
    av_frame_free(&to->timed.frame);
    const bool kept = to->is_in_file ? write_frame(to, &store->file, frame->frame)
                                     : (to->timed.frame = av_frame_clone(frame->frame)) != NULL;
    pthread_mutex_lock(&store->lock);
    to->timed.start = frame->start;
    to->timed.end = frame->end;
    to->is_ready = kept;
    to->room = kept ? to->room : 0;
    to->users = 0;
    to->last_use = ++store->clock;
    store->is_disk_full |= !kept;
    pthread_mutex_unlock(&store->lock);
}

bool rfx_frame_store_get(rfx_frame_store *store, double time, double passed, rfx_timed_frame *found,
                         AVBufferRef **buffer)
{
    pthread_mutex_lock(&store->lock);
    if (passed > time)
        store->recent[store->request_count++ % RFX_RECENT_REQUESTS] = time;
    slot *from = slot_at(store, time);
    if (from) {
        from->users++;
        from->last_use = ++store->clock;
        EACH_SLOT(each, store)
        (*each)->was_shown |=
            (*each)->is_ready && (*each)->timed.end > time && (*each)->timed.start <= passed;
    }
    pthread_mutex_unlock(&store->lock);
    if (!from)
        return false;
    av_frame_unref(found->frame);
    found->start = from->timed.start;
    found->end = from->timed.end;
    const bool read = from->is_in_file ? read_frame(from, &store->file, found->frame, buffer)
                                       : av_frame_ref(found->frame, from->timed.frame) >= 0;
    pthread_mutex_lock(&store->lock);
    from->users--;
    pthread_mutex_unlock(&store->lock);
    return read;
}
