#include "media/video/demuxer.h"

#include "media/video/icon.h"

#include <libavutil/intreadwrite.h>

enum { NANOSECONDS = 1000000000, STREAMED_AVI_FRAMES = 1 << 30 };

/* Browsers replace a delay under MIN_DELAY with DEFAULT_DELAY. */
#define MIN_DELAY rfx_rational_make(11, 1000)
#define DEFAULT_DELAY rfx_rational_make(1, 10)

static bool is_a(const rfx_demuxer *demuxer, const char *names)
{
    return rfx_container_is(&demuxer->file, names);
}

/* Probing decodes frames on one thread, which is slow. H.264 in Matroska still needs it, to find
 * the reordering depth. */
static bool can_skip_probing(const rfx_demuxer *demuxer)
{
    const int index =
        av_find_best_stream(demuxer->file.format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    const AVStream *stream = index < 0 ? NULL : demuxer->file.format->streams[index];
    return stream && stream->r_frame_rate.num > 0 &&
           (is_a(demuxer, "mov") ||
            (is_a(demuxer, "matroska") && stream->codecpar->codec_id != AV_CODEC_ID_H264));
}

static bool is_avif(const rfx_demuxer *demuxer)
{
    const AVDictionaryEntry *brands =
        av_dict_get(demuxer->file.format->metadata, "compatible_brands", NULL, 0);
    return brands && (strstr(brands->value, "avis") || strstr(brands->value, "avif"));
}

/* An animated AVIF has a track of colours and may then have one of alpha. Newer versions of FFmpeg
 * list its still picture before them. */
static int find_avif_tracks(rfx_demuxer *demuxer)
{
    const AVFormatContext *format = demuxer->file.format;
    AVStream *colors = NULL;
    RFX_EACH (each, format->streams, format->nb_streams) {
        AVStream *stream = *each;
        if (stream->codecpar->codec_id != AV_CODEC_ID_AV1)
            continue;
        if (!colors || stream->nb_frames > colors->nb_frames) {
            colors = stream;
            demuxer->alpha_stream = NULL;
        } else if (stream->nb_frames == colors->nb_frames &&
                   stream->codecpar->width == colors->codecpar->width &&
                   stream->codecpar->height == colors->codecpar->height) {
            demuxer->alpha_stream = stream;
        }
    }
    const AVStream *taken = demuxer->params.reads_alpha ? demuxer->alpha_stream : colors;
    return taken ? taken->index : -1;
}

static bool choose_stream(rfx_demuxer *demuxer, rfx_error *error)
{
    const rfx_container *file = &demuxer->file;
    const int index = is_a(demuxer, "ico") ? rfx_icon_best_stream(file)
                      : is_avif(demuxer)
                          ? find_avif_tracks(demuxer)
                          : av_find_best_stream(file->format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0 || file->format->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
        return rfx_fail(error, "%s: it holds no video", file->path);
    demuxer->stream = file->format->streams[index];
    return true;
}

/* Call it before probing, which would reset a size that is too large. */
static bool check_sizes(const rfx_container *file, rfx_error *error)
{
    RFX_EACH (stream, file->format->streams, file->format->nb_streams) {
        const AVCodecParameters *codec = (*stream)->codecpar;
        if (codec->width > 0 && codec->height > 0 &&
            !rfx_input_check_dimensions(codec->width, codec->height, file->path, error))
            return false;
    }
    return true;
}

static rfx_frame_rate rate_of(const rfx_demuxer *demuxer)
{
    const rfx_container *file = &demuxer->file;
    if (demuxer->kind == RFX_STILLS)
        return (rfx_frame_rate){.nominal = {0, 1}};
    if (demuxer->kind == RFX_ANIMATION || is_a(demuxer, "yuv4mpegpipe") ||
        file->format->iformat->flags & AVFMT_NOTIMESTAMPS)
        return (rfx_frame_rate){.nominal = rfx_frame_rate_from_header(file, demuxer->stream)};
    return rfx_frame_rate_detect(file, demuxer->stream);
}

bool rfx_demuxer_open(rfx_demuxer *demuxer, rfx_demuxer_params params, rfx_error *error)
{
    *demuxer = (rfx_demuxer){.params = params,
                             .first_time = AV_NOPTS_VALUE,
                             .last_time = AV_NOPTS_VALUE,
                             .elapsed = rfx_rational_int(0)};
    rfx_container *file = &demuxer->file;
    if (!rfx_container_open_input(file, params.input, params.expected, params.monitor, error) ||
        !check_sizes(file, error))
        return false;
    demuxer->kind = is_a(demuxer, "gif,apng") ? RFX_ANIMATION
                    : strstr(file->format->iformat->name, "_pipe") || is_a(demuxer, "ico,mjpeg")
                        ? RFX_STILLS
                        : RFX_VIDEO;
    demuxer->was_probed = demuxer->kind != RFX_STILLS && !can_skip_probing(demuxer);
    if ((demuxer->was_probed && !rfx_container_probe_streams(file, error)) ||
        !choose_stream(demuxer, error))
        return false;
    demuxer->rate = rate_of(demuxer);
    demuxer->time_base =
        demuxer->kind == RFX_VIDEO ? demuxer->stream->time_base : (AVRational){1, NANOSECONDS};
    return true;
}

bool rfx_demuxer_reopen(rfx_demuxer *demuxer, rfx_error *error)
{
    rfx_demuxer_params params = demuxer->params;
    params.monitor = demuxer->file.monitor;
    rfx_container_close(&demuxer->file);
    return rfx_demuxer_open(demuxer, params, error);
}

/* Reads the delay from an APNG's fcTL chunk, since FFmpeg's rounded one would drift. */
static rfx_rational stored_delay(const rfx_demuxer *demuxer, const AVPacket *packet)
{
    enum { TYPE = 4, NUMERATOR = 28, DENOMINATOR = 30, HUNDREDTHS = 100 };
    if (is_a(demuxer, "gif"))
        return rfx_rational_make(packet->duration, HUNDREDTHS);
    if (packet->size < DENOMINATOR + 2 || memcmp(packet->data + TYPE, "fcTL", 4) != 0)
        return rfx_rational_int(0);
    const int denominator = AV_RB16(packet->data + DENOMINATOR);
    return rfx_rational_make(AV_RB16(packet->data + NUMERATOR),
                             denominator ? denominator : HUNDREDTHS);
}

static rfx_rational delay_of(const rfx_demuxer *demuxer, const AVPacket *packet)
{
    if (demuxer->kind == RFX_STILLS)
        return rfx_rational_int(1);
    const rfx_rational delay = stored_delay(demuxer, packet);
    const bool is_kept = demuxer->params.keeps_short_delays && is_a(demuxer, "apng")
                             ? delay.num > 0
                             : !rfx_rational_less(delay, MIN_DELAY);
    return is_kept ? delay : DEFAULT_DELAY;
}

rfx_rational rfx_demuxer_frame_period(const rfx_demuxer *demuxer)
{
    const AVRational rate = demuxer->rate.nominal;
    return rate.num > 0 ? rfx_rational_make(rate.den, rate.num) : rfx_rational_int(1);
}

int rfx_demuxer_read(rfx_demuxer *demuxer, AVPacket *packet)
{
    const int status = is_a(demuxer, "gif")
                           ? rfx_gif_splitter_read(&demuxer->gif, demuxer->file.bytes, packet)
                           : rfx_container_read(&demuxer->file, demuxer->stream, packet);
    if (status < 0)
        return rfx_demuxer_is_complete(demuxer, status) ? AVERROR_EOF
               : status == AVERROR_EOF                  ? AVERROR_INVALIDDATA
                                                        : status;
    demuxer->last_position = packet->pos;
    demuxer->last_size = packet->size;
    demuxer->last_step =
        demuxer->last_time == AV_NOPTS_VALUE ? 0 : av_sat_sub64(packet->dts, demuxer->last_time);
    demuxer->last_time = packet->dts;
    if (demuxer->first_time == AV_NOPTS_VALUE && packet->flags & AV_PKT_FLAG_KEY)
        demuxer->first_time = packet->dts;
    demuxer->last_was_corrupt = packet->flags & AV_PKT_FLAG_CORRUPT;
    if (demuxer->kind != RFX_VIDEO) {
        const rfx_rational delay = delay_of(demuxer, packet);
        packet->pts = packet->dts = (int64_t)rfx_rational_round(
            rfx_rational_mul(demuxer->elapsed, rfx_rational_int(NANOSECONDS)));
        demuxer->elapsed = rfx_rational_limit(rfx_rational_add(demuxer->elapsed, delay));
    } else if (is_a(demuxer, "avi")) {
        packet->pts = AV_NOPTS_VALUE;
    } else if (demuxer->file.format->iformat->flags & AVFMT_NOTIMESTAMPS ||
               demuxer->elapsed.num > 0 ||
               (demuxer->packets++ == 0 && packet->pts == AV_NOPTS_VALUE &&
                packet->dts == AV_NOPTS_VALUE)) {
        /* An elementary stream has no timestamps, so count its frames from the first key frame. */
        packet->pts = packet->dts = AV_NOPTS_VALUE;
        if (demuxer->elapsed.num > 0 || packet->flags & AV_PKT_FLAG_KEY)
            demuxer->elapsed =
                rfx_rational_add(demuxer->elapsed, rfx_demuxer_frame_period(demuxer));
        else
            demuxer->packets = 0;
    }
    return 0;
}

bool rfx_demuxer_can_seek(const rfx_demuxer *demuxer)
{
    return rfx_input_get_size(demuxer->file.input) >= 0 &&
           (rfx_container_has_index(&demuxer->file) ||
            is_a(demuxer, "flv,live_flv,matroska,mpegts"));
}

bool rfx_demuxer_seek(rfx_demuxer *demuxer, int64_t time)
{
    demuxer->last_time = AV_NOPTS_VALUE;
    demuxer->packets = 1;
    return rfx_container_seek(&demuxer->file, demuxer->stream, time);
}

bool rfx_demuxer_has_frame_count(const rfx_demuxer *demuxer)
{
    return is_a(demuxer, "avi") && !rfx_input_is_pipe(demuxer->file.input) &&
           demuxer->stream->nb_frames != STREAMED_AVI_FRAMES;
}
