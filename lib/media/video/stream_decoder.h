/* Decodes one video stream. A lost or damaged frame fails; harmless errors do not. */
#ifndef RFX_MEDIA_VIDEO_STREAM_DECODER_H
#define RFX_MEDIA_VIDEO_STREAM_DECODER_H

#include "media/video/demuxer.h"

/* A zeroed decoder is closed. It must not move while it is open. */
typedef struct rfx_stream_decoder {
    rfx_demuxer demuxer;
    AVCodecContext *codec;
    AVPacket *packet; /* the last that was sent */
    rfx_av_log_flags logged;
    bool is_tolerant;
    struct AVBSFContext *filter; /* or NULL */

    int64_t seek_time; /* or AV_NOPTS_VALUE; the fields below count from the last seek */
    int64_t frames;
    bool has_key_frame;
    int64_t key_time;
} rfx_stream_decoder;

/* Close it after a failure too. */
bool rfx_stream_decoder_open(rfx_stream_decoder *decoder, rfx_demuxer_params params, int threads,
                             rfx_error *error);
void rfx_stream_decoder_close(rfx_stream_decoder *decoder);

bool rfx_stream_decoder_read(rfx_stream_decoder *decoder, AVFrame *frame, bool *ended,
                             rfx_error *error);
bool rfx_stream_decoder_seek(rfx_stream_decoder *decoder, int64_t time);

#endif
