#include "audio/reader.h"

/* In seconds. A timestamp that is further than this from the count of samples marks a gap. */
#define MAX_DRIFT 0.05
/* Enough for any decoder to settle after a seek, and for rounded timestamps to average out. */
#define PRE_ROLL 0.5

enum { MAX_BAD_PACKETS = 2, MIN_FRAME_SIZE = 64 /* samples */ };

static AVStream *stream_of(const rfx_sound_reader *reader)
{
    return reader->container.format->streams[reader->stream];
}

static bool fail_truncated(const rfx_sound_reader *reader, rfx_error *error)
{
    return rfx_fail(error, "%s: it is cut short: it holds less than it states",
                    reader->container.path);
}

static bool open_container(rfx_sound_reader *reader, rfx_error *error)
{
    rfx_container *container = &reader->container;
    rfx_container_close(container);
    if (!rfx_container_open_input(container, reader->input, "a sound file that FFmpeg reads",
                                  reader->monitor, error))
        return false;
    if (!reader->is_of_video)
        reader->stated = rfx_stated_length_read(container);
    reader->is_at_start = true;
    return rfx_container_is(&reader->container, "mov") ||
           rfx_container_probe_streams(container, error);
}

bool rfx_sound_reader_open(rfx_sound_reader *reader, rfx_input *input, bool is_of_video,
                           const rfx_monitor *monitor, rfx_error *error)
{
    *reader = (rfx_sound_reader){.input = input,
                                 .monitor = monitor,
                                 .is_of_video = is_of_video,
                                 .packet = av_packet_alloc(),
                                 .frame = av_frame_alloc()};
    if (!reader->packet || !reader->frame)
        return rfx_out_of_memory(error);
    if (!open_container(reader, error))
        return false;
    reader->end_tag = rfx_container_is(&reader->container, "mp3,aac")
                          ? rfx_ape_tag_find(&reader->container)
                          : RFX_NO_END;
    return true;
}

void rfx_sound_reader_close(rfx_sound_reader *reader)
{
    rfx_downmixer_free(&reader->downmixer);
    av_frame_free(&reader->frame);
    av_packet_free(&reader->packet);
    avcodec_free_context(&reader->decoder);
    rfx_container_close(&reader->container);
    free(reader->decoded.items);
    *reader = (rfx_sound_reader){0};
}

static bool rewind_container(rfx_sound_reader *reader, rfx_error *error)
{
    if (!reader->is_at_start && !open_container(reader, error))
        return false;
    const AVFormatContext *format = reader->container.format;
    if ((unsigned)reader->stream >= format->nb_streams)
        return rfx_container_fail_damaged(&reader->container, error);
    for (unsigned i = 0; i < format->nb_streams; i++)
        format->streams[i]->discard =
            i == (unsigned)reader->stream ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    reader->is_at_start = false;
    return true;
}

/* FFmpeg trims too much from Vorbis that fits in one page, so we trim by the stated length. */
static void keep_vorbis_padding(const rfx_sound_reader *reader)
{
    const AVStream *stream = stream_of(reader);
    AVPacket *packet = reader->packet;
    if (!reader->is_of_video && stream->codecpar->codec_id == AV_CODEC_ID_VORBIS &&
        av_sat_add64(packet->pts, packet->duration) == stream->duration &&
        rfx_container_is(&reader->container, "ogg"))
        av_packet_shrink_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, 0);
}

static int read_packet(rfx_sound_reader *reader)
{
    AVPacket *packet = reader->packet;
    const int status = rfx_container_read(&reader->container, stream_of(reader), reader->packet);
    /* A WAV of no stated length ends in a short packet, which FFmpeg marks as corrupt. */
    if (status == AVERROR_INVALIDDATA && packet->size > 0 &&
        rfx_container_is(&reader->container, "wav,w64"))
        return 0;
    if (status < 0)
        return status;
    keep_vorbis_padding(reader);
    return packet->pos >= reader->end_tag ? AVERROR_EOF : 0;
}

/* Opens a new decoder, since a flush keeps some of the old one's state. */
static bool start_decoder(rfx_sound_reader *reader, rfx_error *error)
{
    avcodec_free_context(&reader->decoder);
    rfx_downmixer_free(&reader->downmixer);
    reader->bad_packets = 0;
    reader->ended = false;
    reader->first = 0;
    reader->decoded.count = 0;
    return (reader->decoder =
                rfx_container_alloc_decoder(&reader->container, stream_of(reader), NULL, error)) &&
           rfx_av_check(avcodec_open2(reader->decoder, NULL, NULL), reader->container.path,
                        "decode it", error);
}

