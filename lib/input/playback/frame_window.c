#include "input/playback/frame_window.h"

#include "input/moving/deinterlace.h"

/* Seconds. A shorter way forward is decoded. A seek that lands badly is tried from this much
 * earlier, and then from ever earlier. */
#define LONGEST_WALK 3.0
#define FIRST_RETREAT 1.0

void rfx_frame_window_init(rfx_frame_window *reader, const rfx_frame_window_params *params)
{
    *reader = (rfx_frame_window){.params = *params};
}

static const rfx_timed_frame *kept_at(const rfx_frame_window *reader, double time)
{
    RFX_EACH (kept, reader->kept, reader->count)
        if (kept->start <= time && time < kept->end)
            return kept;
    return NULL;
}

bool rfx_frame_window_is_near(const rfx_frame_window *reader, const rfx_frame_request *request)
{
    const double ahead = request->time - reader->next.start;
    return kept_at(reader, request->time) ||
           (reader->video && ahead >= 0 && ahead <= (reader->params.capacity - 2) * request->step);
}

static void close_video(rfx_frame_window *reader)
{
    rfx_video_decoder_close(reader->video);
    reader->video = NULL;
    av_frame_free(&reader->next.frame);
}

void rfx_frame_window_close(rfx_frame_window *reader)
{
    close_video(reader);
    while (reader->count)
        av_frame_free(&reader->kept[--reader->count].frame);
}

static bool decode_next(rfx_frame_window *reader, rfx_error *error)
{
    bool ended;
    if (!(reader->next.frame || (reader->next.frame = av_frame_alloc()) ||
          rfx_out_of_memory(error)) ||
        !rfx_video_decoder_read(reader->video, reader->next.frame, &ended, error))
        return false;
    reader->next.start = ended ? INFINITY : rfx_video_decoder_get_clock(reader->video).start;
    return true;
}

static bool start_afresh(rfx_frame_window *reader, const rfx_watch *watch, rfx_error *error)
{
    close_video(reader);
    return (reader->video = rfx_video_decoder_open_input(
                reader->params.input, reader->params.threads, "a video", watch, error)) &&
           decode_next(reader, error);
}

/* A seek may land too late, or on frames that lean on earlier ones, which looks like damage. */
static bool go_before(rfx_frame_window *reader, const rfx_frame_request *request, rfx_error *error)
{
    const double time = request->time;
    if (!reader->video && !start_afresh(reader, request->watch, error))
        return false;
    for (double retreat = 0;
         reader->params.may_seek && rfx_video_decoder_get_info(reader->video).can_seek;
         retreat = 4 * retreat + FIRST_RETREAT) {
        const double aim = time - retreat, ahead = aim - reader->next.start;
        if (aim <= LONGEST_WALK || (ahead <= LONGEST_WALK && time >= reader->next.start))
            break;
        const bool landed =
            rfx_video_decoder_seek(reader->video, aim) && decode_next(reader, error);
        if (landed && reader->next.start <= time)
            return true;
        if (!landed && !start_afresh(reader, request->watch, error))
            return false;
    }
    return reader->next.start <= time || start_afresh(reader, request->watch, error);
}

static bool will_be_asked_for(const rfx_timed_frame *frame, const rfx_frame_request *request)
{
    return request->time + ceil((frame->start - request->time) / request->step) * request->step <
           frame->end;
}

/* When there is no room, a frame that falls between two steps gives way before the oldest does. */
static bool advance(rfx_frame_window *reader, const rfx_frame_request *request, rfx_error *error)
{
    rfx_timed_frame taken = reader->next;
    reader->next.frame = NULL;
    if (reader->count == reader->params.capacity) {
        const int dropped =
            will_be_asked_for(&reader->kept[reader->count - 1], request) ? 0 : reader->count - 1;
        reader->next.frame = reader->kept[dropped].frame;
        memmove(&reader->kept[dropped], &reader->kept[dropped + 1],
                (size_t)(--reader->count - dropped) * sizeof taken);
    }
    const bool decoded = rfx_keep_going(request->watch, error) && decode_next(reader, error) &&
                         rfx_av_frame_link_next(taken.frame, reader->next.frame, error);
    taken.end = decoded ? reader->next.start : taken.start;
    reader->kept[reader->count++] = taken;
    return decoded;
}

const rfx_timed_frame *rfx_frame_window_find(rfx_frame_window *reader,
                                             const rfx_frame_request *request, rfx_error *error)
{
    if (reader->video)
        rfx_video_decoder_set_watch(reader->video, request->watch);
    bool going = kept_at(reader, request->time) || go_before(reader, request, error);
    while (going && !kept_at(reader, request->time))
        going = advance(reader, request, error);
    if (!going)
        rfx_frame_window_close(reader);
    return kept_at(reader, request->time);
}
