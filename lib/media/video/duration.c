/* Finds how long a video lasts, from its last packets and its header. */
#include "media/chain.h"
#include "media/video/demuxer.h"

/* In seconds. Sound that outlasts the video by less is only encoder padding. */
#define MIN_FINAL_HOLD 0.25

/* Whether the header knows when each stream ends. */
static bool has_stream_durations(const rfx_demuxer *demuxer)
{
    return rfx_container_is(&demuxer->file, "mov") ||
           (rfx_container_is(&demuxer->file, "ogg") && !demuxer->file.end &&
            !rfx_input_is_pipe(demuxer->file.input));
}

/* In seconds, or 0 if the header does not say. */
static double stated_stream_end(const AVStream *stream)
{
    const int64_t start = stream->start_time == AV_NOPTS_VALUE ? 0 : stream->start_time;
    return stream->duration > 0
               ? (double)av_sat_add64(start, stream->duration) * av_q2d(stream->time_base)
               : 0;
}

/* Likewise for the whole file. Matroska that was written to a pipe states only an estimate. */
static double stated_file_end(const rfx_demuxer *demuxer)
{
    const AVFormatContext *format = demuxer->file.format;
    if (rfx_container_is(&demuxer->file, "matroska"))
        return rfx_ebml_element_read_segment(demuxer->file.input, 0).end > 0 &&
                       format->duration > 0 &&
                       format->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE
                   ? (double)format->duration / AV_TIME_BASE
                   : 0;
    double end = 0;
    for (unsigned i = 0; has_stream_durations(demuxer) && i < format->nb_streams; i++)
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO)
            end = fmax(end, stated_stream_end(format->streams[i]));
    return end;
}

/* A summary of the packets up to the end of the file, in the stream's time base. */
typedef struct tail {
    int64_t last, duration; /* of the frame that shows last */
    int64_t total;
} tail;

static int read_tail(rfx_demuxer *demuxer, AVPacket *packet, tail *found)
{
    int status;
    *found = (tail){.last = AV_NOPTS_VALUE};
    while ((status = rfx_demuxer_read(demuxer, packet)) >= 0) {
        const int64_t time = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        found->total = av_sat_add64(found->total, packet->duration);
        if (time > found->last && !(packet->flags & AV_PKT_FLAG_DISCARD)) {
            found->last = time;
            found->duration = packet->duration;
        }
    }
    return status;
}

/* The file has an index, so seek to the last key frame and read from there. A seek may land past
 * the last frame, and is then retried from earlier. */
static int read_indexed_tail(rfx_demuxer *demuxer, AVPacket *packet, tail *found)
{
    const AVStream *stream = demuxer->stream;
    const double end = stream->duration > 0 ? stated_stream_end(stream)
                                            : (double)demuxer->file.format->duration / AV_TIME_BASE;
    int status = AVERROR_EOF;
    for (int64_t margin = 0; (double)margin < end && found->last == AV_NOPTS_VALUE;
         margin = 4 * margin + 2) {
        const double target = (end - (double)margin) / av_q2d(stream->time_base);
        if (!rfx_demuxer_seek(demuxer, (int64_t)fmin(target, 0x1p62) - 1))
            break;
        status = read_tail(demuxer, packet, found);
    }
    return status;
}

/* Prefers the header's end time, since packet durations follow decoding order. */
static double end_of_video(const rfx_demuxer *demuxer, const tail *found)
{
    const AVStream *stream = demuxer->stream;
    const double tick = av_q2d(stream->time_base), last = (double)found->last * tick,
                 period = rfx_rational_to_double(rfx_demuxer_frame_period(demuxer));
    const double stated = rfx_demuxer_has_frame_count(demuxer) ? (double)stream->nb_frames * tick
                          : has_stream_durations(demuxer)      ? stated_stream_end(stream)
                                                               : 0;
    const double end = stated > last         ? stated
                       : found->duration > 0 ? last + (double)found->duration * tick
                                             : last + period;
    return demuxer->rate.slack > 0 && end < last + period ? last + period : end;
}

bool rfx_demuxer_measure(rfx_demuxer *demuxer, double origin, rfx_video_extent *extent,
                         rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return rfx_out_of_memory(error);
    rfx_av_log_reset();
    const bool can_seek_to_end = !rfx_input_is_pipe(demuxer->file.input) && !demuxer->file.end &&
                                 rfx_container_has_index(&demuxer->file);
    tail found = {.last = AV_NOPTS_VALUE};
    int status = rfx_demuxer_read(demuxer, packet);
    /* If packets have only a DTS, measure from the first key frame's DTS. */
    while (status >= 0 && !(packet->flags & AV_PKT_FLAG_KEY))
        status = rfx_demuxer_read(demuxer, packet);
    if (status >= 0 && packet->pts == AV_NOPTS_VALUE && packet->dts != AV_NOPTS_VALUE)
        origin = (double)packet->dts * av_q2d(demuxer->time_base);
    if (can_seek_to_end)
        status = read_indexed_tail(demuxer, packet, &found);
    bool ok = true;
    if (found.last == AV_NOPTS_VALUE && (ok = rfx_demuxer_reopen(demuxer, error)))
        status = read_tail(demuxer, packet, &found);
    av_packet_free(&packet);
    if (!ok || status != AVERROR_EOF)
        return ok && rfx_container_fail_damaged(&demuxer->file, error);

    const rfx_timeline *timeline = demuxer->file.timeline;
    double seconds = demuxer->elapsed.num > 0 ? rfx_rational_to_double(demuxer->elapsed)
                                              : end_of_video(demuxer, &found) - origin;
    /* An MPEG program stream has timestamps on only some frames, so add up the durations. */
    if (rfx_container_is(&demuxer->file, "mpeg"))
        seconds = fmax(seconds, (double)found.total * av_q2d(demuxer->time_base));
    /* A screen recorder stores no frames while nothing changes, so hold the last frame until the
     * sound or the file ends. */
    const double file_end =
        fmax(has_stream_durations(demuxer) ? 0 : timeline->sound_end, stated_file_end(demuxer)) -
        origin;
    if (file_end > seconds + MIN_FINAL_HOLD)
        seconds = file_end;
    *extent = (rfx_video_extent){.seconds = rfx_frame_rate_snap(demuxer->rate, seconds),
                                 .restarts = timeline->restarts > 0 || demuxer->file.end > 0};
    return true;
}
