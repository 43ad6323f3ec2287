#include "output/video/sound_encoder.h"

#include <libavutil/opt.h>

enum { MAX_PACKET_SAMPLES = 4096, CHANNELS = 2, FULL_SCALE = 32768 };

static enum AVSampleFormat format_for(enum AVCodecID codec)
{
    if (codec == AV_CODEC_ID_AAC)
        return AV_SAMPLE_FMT_FLTP;
    return codec == AV_CODEC_ID_ALAC ? AV_SAMPLE_FMT_S16P : AV_SAMPLE_FMT_S16;
}

/* AAC's noise substitution, its intensity stereo and its default coder can each raise a peak by 2
 * or 3 dB, and a lower cutoff takes loudness from a bright sound. */
static void keep_peaks_and_loudness(AVCodecContext *encoder)
{
    av_opt_set(encoder->priv_data, "aac_pns", "0", 0);
    av_opt_set(encoder->priv_data, "aac_is", "0", 0);
    av_opt_set(encoder->priv_data, "aac_coder", "fast", 0);
    encoder->cutoff = 20000;
}

bool rfx_sound_encoder_init(rfx_sound_encoder *sound, const rfx_output_sound *source,
                            const char *codec_name, int kbps, const char *name, rfx_error *error)
{
    *sound = (rfx_sound_encoder){.source = source, .name = name};
    const AVCodec *codec = avcodec_find_encoder_by_name(codec_name);
    if (!codec)
        return rfx_fail(error, "%s: this FFmpeg has no %s encoder; --mute leaves the sound out",
                        name, codec_name);
    AVCodecContext *encoder = sound->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !(sound->frame = av_frame_alloc()))
        return rfx_out_of_memory(error);
    encoder->sample_fmt = format_for(codec->id);
    encoder->sample_rate = source->sample_rate;
    encoder->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    encoder->time_base = (AVRational){1, source->sample_rate};
    encoder->bit_rate = (int64_t)kbps * 1000;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    if (source->has_true_peak_limit && codec->id == AV_CODEC_ID_AAC)
        keep_peaks_and_loudness(encoder);
    return (sound->mixer = source->open(source->sound, error)) &&
           rfx_av_check(avcodec_open2(encoder, codec, NULL), name, "start encoding", error);
}

void rfx_sound_encoder_free(rfx_sound_encoder *sound)
{
    avcodec_free_context(&sound->encoder);
    av_frame_free(&sound->frame);
    if (sound->mixer)
        sound->source->close(sound->mixer);
}

/* Every codec gets 16 bits, as in a shard, so a join encodes the same samples as one render. */
static int16_t to_16_bits(double level)
{
    /* The offset makes it positive, where a cast rounds down and is faster than floor. */
    const int step = (int)(level * FULL_SCALE + 0.5 + FULL_SCALE) - FULL_SCALE;
    return (int16_t)RFX_MIN(step, INT16_MAX);
}

static void fill_frame(AVFrame *frame, rfx_stereo_sample *mixed)
{
    for (int c = 0; c < CHANNELS; c++) {
        for (int i = 0; i < frame->nb_samples; i++) {
            const int16_t sample = to_16_bits(mixed[i][c]);
            if (frame->format == AV_SAMPLE_FMT_FLTP)
                ((float *)frame->data[c])[i] = (float)sample / FULL_SCALE;
            else if (frame->format == AV_SAMPLE_FMT_S16P)
                ((int16_t *)frame->data[c])[i] = sample;
            else
                ((int16_t *)frame->data[0])[CHANNELS * i + c] = sample;
        }
    }
}

static bool send_samples(rfx_sound_encoder *sound, rfx_error *error)
{
    AVCodecContext *encoder = sound->encoder;
    AVFrame *frame = sound->frame;
    av_frame_unref(frame);
    frame->format = encoder->sample_fmt;
    frame->ch_layout = encoder->ch_layout;
    frame->pts = sound->sent;
    frame->nb_samples = (int)RFX_MIN(encoder->frame_size ? encoder->frame_size : MAX_PACKET_SAMPLES,
                                     sound->source->samples - sound->sent);
    sound->sent += frame->nb_samples;
    const bool ended = frame->nb_samples == 0;
    if (!ended) {
        rfx_stereo_sample mixed[MAX_PACKET_SAMPLES];
        if (!(av_frame_get_buffer(frame, 0) >= 0 || rfx_out_of_memory(error)) ||
            !sound->source->mix(sound->mixer, frame->pts, frame->nb_samples, mixed, error))
            return false;
        fill_frame(frame, mixed);
    }
    return rfx_av_check(avcodec_send_frame(encoder, ended ? NULL : frame), sound->name,
                        "encode its sound", error);
}

bool rfx_sound_encoder_read(rfx_sound_encoder *sound, int64_t until, AVPacket *packet,
                            rfx_error *error)
{
    int status;
    while ((status = avcodec_receive_packet(sound->encoder, packet)) == AVERROR(EAGAIN) &&
           sound->sent < until)
        if (!send_samples(sound, error))
            return false;
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, sound->name, "encode its sound", error);
}
