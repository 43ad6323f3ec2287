#include "input/moving/demuxer.h"

#include <libavutil/intreadwrite.h>

enum {
    TS_PACKET = 188,
    TIMED_TS_PACKET = 192,
    NANOSECONDS = 1000000000,
    STREAMED_AVI_FRAMES = 1 << 30,
    FASTEST_NOMINAL_RATE = 240
};

/* What browsers show for a delay of nothing. */
#define USUAL_DELAY rfx_ratio(1, 10)

static bool is_a(const rfx_demuxer *demuxer, const char *container)
{
    return rfx_container_is(&demuxer->file, container);
}

static bool is_exactly(const rfx_demuxer *demuxer, const char *container)
{
    return strcmp(demuxer->file.format->iformat->name, container) == 0;
}

/* Studying decodes frames, one at a time. Only it finds how far H.264 in Matroska is reordered. */
static bool header_says_enough(const rfx_demuxer *demuxer)
{
    const int index =
        av_find_best_stream(demuxer->file.format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    const AVStream *stream = index < 0 ? NULL : demuxer->file.format->streams[index];
    return stream && stream->r_frame_rate.num > 0 &&
           (is_a(demuxer, "mov") ||
            (is_a(demuxer, "matroska") && stream->codecpar->codec_id != AV_CODEC_ID_H264));
}

/* The lowest rate that fits all times of a variable-rate video can be absurd. */
static AVRational nominal_rate(const rfx_demuxer *demuxer)
{
    const AVRational guess = av_guess_frame_rate(demuxer->file.format, demuxer->stream, NULL),
                     mean = demuxer->stream->avg_frame_rate;
    const bool is_absurd = guess.num <= 0 || guess.den <= 0 || av_q2d(guess) > FASTEST_NOMINAL_RATE;
    return is_absurd && mean.num > 0 && mean.den > 0 ? mean
           : guess.den > 0                           ? guess
                                                     : (AVRational){0, 1};
}

bool rfx_demuxer_open(rfx_demuxer *demuxer, rfx_input *input, const char *wanted,
                      const rfx_watch *watch, rfx_error *error)
{
    rfx_container *file = &demuxer->file;
    if (!rfx_container_of(file, input, wanted, watch, error))
        return false;
    demuxer->kind = is_a(demuxer, "gif") || is_a(demuxer, "apng") ? RFX_ANIMATION
                    : is_a(demuxer, "_pipe") || is_a(demuxer, "ico") || is_exactly(demuxer, "mjpeg")
                        ? RFX_STILLS
                        : RFX_VIDEO;
    demuxer->studied = demuxer->kind != RFX_STILLS && !header_says_enough(demuxer);
    if (demuxer->studied && !(rfx_container_study(file, error) &&
                              (!rfx_av_heard_error() || rfx_refuse_damaged(file, error))))
        return false;
    const int index = av_find_best_stream(file->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0 || file->format->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return rfx_fail(error, "%s: it holds no video", file->path);
    demuxer->stream = file->format->streams[index];
    demuxer->rate = demuxer->kind == RFX_STILLS ? (AVRational){0, 1} : nominal_rate(demuxer);
    demuxer->time_base =
        demuxer->kind == RFX_VIDEO ? demuxer->stream->time_base : (AVRational){1, NANOSECONDS};
    demuxer->elapsed = rfx_whole(0);
    demuxer->first_time = demuxer->last_time = AV_NOPTS_VALUE;
    return true;
}

/* Some writers leave zeros after the end. */
static bool ends_with(const rfx_demuxer *demuxer, const char *expected)
{
    uint8_t tail[4096];
    rfx_bytes last = {tail, sizeof tail};
    const size_t size = strlen(expected);
    if (!rfx_input_read(demuxer->file.input,
                        RFX_MAX(rfx_size_of(demuxer->file.input) - (int64_t)sizeof tail, 0), &last,
                        NULL, &(rfx_error){0}))
        return false;
    while (last.size > 0 && (tail[last.size - 1] == 0 || tail[last.size - 1] == '\n'))
        last.size--;
    return rfx_bytes_have(last, last.size - size, expected, size);
}

/* A broadcast states none. */
static int64_t size_stated_by_asf(const rfx_demuxer *demuxer)
{
    enum { FILE_SIZE = 40, FLAGS = 88, BROADCAST = 1 };
    static const char file_properties[] = "\xa1\xdc\xab\x8c\x47\xa9\xcf\x11";
    uint8_t start[4096];
    rfx_bytes head = {start, sizeof start};
    const uint8_t *found =
        rfx_input_read(demuxer->file.input, 0, &head, NULL, &(rfx_error){0}) && head.size > FLAGS
            ? memmem(start, head.size - FLAGS, file_properties, sizeof file_properties - 1)
            : NULL;
    return found && !(found[FLAGS] & BROADCAST) ? (int64_t)AV_RL64(found + FILE_SIZE) : 0;
}

/* These demuxers take a cut for the end. */
static bool is_whole(const rfx_demuxer *demuxer)
{
    const int64_t size = rfx_size_of(demuxer->file.input);
    AVStream *stream = demuxer->stream;
    if (size < 0)
        return true;
    if (is_a(demuxer, "gif"))
        return ends_with(demuxer, ";");
    if (is_a(demuxer, "apng"))
        return ends_with(demuxer, "IEND\xae\x42\x60\x82");
    if (is_a(demuxer, "yuv4mpeg"))
        return demuxer->packets_end == size;
    if (is_a(demuxer, "asf"))
        return size >= size_stated_by_asf(demuxer);
    if (is_a(demuxer, "mpegts"))
        return !demuxer->last_was_corrupt && (size % TS_PACKET == 0 || size % TIMED_TS_PACKET == 0);
    if (is_a(demuxer, "mov")) {
        const AVIndexEntry *last =
            avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
        return last && last->pos + last->size <= size;
    }
    return !is_a(demuxer, "avi") || rfx_is_pipe(demuxer->file.input) ||
           stream->nb_frames == STREAMED_AVI_FRAMES ||
           av_sat_add64(demuxer->last_time, RFX_MAX(demuxer->last_step, 1)) >= stream->nb_frames;
}

/* FFmpeg rounds an APNG's delays, which then drift, and its versions differ over a GIF's. */
static rfx_rational delay_of(const rfx_demuxer *demuxer, const AVPacket *packet)
{
    enum { TYPE = 4, NUMERATOR = 28, DENOMINATOR = 30, HUNDREDTHS = 100 };
    if (demuxer->kind == RFX_STILLS)
        return rfx_whole(1);
    if (is_a(demuxer, "gif"))
        return packet->duration > 1 ? rfx_ratio(packet->duration, HUNDREDTHS) : USUAL_DELAY;
    if (packet->size < DENOMINATOR + 2 || memcmp(packet->data + TYPE, "fcTL", 4) != 0)
        return USUAL_DELAY;
    const int numerator = AV_RB16(packet->data + NUMERATOR),
              denominator = AV_RB16(packet->data + DENOMINATOR);
    return numerator ? rfx_ratio(numerator, denominator ? denominator : HUNDREDTHS) : USUAL_DELAY;
}

/* Browsers clear a GIF to transparent, and FFmpeg to the header's background colour. An entry past
 * the end of a short palette is transparent to it. */
static int hide_gif_background(AVPacket *packet)
{
    enum { FLAGS = 10, BACKGROUND = 11, FULL_PALETTE = 7 };
    if (packet->size <= BACKGROUND || memcmp(packet->data, "GIF8", 4) != 0 ||
        (packet->data[FLAGS] & FULL_PALETTE) == FULL_PALETTE)
        return 0;
    const int status = av_packet_make_writable(packet);
    if (status >= 0)
        packet->data[BACKGROUND] = UINT8_MAX;
    return status;
}

int rfx_demuxer_read(rfx_demuxer *demuxer, AVPacket *packet)
{
    const int status = rfx_container_read(&demuxer->file, demuxer->stream, packet);
    if (status < 0)
        return status == AVERROR_EOF && !is_whole(demuxer) ? AVERROR_INVALIDDATA : status;
    demuxer->packets_end = packet->pos + packet->size;
    demuxer->last_step =
        demuxer->last_time == AV_NOPTS_VALUE ? 0 : av_sat_sub64(packet->dts, demuxer->last_time);
    demuxer->last_time = packet->dts;
    if (demuxer->first_time == AV_NOPTS_VALUE)
        demuxer->first_time = packet->dts;
    demuxer->last_was_corrupt = packet->flags & AV_PKT_FLAG_CORRUPT;
    if (demuxer->kind != RFX_VIDEO) {
        const rfx_rational delay = delay_of(demuxer, packet);
        packet->pts = packet->dts =
            (int64_t)rfx_round(rfx_times(demuxer->elapsed, rfx_whole(NANOSECONDS)));
        demuxer->elapsed = rfx_coarsened(rfx_plus(demuxer->elapsed, delay));
    } else if (is_a(demuxer, "avi")) {
        packet->pts = AV_NOPTS_VALUE;
    } else if (demuxer->file.format->iformat->flags & AVFMT_NOTIMESTAMPS ||
               demuxer->elapsed.num > 0 ||
               (demuxer->packets++ == 0 && packet->pts == AV_NOPTS_VALUE &&
                packet->dts == AV_NOPTS_VALUE)) {
        /* A bare stream has only its rate. */
        packet->pts = packet->dts = AV_NOPTS_VALUE;
        demuxer->elapsed =
            rfx_plus(demuxer->elapsed, av_q2d(demuxer->rate) > 1
                                           ? rfx_ratio(demuxer->rate.den, demuxer->rate.num)
                                           : rfx_whole(1));
    }
    return is_a(demuxer, "gif") ? hide_gif_background(packet) : 0;
}

/* A packet's duration counts to the next in the order of decoding, so the header's is better. */
static double end_after(const rfx_demuxer *demuxer, int64_t last, int64_t duration)
{
    const AVStream *stream = demuxer->stream;
    const int64_t declared = av_sat_add64(
        stream->duration, stream->start_time == AV_NOPTS_VALUE ? 0 : stream->start_time);
    if (is_a(demuxer, "mov") && stream->duration > 0 && declared > last)
        return (double)declared * av_q2d(demuxer->time_base);
    return (double)last * av_q2d(demuxer->time_base) +
           (duration > 0 ? (double)duration * av_q2d(demuxer->time_base)
                         : 1 / fmax(av_q2d(demuxer->rate), 1));
}

bool rfx_demuxer_measure(rfx_demuxer *demuxer, double origin, double *seconds, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    if (!packet)
        return rfx_out_of_memory(error);
    rfx_av_listen();
    /* Its index vouches for the rest. */
    if (is_a(demuxer, "mov") && demuxer->stream->nb_frames > 0 && demuxer->stream->duration > 0)
        av_seek_frame(demuxer->file.format, demuxer->stream->index, demuxer->stream->duration - 1,
                      AVSEEK_FLAG_BACKWARD);
    int64_t last = INT64_MIN, duration = 0, total = 0;
    int status;
    bool in_order = true;
    while (in_order && (status = rfx_demuxer_read(demuxer, packet)) >= 0) {
        const int64_t time = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
        in_order = demuxer->last_time == AV_NOPTS_VALUE ||
                   (double)demuxer->last_step * av_q2d(demuxer->stream->time_base) > -1;
        /* With only the times of decoding, frames all show late by as much as the first. */
        if (last == INT64_MIN && packet->pts == AV_NOPTS_VALUE && time != AV_NOPTS_VALUE)
            origin = (double)time * av_q2d(demuxer->time_base);
        total = av_sat_add64(total, packet->duration);
        if (time > last && !(packet->flags & AV_PKT_FLAG_DISCARD)) {
            last = time;
            duration = packet->duration;
        }
    }
    av_packet_free(&packet);
    if (!in_order)
        return rfx_fail(error, "%s: its clock runs backward part of the way; remux it with ffmpeg",
                        demuxer->file.path);
    *seconds = demuxer->elapsed.num > 0 ? rfx_to_double(demuxer->elapsed)
                                        : end_after(demuxer, last, duration) - origin;
    /* A program stream times only some of its frames. */
    if (is_exactly(demuxer, "mpeg"))
        *seconds = fmax(*seconds, (double)total * av_q2d(demuxer->time_base));
    return (status == AVERROR_EOF && !rfx_av_heard_error()) ||
           rfx_refuse_damaged(&demuxer->file, error);
}
