#include "media/playback/frame_window.h"

#include "media/video/deinterlace.h"

/* In seconds. A shorter distance forward is decoded through. A failed seek is retried from
 * FIRST_MARGIN earlier, and then from ever earlier. */
#define MIN_SEEK_DISTANCE 3.0
#define FIRST_MARGIN 1.0

void rfx_frame_window_init(rfx_frame_window *window, const rfx_frame_window_params *params)
{
    *window = (rfx_frame_window){.params = *params};
}

static const rfx_timed_frame *frame_at(const rfx_frame_window *window, double time)
{
    RFX_EACH (frame, window->frames, window->count)
        if (frame->start <= time && time < frame->end)
            return frame;
    return NULL;
}

bool rfx_frame_window_is_near(const rfx_frame_window *window, const rfx_frame_request *request)
{
    const double ahead = request->time - window->next.start;
    return frame_at(window, request->time) ||
           (window->decoder && ahead >= 0 &&
            ahead <= (window->params.capacity - 2) * request->step);
}

static void close_decoder(rfx_frame_window *window)
{
    rfx_video_decoder_close(window->decoder);
    window->decoder = NULL;
    av_frame_free(&window->next.frame);
}

void rfx_frame_window_close(rfx_frame_window *window)
{
    close_decoder(window);
    while (window->count)
        av_frame_free(&window->frames[--window->count].frame);
}

static bool decode_next(rfx_frame_window *window, rfx_error *error)
{
    bool ended;
    if (!(window->next.frame || (window->next.frame = av_frame_alloc()) ||
          rfx_out_of_memory(error)) ||
        !rfx_video_decoder_read(window->decoder, window->next.frame, &ended, error))
        return false;
    window->next.start = ended ? INFINITY : rfx_video_decoder_get_clock(window->decoder).start;
    return true;
}

static bool reopen_decoder(rfx_frame_window *window, const rfx_monitor *monitor, rfx_error *error)
{
    close_decoder(window);
    return (window->decoder = rfx_video_decoder_open_input(
                window->params.input, window->params.threads, "a video", monitor, error)) &&
           decode_next(window, error);
}

/* Leaves the decoder at or before the requested time. A seek may land too late, or on frames that
 * refer to earlier ones and so fail to decode. */
static bool seek_before(rfx_frame_window *window, const rfx_frame_request *request,
                        rfx_error *error)
{
    const double time = request->time;
    if (!window->decoder && !reopen_decoder(window, request->monitor, error))
        return false;
    /* Going backwards, one seek must serve many frames, even if all of them are key frames. */
    for (double margin = request->step < 0 ? FIRST_MARGIN : 0;
         window->params.may_seek && rfx_video_decoder_get_info(window->decoder).can_seek;
         margin = 4 * margin + FIRST_MARGIN) {
        const double target = time - margin, ahead = target - window->next.start;
        if (target <= MIN_SEEK_DISTANCE ||
            (ahead <= MIN_SEEK_DISTANCE && time >= window->next.start))
            break;
        const bool landed =
            rfx_video_decoder_seek(window->decoder, target) && decode_next(window, error);
        if (landed && window->next.start <= time)
            return true;
        if (!landed && !reopen_decoder(window, request->monitor, error))
            return false;
    }
    return window->next.start <= time || reopen_decoder(window, request->monitor, error);
}

static bool will_be_requested(const rfx_timed_frame *frame, const rfx_frame_request *request)
{
    const double step = fabs(request->step);
    return step > 0 &&
           request->time + ceil((frame->start - request->time) / step) * step < frame->end;
}

/* It is deinterlaced now, while its next frame is at hand. */
static bool store(const rfx_frame_window *window, rfx_timed_frame frame, rfx_error *error)
{
    if (frame.start >= frame.end || rfx_frame_store_has(window->params.store, frame.start))
        return true;
    if (!(frame.frame = av_frame_clone(frame.frame)))
        return rfx_out_of_memory(error);
    const bool is_ready = rfx_video_decoder_get_info(window->decoder).kind != RFX_VIDEO ||
                          rfx_av_frame_deinterlace(frame.frame, error);
    av_buffer_unref(&frame.frame->opaque_ref);
    if (is_ready)
        rfx_frame_store_put(window->params.store, &frame, window->params.readers);
    av_frame_free(&frame.frame);
    return is_ready;
}

/* Adds the next frame. If the window is full, it drops the newest frame if no request will fall on
 * it, and otherwise the oldest. */
static bool advance(rfx_frame_window *window, const rfx_frame_request *request, rfx_error *error)
{
    rfx_timed_frame added = window->next;
    window->next.frame = NULL;
    if (window->count == window->params.capacity) {
        const int dropped =
            will_be_requested(&window->frames[window->count - 1], request) ? 0 : window->count - 1;
        window->next.frame = window->frames[dropped].frame;
        memmove(&window->frames[dropped], &window->frames[dropped + 1],
                (size_t)(--window->count - dropped) * sizeof added);
    }
    const bool decoded = rfx_monitor_check(request->monitor, error) && decode_next(window, error) &&
                         rfx_av_frame_link_next(added.frame, window->next.frame, error);
    added.end = decoded ? window->next.start : added.start;
    window->frames[window->count++] = added;
    return decoded && (request->step >= 0 || store(window, added, error));
}

const rfx_timed_frame *rfx_frame_window_find(rfx_frame_window *window,
                                             const rfx_frame_request *request, rfx_error *error)
{
    if (window->decoder)
        rfx_video_decoder_set_monitor(window->decoder, request->monitor);
    bool ok = frame_at(window, request->time) || seek_before(window, request, error);
    while (ok && !frame_at(window, request->time))
        ok = advance(window, request, error);
    if (!ok)
        rfx_frame_window_close(window);
    return frame_at(window, request->time);
}
