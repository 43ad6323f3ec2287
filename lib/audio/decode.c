#include "audio/decode.h"

#include "input/container.h"

#include <errno.h>
#include <libavutil/opt.h>
#include <libswresample/swresample.h>

enum { BLOCK = 4096, LARGEST_SLIP = RFX_SAMPLE_RATE / 20 };

typedef struct decoding {
    rfx_container container;
    AVStream *stream;
    AVCodecContext *decoder;
    AVPacket *packet;
    AVFrame *frame, *shape; /* the second is what the resampler was made for */
    SwrContext *resampler;
    const rfx_video_sync *sync;
    FILE *spool;
    int64_t count, most;
    int64_t surplus; /* samples still to drop */
} decoding;

static bool open_stream(decoding *in, const char *path, const rfx_watch *watch, rfx_error *error)
{
    static const char wanted[] = "a sound file that FFmpeg reads";
    if (!(in->sync->pipe ? rfx_container_of(&in->container, in->sync->pipe, wanted, watch, error)
                         : rfx_container_open(&in->container, path, wanted, error)) ||
        !rfx_container_study(&in->container, error))
        return false;
    const int index =
        av_find_best_stream(in->container.format, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
    if (index < 0)
        return rfx_fail(error, "%s: it holds no sound", path);
    for (unsigned i = 0; i < in->container.format->nb_streams; i++)
        in->container.format->streams[i]->discard =
            i == (unsigned)index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    in->stream = in->container.format->streams[index];
    /* AAC pads its last frame, which would put a gap in a loop. Only MP4 says by how much. */
    in->most = !in->sync->is_of_one && rfx_container_is(&in->container, "mov") &&
                       in->stream->duration > 0 && in->stream->codecpar->codec_id == AV_CODEC_ID_AAC
                   ? av_rescale_q(in->stream->duration, in->stream->time_base,
                                  (AVRational){1, RFX_SAMPLE_RATE})
                   : INT64_MAX;
    if (!(in->packet = av_packet_alloc()) || !(in->frame = av_frame_alloc()) ||
        !(in->shape = av_frame_alloc()))
        return rfx_out_of_memory(error);
    return (in->decoder = rfx_decoder_for(&in->container, in->stream, NULL, error)) &&
           rfx_av_check(avcodec_open2(in->decoder, NULL, NULL), path, "decode it", error);
}

static bool keep(decoding *in, const rfx_sample_pair *samples, int count, rfx_error *error)
{
    const size_t kept = (size_t)RFX_CLAMP(count, 0, in->most - in->count);
    in->count += (int64_t)kept;
    return fwrite(samples, sizeof *samples, kept, in->spool) == kept ||
           rfx_fail(error, "cannot write a temporary file: %s", strerror(errno));
}

/* A video's sound may start before or after its pictures, and have gaps. */
static bool keep_in_step(decoding *in, int64_t wanted, rfx_error *error)
{
    static const rfx_sample_pair silence[BLOCK];
    if (!in->sync->is_of_one || in->frame->pts == AV_NOPTS_VALUE)
        return true;
    const double due = ((double)in->frame->pts * av_q2d(in->stream->time_base) - in->sync->origin) *
                       RFX_SAMPLE_RATE;
    int64_t gap = llround(fmax(fmin(due, (double)wanted), -0x1p60)) - in->count + in->surplus;
    if (in->count > 0 && llabs(gap) <= LARGEST_SLIP)
        return true;
    in->surplus += RFX_MAX(-gap, 0);
    for (; gap > 0; gap -= BLOCK)
        if (!keep(in, silence, (int)RFX_MIN(gap, BLOCK), error))
            return false;
    return true;
}

/* A NULL frame drains the resampler. */
static bool resample(decoding *in, const AVFrame *frame, rfx_error *error)
{
    rfx_sample_pair block[BLOCK];
    uint8_t *out = (uint8_t *)block;
    const uint8_t **planes = frame ? (const uint8_t **)frame->extended_data : NULL;
    int fresh = frame ? frame->nb_samples : 0, made = in->resampler ? BLOCK : 0;
    for (; made == BLOCK; fresh = 0) {
        made = swr_convert(in->resampler, &out, BLOCK, planes, fresh);
        const int dropped = (int)RFX_CLAMP(in->surplus, 0, RFX_MAX(made, 0));
        in->surplus -= dropped;
        if (!keep(in, block + dropped, made - dropped, error))
            return false;
    }
    return rfx_av_check(made, in->container.path, "resample it", error);
}

/* In integers, which round alike on every CPU. Mono keeps its level in both ears. */
static bool prepare_resampler(decoding *in, rfx_error *error)
{
    AVFrame *frame = in->frame, *shape = in->shape;
    if (frame->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
        av_channel_layout_default(&frame->ch_layout, frame->ch_layout.nb_channels);
    if (in->resampler && frame->format == shape->format &&
        frame->sample_rate == shape->sample_rate &&
        av_channel_layout_compare(&frame->ch_layout, &shape->ch_layout) == 0)
        return true;
    if (!resample(in, NULL, error))
        return false;
    swr_free(&in->resampler);
    shape->format = frame->format;
    shape->sample_rate = frame->sample_rate;
    int status = av_channel_layout_copy(&shape->ch_layout, &frame->ch_layout);
    if (status >= 0)
        status = swr_alloc_set_opts2(&in->resampler, &(AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO,
                                     AV_SAMPLE_FMT_S16, RFX_SAMPLE_RATE, &frame->ch_layout,
                                     frame->format, frame->sample_rate, 0, NULL);
    if (status >= 0)
        status = av_opt_set_sample_fmt(in->resampler, "internal_sample_fmt", AV_SAMPLE_FMT_S32P, 0);
    if (status >= 0 && frame->ch_layout.nb_channels == 1)
        status = swr_set_matrix(in->resampler, (const double[]){1, 1}, 1);
    return rfx_av_check(status < 0 ? status : swr_init(in->resampler), in->container.path,
                        "resample it", error);
}

/* Tags and cover art at a file's ends often reach the decoder as a bad packet, so a lone one is
 * passed over, as players do. */
static bool decode(decoding *in, int64_t wanted, const rfx_watch *watch, rfx_error *error)
{
    enum { MOST_BAD_PACKETS = 2 };
    for (int bad = 0; in->count < wanted;) {
        int status = avcodec_receive_frame(in->decoder, in->frame);
        if (status == AVERROR_EOF)
            return resample(in, NULL, error);
        if (!rfx_keep_going(watch, error) ||
            (status >= 0 && !(prepare_resampler(in, error) && keep_in_step(in, wanted, error) &&
                              resample(in, in->frame, error))))
            return false;
        if (status == AVERROR(EAGAIN)) {
            status = rfx_container_read(&in->container, in->stream, in->packet);
            if (status >= 0 || status == AVERROR_EOF)
                status = avcodec_send_packet(in->decoder, status >= 0 ? in->packet : NULL);
        }
        if (status < 0 && ++bad > MOST_BAD_PACKETS)
            return rfx_refuse_damaged(&in->container, error);
    }
    return true;
}

bool rfx_decode_sound(const rfx_audio_track *track, int64_t wanted, FILE *spool, int64_t *count,
                      const rfx_watch *watch, rfx_error *error)
{
    const char *path = rfx_input_name(track->options.input);
    decoding in = {.sync = &track->video, .spool = spool};
    const bool decoded =
        open_stream(&in, track->options.input, watch, error) &&
        decode(&in, RFX_CLAMP(wanted, 1, in.most), watch, error) &&
        (in.count > 0 || track->video.is_of_one || rfx_fail(error, "%s: it holds no sound", path));
    *count = in.count;
    swr_free(&in.resampler);
    av_frame_free(&in.frame);
    av_frame_free(&in.shape);
    av_packet_free(&in.packet);
    avcodec_free_context(&in.decoder);
    rfx_container_close(&in.container);
    return decoded;
}
