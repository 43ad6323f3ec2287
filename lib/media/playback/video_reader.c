#include "media/playback/video_reader.h"

#include "media/playback/video_source_state.h"
#include "media/video/deinterlace.h"

/* A short animation fits whole in a window of this size, and so is decoded only once. */
enum { WINDOW_BYTES = 16 << 20 };

void rfx_video_reader_init(rfx_video_reader *reader, const rfx_video_reader_params *params)
{
    rfx_video_source *source = params->source;
    pthread_mutex_lock(&source->lock);
    source->readers++;
    pthread_mutex_unlock(&source->lock);
    *reader =
        (rfx_video_reader){.params = *params,
                           .picture = {.width = source->size.width, .height = source->size.height},
                           .picture_time = NAN};
    rfx_frame_converter_init(&reader->converter, source->format, params->cpu);
}

/* A frame in the reader's `frame`. */
typedef struct taken_frame {
    rfx_timed_frame timed;
    bool is_deinterlaced;
} taken_frame;

static bool take_stored(rfx_video_reader *reader, const rfx_frame_request *request,
                        taken_frame *taken)
{
    taken->timed.frame = reader->frame;
    return taken->is_deinterlaced = rfx_frame_store_get(
               &reader->params.source->store, request->time,
               request->time + fmax(-request->step, 0), &taken->timed, &reader->stored);
}

static bool ref_frame(rfx_video_reader *reader, rfx_frame_window *window,
                      const rfx_frame_request *request, taken_frame *taken, rfx_error *error)
{
    const rfx_timed_frame *found = rfx_frame_window_find(window, request, error);
    if (!found)
        return false;
    /* This marks the stored copy as shown. */
    if (request->step < 0 && take_stored(reader, request, taken))
        return true;
    taken->timed = *found;
    av_frame_unref(reader->frame);
    return av_frame_ref(reader->frame, found->frame) >= 0 || rfx_out_of_memory(error);
}

static void init_window(const rfx_video_reader *reader, rfx_frame_window *window, int threads,
                        int capacity)
{
    rfx_video_source *source = reader->params.source;
    rfx_frame_window_init(
        window, &(rfx_frame_window_params){.input = source->info.input,
                                           .threads = threads,
                                           .capacity = RFX_MIN(capacity, RFX_MAX_WINDOW_FRAMES),
                                           .may_seek = source->may_seek,
                                           .store = &source->store,
                                           .readers = reader->params.threads});
}

/* Call it with the lock held. */
static rfx_frame_window *acquire_window(const rfx_video_reader *reader, rfx_error *error)
{
    rfx_video_source *source = reader->params.source;
    rfx_frame_window *window = source->idle;
    if (window)
        source->idle = window->next_idle;
    else if ((window = rfx_alloc(1, sizeof *window, error)))
        init_window(reader, window, 1, 2);
    return window;
}

/* Readers of neighbouring frames share one window. A reader that is far from them gets its own, so
 * the shared decoder does not seek back and forth. */
static bool fetch_frame(rfx_video_reader *reader, const rfx_frame_request *request,
                        taken_frame *taken, rfx_error *error)
{
    rfx_video_source *source = reader->params.source;
    if (take_stored(reader, request, taken))
        return true;
    pthread_mutex_lock(&source->lock);
    /* Another thread may have decoded it while this one waited. */
    if (take_stored(reader, request, taken)) {
        pthread_mutex_unlock(&source->lock);
        return true;
    }
    const int threads = reader->params.threads;
    if (!source->shared.params.input)
        init_window(reader, &source->shared, threads,
                    RFX_MAX(WINDOW_BYTES / RFX_MAX(source->frame_bytes, 1), threads + 3));
    source->shared_users -= reader->uses_shared;
    /* Going backwards, what one thread decodes serves all, so they take turns at one decoder. */
    reader->uses_shared = source->shared_users == 0 || request->step < 0 ||
                          rfx_frame_window_is_near(&source->shared, request);
    source->shared_users += reader->uses_shared;
    const bool shared =
        reader->uses_shared && ref_frame(reader, &source->shared, request, taken, error);
    if (!reader->uses_shared && !reader->own_window)
        reader->own_window = acquire_window(reader, error);
    pthread_mutex_unlock(&source->lock);
    if (reader->uses_shared)
        return shared;
    return reader->own_window && ref_frame(reader, reader->own_window, request, taken, error);
}

