/* One video stream, and the feed's sound, in one of FFmpeg's containers, written into our own file.
 */
#ifndef RFX_OUTPUT_VIDEO_MUXER_H
#define RFX_OUTPUT_VIDEO_MUXER_H

#include "output/common/task.h"
#include "output/video/h264.h"
#include "output/video/sound_encoder.h"

/* A part has this tag if the user chose its H.264 level, which joining then keeps. */
#define RFX_CHOSEN_LEVEL_TAG "description"

/* All zero is a muxer that is not open. It must not move while it is open. */
typedef struct rfx_muxer {
    AVFormatContext *container;
    AVRational time_base; /* the encoder's, which packets arrive in */
    rfx_atomic_file *file;
    rfx_sound_encoder sound;
    AVPacket *sound_packet;
    rfx_h264_stream h264;
    bool is_h264, file_failed;
    rfx_error file_error;
} rfx_muxer;

/* Takes the options. `sound_codec` is FFmpeg's name. A file that is not open gets no bytes. After a
 * failure too, call rfx_muxer_free. */
bool rfx_muxer_open(rfx_muxer *muxer, const rfx_task *task, const char *sound_codec,
                    const AVCodecContext *encoder, AVDictionary **options, rfx_error *error);

/* Whether packets that need this codec header can follow those of the first encoder. */
bool rfx_muxer_accept_header(rfx_muxer *muxer, const uint8_t *header, int size);

/* Writes the sound up to it too. Changes the packet. */
bool rfx_muxer_write(rfx_muxer *muxer, AVPacket *packet, rfx_error *error);
bool rfx_muxer_finish(rfx_muxer *muxer, rfx_error *error);
void rfx_muxer_free(rfx_muxer *muxer);

#endif