/* Appends a frame's samples, or sets `ended`. A tag between two joined files reaches the decoder as
 * a bad packet, so a lone one is passed over, as players do. */
static bool decode_frame(rfx_sound_reader *reader, rfx_error *error)
{
    while (rfx_monitor_check(reader->monitor, error)) {
        int status = avcodec_receive_frame(reader->decoder, reader->frame);
        if ((reader->ended = status == AVERROR_EOF))
            return true;
        if (status >= 0)
            return rfx_av_check(
                rfx_downmixer_append(&reader->downmixer, reader->frame, &reader->decoded),
                reader->container.path, "convert its sound", error);
        if (status == AVERROR(EAGAIN)) {
            status = read_packet(reader);
            if (status >= 0 || status == AVERROR_EOF)
                status = avcodec_send_packet(reader->decoder, status >= 0 ? reader->packet : NULL);
        }
        if (status < 0 && ++reader->bad_packets > MAX_BAD_PACKETS)
            return rfx_container_fail_damaged(&reader->container, error);
    }
    return false;
}

static double seconds_of(const rfx_sound_reader *reader, int64_t timestamp)
{
    return timestamp == AV_NOPTS_VALUE ? NAN
                                       : (double)timestamp * av_q2d(stream_of(reader)->time_base);
}

/* The sample at which the latest frame starts, by its timestamp; or NAN. */
static double timestamp_position(const rfx_sound_reader *reader)
{
    const double seconds = seconds_of(reader, reader->frame->pts) - reader->info.start;
    return fabs(seconds) < 0x1p32 ? seconds * reader->downmixer.rate : NAN;
}

static int64_t decoded_end(const rfx_sound_reader *reader)
{
    return reader->first + (int64_t)reader->decoded.count;
}

static bool is_gap(const rfx_sound_reader *reader, double drift)
{
    return fabs(drift) > MAX_DRIFT * reader->downmixer.rate;
}

/* Consecutive frames, whose timestamps give the position of their first sample. */
typedef struct frame_run {
    double position; /* the mean of the frames' estimates */
    int64_t frame_size, first_frame_end;
    bool had_gap;
} frame_run;

/* Decodes frames until their timestamps pass sample `until`, and keeps those since the last gap.
 * The first frame is left out of the figures, as decoders trim it. */
static bool decode_run(rfx_sound_reader *reader, double until, frame_run *run, rfx_error *error)
{
    rfx_stereo_floats *decoded = &reader->decoded;
    for (int frames = 0; run->position + (double)decoded->count < until;) {
        const size_t before = decoded->count;
        if (!decode_frame(reader, error))
            return false;
        if (reader->ended)
            break;
        const size_t size = decoded->count - before;
        const double position = timestamp_position(reader) - (double)before;
        if (is_gap(reader, position - run->position) && before > 0) {
            memmove(decoded->items, decoded->items + before, size * sizeof *decoded->items);
            decoded->count = size;
            *run = (frame_run){.had_gap = true};
            frames = 0;
        }
        if (decoded->count == size) {
            run->first_frame_end = (int64_t)size;
            run->position = isnan(position) ? run->position : timestamp_position(reader);
        } else {
            run->frame_size = av_gcd(run->frame_size, (int64_t)size);
            run->position += isnan(position) ? 0 : (position - run->position) / ++frames;
        }
    }
    return true;
}

/* Whether the packets reach the stated duration. Some formats state it to the nearest frame. */
static bool reaches_stated_duration(rfx_sound_reader *reader)
{
    const int64_t duration = reader->stated.duration;
    if (!rfx_container_is(&reader->container, "mp3"))
        rfx_container_seek(&reader->container, stream_of(reader), duration - 1);
    const AVPacket *packet = reader->packet;
    int64_t end = 0;
    for (int bad = 0; end < duration && bad <= MAX_BAD_PACKETS && !reader->monitor->cancelled;) {
        if (read_packet(reader) < 0)
            bad++;
        else if (packet->pts != AV_NOPTS_VALUE)
            end = av_sat_add64(av_sat_add64(packet->pts, packet->duration),
                               reader->info.is_lossy ? packet->duration : 0);
    }
    return end >= duration;
}

