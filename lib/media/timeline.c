#include "media/timeline.h"

/* With frame reordering, a gap can show this many packets after its cause. */
enum { MAX_REORDERED = 17 };

enum { MAX_PACKETS_AHEAD = 256, MAX_PACKET_DURATION = 10 /* seconds */ };

/* In seconds. A smaller jump back is jitter, and a smaller jump forward is a held frame. A jump of
 * up to MAX_HOLD is a held frame too, unless the demuxer reported an error there. */
#define MIN_JUMP_BACK 0.1
#define MIN_JUMP_FORWARD 10.0
#define MAX_HOLD 600.0

static double seconds_between(const AVStream *stream, int64_t from, int64_t to)
{
    return ((double)to - (double)from) * av_q2d(stream->time_base);
}

static int64_t timestamp_or(int64_t time, int64_t fallback)
{
    return time == AV_NOPTS_VALUE ? fallback : time;
}

static void shift(AVPacket *packet, int64_t offset)
{
    if (packet->pts != AV_NOPTS_VALUE)
        packet->pts = av_sat_add64(packet->pts, offset);
    if (packet->dts != AV_NOPTS_VALUE)
        packet->dts = av_sat_add64(packet->dts, offset);
}

void rfx_timeline_init(rfx_timeline *timeline, AVFormatContext *format, rfx_packet_reader *read,
                       void *context)
{
    *timeline =
        (rfx_timeline){.format = format, .read = read, .context = context, .error_position = -1};
}

void rfx_timeline_free(rfx_timeline *timeline)
{
    RFX_EACH (queued, timeline->ahead.items, timeline->ahead.count)
        av_packet_free(&queued->packet);
    free(timeline->ahead.items);
}

void rfx_timeline_reset(rfx_timeline *timeline)
{
    rfx_timeline old = *timeline;
    rfx_timeline_init(timeline, old.format, old.read, old.context);
    rfx_timeline_free(&old);
}

void rfx_timeline_check_log(rfx_timeline *timeline)
{
    if (rfx_av_log_take_demuxer_error()) {
        timeline->error_position = avio_tell(timeline->format->pb);
        timeline->suspect_packets = MAX_REORDERED;
    }
}

static void select_stream(rfx_timeline *timeline, const AVStream *stream)
{
    AVFormatContext *format = timeline->format;
    if (timeline->stream == stream)
        return;
    if (timeline->stream)
        rfx_timeline_reset(timeline);
    timeline->stream = timeline->lead = stream;
    AVStream *video = rfx_av_format_find_video(format);
    if (!rfx_av_stream_is_video(stream) && video &&
        rfx_av_format_is(timeline->format, "mpegts,mpeg,ogg,matroska,flv")) {
        timeline->lead = video;
        video->discard = AVDISCARD_DEFAULT;
    }
}

static void advance(rfx_stream_clock *clock, const AVPacket *packet)
{
    const int64_t time = timestamp_or(packet->dts, packet->pts);
    if (!clock->has_started)
        *clock =
            (rfx_stream_clock){true, time, clock->step,
                               time, time, av_sat_sub64(timestamp_or(packet->pts, time), time)};
    const int64_t pts = timestamp_or(packet->pts, av_sat_add64(time, clock->lag));
    if (time > clock->last)
        clock->step = av_sat_sub64(time, clock->last);
    clock->last = time;
    clock->latest = RFX_MAX(clock->latest, pts);
    clock->end = RFX_MAX(clock->end,
                         av_sat_add64(pts, packet->duration > 0 ? packet->duration : clock->step));
}

/* Whether the timestamps restart at this packet. Only MPEG streams store a DTS. In the others only
 * a key frame can tell, since its PTS is normally above all earlier ones. */
static bool restarts_at(const rfx_timeline *timeline, const AVPacket *packet)
{
    const rfx_stream_clock *clock = &timeline->lead_clock;
    const bool is_key = packet->flags & AV_PKT_FLAG_KEY;
    if (!clock->has_started || rfx_av_format_is(timeline->format, "mov"))
        return false;
    if (!rfx_av_format_is(timeline->format, "mpegts,mpeg"))
        return is_key && packet->pts != AV_NOPTS_VALUE &&
               seconds_between(timeline->lead, packet->pts, clock->latest) > MIN_JUMP_BACK;
    const double step =
        seconds_between(timeline->lead, clock->last, timestamp_or(packet->dts, packet->pts));
    return step < -MIN_JUMP_BACK ||
           (is_key && step > (timeline->suspect_packets ? MIN_JUMP_FORWARD : MAX_HOLD));
}

/* Frames were lost if a logged error and a gap in time come together; either alone is harmless. A
 * join in a transport stream has both too, but a key frame follows it. */
static bool follows_loss(const rfx_timeline *timeline, const AVPacket *packet)
{
    const rfx_stream_clock *clock = &timeline->lead_clock;
    const double usual = (double)RFX_MAX(clock->step, packet->duration);
    return timeline->suspect_packets && clock->has_started && usual > 0 &&
           (double)timestamp_or(packet->dts, packet->pts) - (double)clock->last > 1.5 * usual &&
           !(rfx_av_format_is(timeline->format, "mpegts") && packet->flags & AV_PKT_FLAG_KEY);
}

