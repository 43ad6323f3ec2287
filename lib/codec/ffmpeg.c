#include "codec/ffmpeg.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char complaint[256];
static _Thread_local bool heard_error, heard_demuxer_error;

/* The usual choice. It marks a decoder as ours, whose `opaque` is its flags. */
static enum AVPixelFormat choose_format(AVCodecContext *decoder, const enum AVPixelFormat *formats)
{
    return avcodec_default_get_format(decoder, formats);
}

static void keep_complaint(void *source, int level, const char *format, va_list arguments)
    RFX_PRINTF(3, 0);

static void keep_complaint(void *source, int level, const char *format, va_list arguments)
{
    const AVCodecContext *codec = source;
    const bool lacks_memory = errno == ENOMEM;
    const AVClass *class = source ? *(const AVClass **)source : NULL;
    if (level > AV_LOG_INFO)
        return;
    if (source && class == avcodec_get_class() && codec->get_format == choose_format) {
        rfx_av_log_flags *flags = codec->opaque;
        if (level <= AV_LOG_ERROR && lacks_memory)
            flags->out_of_memory = true;
        if (level <= AV_LOG_ERROR)
            flags->error = true;
        if (level == AV_LOG_INFO)
            flags->notice = true;
    }
    if (level <= AV_LOG_ERROR) {
        if (!heard_error)
            complaint[0] = '\0';
        heard_error = true;
        heard_demuxer_error |= class == avformat_get_class();
    }
    if (level > AV_LOG_WARNING || complaint[0])
        return;
    vsnprintf(complaint, sizeof complaint, format, arguments);
    complaint[strcspn(complaint, "\n")] = '\0';
}

static void take_over_log(void)
{
    av_log_set_callback(keep_complaint);
}

void rfx_av_log_reset(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_over_log);
    errno = 0;
    complaint[0] = '\0';
    heard_error = false;
}

bool rfx_av_log_has_error(void)
{
    return heard_error;
}

bool rfx_av_log_take_demuxer_error(void)
{
    const bool heard = heard_demuxer_error;
    heard_demuxer_error = false;
    return heard;
}

void rfx_av_log_attach(AVCodecContext *decoder, rfx_av_log_flags *flags)
{
    decoder->opaque = flags;
    decoder->get_format = choose_format;
}

const char *rfx_av_log_message(void)
{
    return complaint;
}

bool rfx_av_check(int status, const char *name, const char *action, rfx_error *error)
{
    /* Encoders give other reasons when they run out. */
    if (status < 0 && errno == ENOMEM)
        return rfx_fail(error, "%s: cannot %s: out of memory", name, action);
    return status >= 0 || rfx_fail(error, "%s: cannot %s: %s", name, action,
                                   complaint[0] ? complaint : av_err2str(status));
}

void rfx_av_encoder_prepare(AVCodecContext *encoder, rfx_rational fps)
{
    encoder->sample_aspect_ratio = (AVRational){1, 1};
    encoder->framerate = (AVRational){(int)fps.num, (int)fps.den};
    encoder->time_base = av_inv_q(encoder->framerate);
    encoder->flags |= AV_CODEC_FLAG_GLOBAL_HEADER | AV_CODEC_FLAG_BITEXACT;
}

bool rfx_av_frame_prepare(AVFrame **frame, enum AVPixelFormat format, int width, int height,
                          rfx_error *error)
{
    if (*frame && av_frame_is_writable(*frame) && (*frame)->format == format &&
        (*frame)->width == width && (*frame)->height == height)
        return true;
    av_frame_free(frame);
    if (!(*frame = av_frame_alloc()))
        return rfx_out_of_memory(error);
    (*frame)->format = format;
    (*frame)->width = width;
    (*frame)->height = height;
    return av_frame_get_buffer(*frame, 0) >= 0 || rfx_out_of_memory(error);
}