static bool check_length(rfx_sound_reader *reader, rfx_error *error)
{
    if (reader->is_of_video || rfx_input_is_pipe(reader->input))
        return true;
    if (!rfx_stated_length_is_present(&reader->container, stream_of(reader), reader->stated) ||
        (reader->stated.duration && !reaches_stated_duration(reader)))
        return rfx_monitor_check(reader->monitor, error) && fail_truncated(reader, error);
    return !reader->stated.duration || rewind_container(reader, error);
}

static void set_timing_info(rfx_sound_reader *reader, frame_run run)
{
    rfx_sound_stream_info *info = &reader->info;
    const AVStream *stream = stream_of(reader);
    const enum AVCodecID codec = stream->codecpar->codec_id;
    reader->timestamp_bias = run.had_gap ? 0 : run.position;
    /* Vorbis may keep its short frames for later. */
    reader->frame_size = run.had_gap                   ? 1
                         : codec == AV_CODEC_ID_VORBIS ? av_gcd(run.frame_size, MIN_FRAME_SIZE)
                                                       : RFX_MAX(run.frame_size, 1);
    /* Timestamps restart in joined files, and Ogg's joins are found only where it holds video. */
    info->can_seek = !rfx_input_is_pipe(reader->input) && !isnan(info->start) &&
                     !reader->container.end &&
                     ((rfx_container_has_index(&reader->container) &&
                       !rfx_container_is(&reader->container, "ogg")) ||
                      rfx_container_is(&reader->container, "flac") ||
                      (rfx_container_is(&reader->container, "wav,w64,aiff,caf") &&
                       av_get_exact_bits_per_sample(codec) >= 8));
    info->has_exact_times = (int64_t)stream->time_base.num * info->rate <= stream->time_base.den;
    info->has_even_frames = reader->frame_size >= MIN_FRAME_SIZE;
    reader->unpadded = reader->is_of_video
                           ? RFX_NO_END
                           : rfx_stated_length_unpadded(&reader->container, stream_of(reader),
                                                        reader->stated, info->rate);
}

bool rfx_sound_reader_select(rfx_sound_reader *reader, int stream, rfx_error *error)
{
    rfx_sound_stream_info *info = &reader->info;
    reader->stream = stream;
    reader->downmixer.rate = 0;
    if (!rewind_container(reader, error))
        return false;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(stream_of(reader)->codecpar->codec_id);
    *info = (rfx_sound_stream_info){.is_lossy = codec && codec->props & AV_CODEC_PROP_LOSSY};
    if (!check_length(reader, error) || !start_decoder(reader, error) ||
        !decode_frame(reader, error))
        return false;
    info->rate = reader->ended ? RFX_SAMPLE_RATE : reader->downmixer.rate;
    info->start = reader->ended ? NAN : seconds_of(reader, reader->frame->pts);
    info->first_frame_size = (int64_t)reader->decoded.count;
    if (!reader->ended && !decode_frame(reader, error))
        return false;
    info->second_start = reader->ended ? NAN : seconds_of(reader, reader->frame->pts);
    frame_run run = {
        .first_frame_end = info->first_frame_size,
        .had_gap = is_gap(reader, timestamp_position(reader) - (double)info->first_frame_size)};
    if (!decode_run(reader, PRE_ROLL * info->rate, &run, error))
        return false;
    set_timing_info(reader, run);
    reader->seek_point = 0;
    reader->next = run.had_gap ? RFX_NO_END : 0;
    return true;
}

/* Seeks to that time or earlier, and reads a packet. Most containers index only the video stream.
 */
static bool seek_before(rfx_sound_reader *reader, double seconds, int *status, rfx_error *error)
{
    const AVStream *video = rfx_av_format_find_video(reader->container.format);
    const AVStream *indexed =
        video && !rfx_container_is(&reader->container, "mov") ? video : stream_of(reader);
    for (int64_t back = 0; seconds - (double)back > reader->info.start; back = 4 * back + 1) {
        const double time = (seconds - (double)back) / av_q2d(indexed->time_base);
        if (rfx_container_seek(&reader->container, indexed, (int64_t)fmin(time, 0x1p62)) &&
            (*status = read_packet(reader)) >= 0 &&
            seconds_of(reader, reader->packet->pts) < seconds)
            return true;
    }
    if (!rewind_container(reader, error))
        return false;
    *status = read_packet(reader);
    return true;
}

/* Timestamps may have been rounded, by this container or an earlier one, so snap to a multiple of
 * the frame size. */
