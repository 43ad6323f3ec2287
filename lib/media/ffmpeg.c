#include "media/ffmpeg.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char first_message[256];
static _Thread_local bool has_error, has_demuxer_error;

/* FFmpeg's default. Its address marks a decoder whose `opaque` points to our flags. */
static enum AVPixelFormat choose_format(AVCodecContext *decoder, const enum AVPixelFormat *formats)
{
    return avcodec_default_get_format(decoder, formats);
}

RFX_PRINTF(3, 0)
static void record_message(void *source, int level, const char *format, va_list arguments)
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
        if (!has_error)
            first_message[0] = '\0';
        has_error = true;
        has_demuxer_error |= class == avformat_get_class();
    }
    if (level > AV_LOG_WARNING || first_message[0])
        return;
    vsnprintf(first_message, sizeof first_message, format, arguments);
    first_message[strcspn(first_message, "\n")] = '\0';
}

static void install_log_callback(void)
{
    av_log_set_callback(record_message);
}

void rfx_av_log_reset(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_log_callback);
    errno = 0;
    first_message[0] = '\0';
    has_error = false;
}

bool rfx_av_log_has_error(void)
{
    return has_error;
}

bool rfx_av_log_take_demuxer_error(void)
{
    const bool had_error = has_demuxer_error;
    has_demuxer_error = false;
    return had_error;
}

void rfx_av_log_attach(AVCodecContext *decoder, rfx_av_log_flags *flags)
{
    decoder->opaque = flags;
    decoder->get_format = choose_format;
}

const char *rfx_av_log_message(void)
{
    return first_message;
}

bool rfx_av_check(int status, const char *name, const char *action, rfx_error *error)
{
    /* An encoder that runs out of memory may return another error code. */
    if (status < 0 && errno == ENOMEM)
        return rfx_fail(error, "%s: cannot %s: out of memory", name, action);
    return status >= 0 || rfx_fail(error, "%s: cannot %s: %s", name, action,
                                   first_message[0] ? first_message : av_err2str(status));
}

AVStream *rfx_av_format_find_video(AVFormatContext *format)
{
    const int index = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    return index >= 0 && rfx_av_stream_is_video(format->streams[index]) ? format->streams[index]
                                                                        : NULL;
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
