#include "output/video/sound_encoder.h"

enum { BITS_PER_SECOND = 192000, LONGEST_PACKET = 4096 };

static enum AVSampleFormat format_for(enum AVCodecID codec)
{
    if (codec == AV_CODEC_ID_AAC)
        return AV_SAMPLE_FMT_FLTP;
    return codec == AV_CODEC_ID_ALAC ? AV_SAMPLE_FMT_S16P : AV_SAMPLE_FMT_S16;
}

bool rfx_sound_encoder_open(rfx_sound_encoder *sound, const char *name, rfx_error *error)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    if (!codec)
        return rfx_fail(error, "%s: this FFmpeg has no %s encoder; --mute leaves the sound out",
                        sound->name, name);
    AVCodecContext *encoder = sound->encoder = avcodec_alloc_context3(codec);
    if (!encoder || !(sound->frame = av_frame_alloc()))
        return rfx_out_of_memory(error);
    encoder->sample_fmt = format_for(codec->id);
    encoder->sample_rate = RFX_SAMPLE_RATE;
    encoder->ch_layout = (AVChannelLayout)AV_CHANNEL_LAYOUT_STEREO;
    encoder->time_base = (AVRational){1, RFX_SAMPLE_RATE};
    encoder->bit_rate = BITS_PER_SECOND;
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
    return rfx_mixer_init(&sound->mixer, sound->sound, error) &&
           rfx_av_check(avcodec_open2(encoder, codec, NULL), sound->name, "start encoding", error);
}

void rfx_sound_encoder_free(rfx_sound_encoder *sound)
{
    avcodec_free_context(&sound->encoder);
    av_frame_free(&sound->frame);
    rfx_mixer_free(&sound->mixer);
}

/* Every codec gets 16 bits, so that joined parts give it the samples that one render does. */
static int16_t rounded(double level)
{
    /* Above zero a cast rounds down, and is quicker than floor. */
    const int step = (int)(level * RFX_FULL_SCALE + 0.5 + RFX_FULL_SCALE) - RFX_FULL_SCALE;
    return (int16_t)RFX_MIN(step, INT16_MAX);
}

static void lay_out(AVFrame *frame, double (*mixed)[RFX_CHANNELS])
{
    for (int c = 0; c < RFX_CHANNELS; c++) {
        for (int i = 0; i < frame->nb_samples; i++) {
            const int16_t sample = rounded(mixed[i][c]);
            if (frame->format == AV_SAMPLE_FMT_FLTP)
                ((float *)frame->data[c])[i] = (float)sample / RFX_FULL_SCALE;
            else if (frame->format == AV_SAMPLE_FMT_S16P)
                ((int16_t *)frame->data[c])[i] = sample;
            else
                ((int16_t *)frame->data[0])[RFX_CHANNELS * i + c] = sample;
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
    frame->nb_samples = (int)RFX_MIN(encoder->frame_size ? encoder->frame_size : LONGEST_PACKET,
                                     sound->sound->count - sound->sent);
    sound->sent += frame->nb_samples;
    sound->drained = frame->nb_samples == 0;
    if (!sound->drained) {
        double mixed[LONGEST_PACKET][RFX_CHANNELS];
        if (!(av_frame_get_buffer(frame, 0) >= 0 || rfx_out_of_memory(error)) ||
            !rfx_mixer_read(&sound->mixer, frame->pts, frame->nb_samples, mixed, error))
            return false;
        lay_out(frame, mixed);
    }
    return rfx_av_check(avcodec_send_frame(encoder, sound->drained ? NULL : frame), sound->name,
                        "encode its sound", error);
}

bool rfx_encode_sound(rfx_sound_encoder *sound, int64_t until, AVPacket *packet, rfx_error *error)
{
    int status;
    while ((status = avcodec_receive_packet(sound->encoder, packet)) == AVERROR(EAGAIN) &&
           sound->sent < until)
        if (!send_samples(sound, error))
            return false;
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, sound->name, "encode its sound", error);
}