/* False if frames were lost before the packet. */
static bool track_lead(rfx_timeline *timeline, const AVPacket *packet)
{
    rfx_stream_clock *clock = &timeline->lead_clock;
    if (packet->flags & AV_PKT_FLAG_CORRUPT ||
        (packet->pos >= 0 && packet->pos < timeline->error_position))
        timeline->suspect_packets = MAX_REORDERED;
    const int64_t pts = timestamp_or(packet->pts, packet->dts);
    if (pts == AV_NOPTS_VALUE) {
        clock->end = av_sat_add64(clock->end, packet->duration);
        clock->last = av_sat_add64(clock->last, packet->duration);
        return true;
    }
    if (restarts_at(timeline, packet)) {
        timeline->lead_offset = av_sat_add64(timeline->lead_offset, av_sat_sub64(clock->end, pts));
        timeline->restarts++;
        timeline->restart_position = packet->pos;
        timeline->error_position = -1;
        timeline->suspect_packets = 0;
        timeline->sound_has_restarted = clock->has_started = false;
    }
    const bool is_loss = follows_loss(timeline, packet);
    timeline->suspect_packets -= timeline->suspect_packets > 0;
    advance(clock, packet);
    return !is_loss;
}

/* FFmpeg can give the last packet of Vorbis a duration of hours. */
static void track_sound(rfx_timeline *timeline, const AVStream *stream, const AVPacket *packet)
{
    const double duration = seconds_between(stream, 0, packet->duration);
    timeline->sound_has_restarted |= packet->pos >= timeline->restart_position;
    if (timeline->sound_has_restarted && packet->pts != AV_NOPTS_VALUE)
        timeline->sound_end = seconds_between(stream, 0, packet->pts) +
                              (duration < MAX_PACKET_DURATION ? duration : 0) +
                              seconds_between(timeline->lead, 0, timeline->lead_offset);
}

static int read_next(rfx_timeline *timeline, AVPacket *packet)
{
    for (;;) {
        av_packet_unref(packet);
        rfx_av_log_take_demuxer_error();
        const int status = timeline->read(timeline->context, packet);
        rfx_timeline_check_log(timeline);
        if (status < 0)
            return status;
        /* A transport stream flags a corrupt packet at every join. */
        if (packet->flags & AV_PKT_FLAG_CORRUPT && !rfx_av_format_is(timeline->format, "mpegts"))
            return AVERROR_INVALIDDATA;
        const AVStream *stream = timeline->format->streams[packet->stream_index];
        if (stream == timeline->lead) {
            if (!track_lead(timeline, packet) && rfx_av_stream_is_video(timeline->stream))
                return AVERROR_INVALIDDATA;
            shift(packet, timeline->lead_offset);
        } else if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) {
            track_sound(timeline, stream, packet);
        }
        if (stream == timeline->stream)
            return 0;
    }
}

static bool read_ahead(rfx_timeline *timeline)
{
    if (timeline->status < 0)
        return false;
    AVPacket *packet = av_packet_alloc();
    timeline->status = packet ? read_next(timeline, packet) : AVERROR(ENOMEM);
    if (timeline->status >= 0 && RFX_APPEND(timeline->ahead, (rfx_queued_packet){packet}))
        return true;
    if (timeline->status >= 0)
        timeline->status = AVERROR(ENOMEM);
    av_packet_free(&packet);
    return false;
}

/* After a join, sound may come before the first video packet, which decides the shift. So read
 * ahead to that packet. */
static void shift_with_lead(rfx_timeline *timeline, AVPacket *packet)
{
    const int64_t time = timestamp_or(packet->dts, packet->pts);
    if (time == AV_NOPTS_VALUE)
        return;
    const double step = timeline->clock.has_started
                            ? seconds_between(timeline->stream, timeline->clock.last, time)
                            : 0;
    const bool jumps = step < -MIN_JUMP_BACK || step > MIN_JUMP_FORWARD;
    while (jumps && timeline->restarts_followed == timeline->restarts &&
           timeline->ahead.count < MAX_PACKETS_AHEAD && read_ahead(timeline))
        continue;
    if (jumps || packet->pos > timeline->restart_position) {
        timeline->restarts_followed = timeline->restarts;
        timeline->offset = av_rescale_q(timeline->lead_offset, timeline->lead->time_base,
                                        timeline->stream->time_base);
    }
    advance(&timeline->clock, packet);
    shift(packet, timeline->offset);
}

int rfx_timeline_read(rfx_timeline *timeline, const AVStream *stream, AVPacket *packet)
{
    select_stream(timeline, stream);
    av_packet_unref(packet);
    int status = 0;
    if (timeline->ahead.count) {
        rfx_queued_packet *ahead = timeline->ahead.items;
        av_packet_move_ref(packet, ahead->packet);
        av_packet_free(&ahead->packet);
        memmove(ahead, ahead + 1, --timeline->ahead.count * sizeof *ahead);
    } else {
        status = timeline->status < 0 ? timeline->status : read_next(timeline, packet);
        timeline->status = 0;
    }
    if (status >= 0 && stream != timeline->lead)
        shift_with_lead(timeline, packet);
    return status;
}

const AVPacket *rfx_timeline_peek(rfx_timeline *timeline, const AVStream *stream, size_t skipped)
{
    select_stream(timeline, stream);
    while (timeline->ahead.count <= skipped)
        if (!read_ahead(timeline))
            return NULL;
    return timeline->ahead.items[skipped].packet;
}