static rfx_rational looped(rfx_rational time, rfx_rational length)
{
    return rfx_rational_is_set(length) ? rfx_rational_mod(time, length) : time;
}

static bool read_file(rfx_video_reader *reader, rfx_rational time, rfx_error *error)
{
    const rfx_video_source *source = reader->params.source;
    const rfx_rational place = rfx_rational_mul(looped(time, source->length), source->info.rate);
    const int64_t index = (int64_t)(place.num / place.den);
    if (reader->picture_time == (double)index)
        return true;
    const bool loaded = rfx_video_source_load_file(source, index, &reader->picture, error);
    reader->picture_time = loaded ? (double)index : NAN;
    return loaded;
}

bool rfx_video_reader_read(rfx_video_reader *reader, rfx_rational time, rfx_error *error)
{
    rfx_video_source *source = reader->params.source;
    if (source->info.files)
        return read_file(reader, time, error);
    if (!reader->frame && !(reader->frame = av_frame_alloc()))
        return rfx_out_of_memory(error);
    const double ticks =
        source->info.kind == RFX_STILLS ? rfx_rational_to_double(source->info.rate) : 1;
    taken_frame taken = {.timed.end = INFINITY};
    /* A pipe is measured only once its last frame comes up. The time may then need to wrap. */
    rfx_rational length = {0};
    for (bool needed = false; taken.timed.end == INFINITY && !rfx_rational_is_set(length);
         needed = true)
        if (!rfx_video_source_get_length(source, needed, &length, reader->params.monitor, error) ||
            !fetch_frame(reader,
                         &(rfx_frame_request){rfx_rational_to_double(looped(time, length)) * ticks,
                                              reader->params.step * ticks, reader->params.monitor},
                         &taken, error))
            return false;
    if (reader->picture_time == taken.timed.start)
        return true;
    const bool converted = (source->info.kind != RFX_VIDEO || taken.is_deinterlaced ||
                            rfx_av_frame_deinterlace(reader->frame, error)) &&
                           rfx_video_source_convert(source, &reader->converter, reader->frame,
                                                    &reader->picture, error);
    reader->picture_time = converted ? taken.timed.start : NAN;
    return converted;
}

bool rfx_video_reader_read_frame(rfx_video_reader *reader, size_t index, rfx_error *error)
{
    const rfx_rational *times;
    size_t count;
    return rfx_video_source_get_frame_times(reader->params.source, &times, &count,
                                            reader->params.monitor, error) &&
           rfx_video_reader_read(
               reader, count ? times[RFX_MIN(index, count - 1)] : rfx_rational_int(0), error);
}

void rfx_video_reader_close(rfx_video_reader *reader)
{
    rfx_video_source *source = reader->params.source;
    if (source) {
        pthread_mutex_lock(&source->lock);
        source->shared_users -= reader->uses_shared;
        if (reader->own_window) {
            reader->own_window->next_idle = source->idle;
            source->idle = reader->own_window;
        }
        /* A source that waits in the cache must not hold on to the disk. */
        if (--source->readers == 0) {
            rfx_frame_store_free(&source->store);
            rfx_frame_store_init(&source->store);
        }
        pthread_mutex_unlock(&source->lock);
    }
    av_frame_free(&reader->frame);
    av_buffer_unref(&reader->stored);
    rfx_frame_converter_free(&reader->converter);
    rfx_picture_free(&reader->picture);
}
