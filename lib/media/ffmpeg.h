/* Helpers for FFmpeg: its log, its errors, and its frames and streams. */
#ifndef RFX_MEDIA_FFMPEG_H
#define RFX_MEDIA_FFMPEG_H

#include "base/error.h"
#include "base/rational.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/avstring.h>
#include <libavutil/hash.h>
#include <stdatomic.h>

/* A frame's hash, in lower-case hexadecimal. */
typedef struct rfx_digest {
    char hex[2 * AV_HASH_MAX_SIZE + 1];
} rfx_digest;

/* Captures FFmpeg's log, which would go to the terminal, and clears this thread's messages. */
void rfx_av_log_reset(void);

/* This thread's first error since the reset, else its first warning, else "". */
const char *rfx_av_log_message(void);

/* Whether this thread has logged an error since the reset. Intact files can log errors too. */
bool rfx_av_log_has_error(void);

/* Whether a demuxer has logged an error on this thread since the last call. */
bool rfx_av_log_take_demuxer_error(void);

/* What a decoder has logged, on any of its threads. */
typedef struct rfx_av_log_flags {
    atomic_bool error, out_of_memory;
    atomic_bool notice; /* an info message, which is how it reports a concealed error */
} rfx_av_log_flags;

/* Makes the decoder's messages set the flags. Call it before the decoder is opened. */
void rfx_av_log_attach(AVCodecContext *decoder, rfx_av_log_flags *flags);

/* True unless `status` is an error code. The error reads "NAME: cannot ACTION: reason". */
bool rfx_av_check(int status, const char *name, const char *action, rfx_error *error);

/* Sets square pixels, a time base of one frame, a global header and bit-exact output. */
void rfx_av_encoder_prepare(AVCodecContext *encoder, rfx_rational fps);

/* Makes *frame a writable frame of this format and size, reusing it if it can. */
bool rfx_av_frame_prepare(AVFrame **frame, enum AVPixelFormat format, int width, int height,
                          rfx_error *error);

static inline void *rfx_av_frame_row(const AVFrame *frame, int plane, int y)
{
    return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
}

/* `names` is a comma-separated list of FFmpeg's demuxers. */
static inline bool rfx_av_format_is(const AVFormatContext *format, const char *names)
{
    return av_match_list(format->iformat->name, names, ',') > 0;
}

/* Cover art is stored as a video stream, but is not one. */
static inline bool rfx_av_stream_is_video(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

/* The stream that a player would show; or NULL. */
AVStream *rfx_av_format_find_video(AVFormatContext *format);

/* NULL if the index is empty. */
static inline const AVIndexEntry *rfx_av_stream_last_index_entry(AVStream *stream)
{
    return avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
}

#endif