static int64_t position_of_run(const rfx_sound_reader *reader, frame_run run)
{
    const double position = run.position - reader->timestamp_bias;
    const int64_t size = av_gcd(reader->frame_size, run.frame_size);
    const int64_t origin = reader->info.first_frame_size - run.first_frame_end;
    const int64_t nearest = origin + size * llround((position - (double)origin) / (double)size);
    const double tick = seconds_of(reader, 1) * reader->info.rate;
    return reader->info.is_lossy || fabs((double)nearest - position) <= tick ? nearest
                                                                             : llround(position);
}

/* The decoder starts at the same packet wherever the seek lands. */
static bool start_at(rfx_sound_reader *reader, int64_t seek_point, rfx_error *error)
{
    reader->seek_point = seek_point;
    if (seek_point == 0)
        return rewind_container(reader, error) && start_decoder(reader, error);
    const double rate = reader->info.rate;
    const double seconds = reader->info.start + (double)seek_point / rate - 2 * PRE_ROLL;
    int status;
    if (!seek_before(reader, seconds, &status, error))
        return false;
    const AVPacket *packet = reader->packet;
    while (status >= 0 &&
           !(seconds_of(reader, av_sat_add64(packet->pts, packet->duration)) > seconds)) {
        if (!rfx_monitor_check(reader->monitor, error))
            return false;
        status = read_packet(reader);
    }
    if (!start_decoder(reader, error))
        return false;
    if (status < 0)
        return (reader->ended = status == AVERROR_EOF) ||
               rfx_container_fail_damaged(&reader->container, error);
    /* The first packets may need ones before them. */
    reader->bad_packets = -MAX_BAD_PACKETS;
    avcodec_send_packet(reader->decoder, packet);
    frame_run run = {0};
    if (!decode_run(reader, (double)seek_point - MAX_DRIFT * rate, &run, error))
        return false;
    reader->first = position_of_run(reader, run);
    return true;
}

/* Samples past the stated end are held back until it is known whether the file ends with them. */
static bool may_end_in_padding(const rfx_sound_reader *reader)
{
    const int64_t excess = decoded_end(reader) - reader->unpadded;
    return reader->unpadded != RFX_NO_END && excess > 0 && excess < RFX_MAX_PADDING;
}

static bool check_end(rfx_sound_reader *reader, rfx_error *error)
{
    const int rate = reader->info.rate;
    const int64_t stated =
        av_rescale_q(reader->stated.duration, stream_of(reader)->time_base, (AVRational){1, rate});
    if (may_end_in_padding(reader))
        reader->decoded.count = (size_t)RFX_MAX(reader->unpadded - reader->first, 0);
    return reader->is_of_video ||
           (rfx_stated_length_is_present(&reader->container, stream_of(reader), reader->stated) &&
            (decoded_end(reader) + (reader->info.is_lossy ? RFX_MAX_PADDING : 0) >= stated ||
             (reader->seek_point > 0 && decoded_end(reader) == 0))) ||
           fail_truncated(reader, error);
}

static bool decode_more(rfx_sound_reader *reader, rfx_error *error)
{
    if (!may_end_in_padding(reader)) {
        reader->first = decoded_end(reader);
        reader->decoded.count = 0;
    }
    if (!decode_frame(reader, error))
        return false;
    const double drift = timestamp_position(reader) - (double)reader->first;
    if (reader->is_of_video && !reader->ended && is_gap(reader, drift))
        reader->first += llround(drift);
    return true;
}

bool rfx_sound_reader_read(rfx_sound_reader *reader, int64_t seek_point, int64_t at, int count,
                           rfx_stereo_float *out, int64_t *end, rfx_error *error)
{
    if ((seek_point != reader->seek_point || at < reader->next) &&
        !start_at(reader, seek_point, error))
        return false;
    reader->next = at + count;
    *end = RFX_NO_END;
    memset(out, 0, (size_t)count * sizeof *out);
    for (int64_t now = at; now < at + count;) {
        if (!reader->ended && (now >= decoded_end(reader) || may_end_in_padding(reader))) {
            if (!decode_more(reader, error))
                return false;
            continue;
        }
        if (reader->ended && !check_end(reader, error))
            return false;
        if (now >= decoded_end(reader)) {
            *end = now > at ? now : decoded_end(reader);
            break;
        }
        const int64_t from = RFX_MAX(now, reader->first);
        now = RFX_MIN(decoded_end(reader), at + count);
        if (from < now)
            memcpy(out + (from - at), reader->decoded.items + (from - reader->first),
                   (size_t)(now - from) * sizeof *out);
    }
    return true;
}
