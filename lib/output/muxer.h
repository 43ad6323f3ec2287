/* One video stream in one of FFmpeg's containers, written into our own file. */
#ifndef RFX_OUTPUT_MUXER_H
#define RFX_OUTPUT_MUXER_H

#include "codec/ffmpeg.h"
#include "output/file.h"

#include <libavformat/avformat.h>

/* All zero is a muxer that is not open. It must not move while it is open. */
typedef struct rfx_muxer {
    AVFormatContext *container;
    AVRational time_base; /* the encoder's, which packets arrive in */
    rfx_file *file;
    bool unfinished, file_failed;
    rfx_error file_error;
} rfx_muxer;

/* Takes the options. After a failure too, call rfx_muxer_free. */
bool rfx_muxer_open(rfx_muxer *muxer, rfx_file *file, const char *container,
                    const AVCodecContext *encoder, AVDictionary **options, rfx_error *error);

/* Changes the packet's timestamps. */
bool rfx_muxer_write(rfx_muxer *muxer, AVPacket *packet, rfx_error *error);
bool rfx_muxer_finish(rfx_muxer *muxer, rfx_error *error);
void rfx_muxer_free(rfx_muxer *muxer);

#endif
