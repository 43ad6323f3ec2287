#include "audio/reader_timing.h"

#include "audio/reader_decoding.h"

/* In seconds. A timestamp that is further than this from the count of samples marks a gap. */
#define MAX_DRIFT 0.05
/* Enough for any decoder to settle after a seek, and for rounded timestamps to average out. */
#define PRE_ROLL 0.5

enum { MIN_FRAME_SIZE = 64 /* samples */ };

static double seconds_of(const rfx_sound_reader *reader, int64_t timestamp)
{
    return timestamp == AV_NOPTS_VALUE
               ? NAN
               : (double)timestamp * av_q2d(rfx_sound_reader_stream(reader)->time_base);
}

/* The sample at which the latest frame starts, by its timestamp; or NAN. */
static double timestamp_position(const rfx_sound_reader *reader)
{
    const double seconds = seconds_of(reader, reader->frame->pts) - reader->info.start;
    return fabs(seconds) < 0x1p32 ? seconds * reader->downmixer.rate : NAN;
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
        if (!rfx_sound_reader_decode_frame(reader, error))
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

static void set_timing_info(rfx_sound_reader *reader, frame_run run)
{
    rfx_sound_stream_info *info = &reader->info;
    const AVStream *stream = rfx_sound_reader_stream(reader);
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
}

bool rfx_sound_reader_probe_timing(rfx_sound_reader *reader, rfx_error *error)
{
    rfx_sound_stream_info *info = &reader->info;
    if (!rfx_sound_reader_decode_frame(reader, error))
        return false;
    info->rate = reader->ended ? RFX_SAMPLE_RATE : reader->downmixer.rate;
    info->start = reader->ended ? NAN : seconds_of(reader, reader->frame->pts);
    info->first_frame_size = (int64_t)reader->decoded.count;
    if (!reader->ended && !rfx_sound_reader_decode_frame(reader, error))
        return false;
    info->second_start = reader->ended ? NAN : seconds_of(reader, reader->frame->pts);
    frame_run run = {
        .first_frame_end = info->first_frame_size,
        .had_gap = is_gap(reader, timestamp_position(reader) - (double)info->first_frame_size)};
    if (!decode_run(reader, PRE_ROLL * info->rate, &run, error))
        return false;
    set_timing_info(reader, run);
    reader->next = run.had_gap ? RFX_NO_END : 0;
    return true;
}

int64_t rfx_sound_reader_gap_before_frame(const rfx_sound_reader *reader)
{
    const double drift = timestamp_position(reader) - (double)reader->first;
    return is_gap(reader, drift) ? llround(drift) : 0;
}

/* Seeks to that time or earlier, and reads a packet. Most containers index only the video stream.
 */
static bool seek_before(rfx_sound_reader *reader, double seconds, int *status, rfx_error *error)
{
    const AVStream *video = rfx_av_format_find_video(reader->container.format);
    const AVStream *indexed = video && !rfx_container_is(&reader->container, "mov")
                                  ? video
                                  : rfx_sound_reader_stream(reader);
    for (int64_t back = 0; seconds - (double)back > reader->info.start; back = 4 * back + 1) {
        const double time = (seconds - (double)back) / av_q2d(indexed->time_base);
        if (rfx_container_seek(&reader->container, indexed, (int64_t)fmin(time, 0x1p62)) &&
            (*status = rfx_sound_reader_read_packet(reader)) >= 0 &&
            seconds_of(reader, reader->packet->pts) < seconds)
            return true;
    }
    if (!rfx_sound_reader_rewind(reader, error))
        return false;
    *status = rfx_sound_reader_read_packet(reader);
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
bool rfx_sound_reader_seek(rfx_sound_reader *reader, int64_t seek_point, rfx_error *error)
{
    reader->seek_point = seek_point;
    if (seek_point == 0)
        return rfx_sound_reader_rewind(reader, error) &&
               rfx_sound_reader_start_decoder(reader, error);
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
        status = rfx_sound_reader_read_packet(reader);
    }
    if (!rfx_sound_reader_start_decoder(reader, error))
        return false;
    if (status < 0)
        return (reader->ended = status == AVERROR_EOF) ||
               rfx_container_fail_damaged(&reader->container, error);
    /* The first packets may need ones before them. */
    reader->bad_packets = -RFX_MAX_BAD_PACKETS;
    avcodec_send_packet(reader->decoder, packet);
    frame_run run = {0};
    if (!decode_run(reader, (double)seek_point - MAX_DRIFT * rate, &run, error))
        return false;
    reader->first = position_of_run(reader, run);
    return true;
}
