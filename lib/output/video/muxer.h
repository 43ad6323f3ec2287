/* Writes a video stream and the clip's sound through one of FFmpeg's muxers. */
#ifndef RFX_OUTPUT_VIDEO_MUXER_H
#define RFX_OUTPUT_VIDEO_MUXER_H

#include "output/common/packet.h"
#include "output/common/task.h"
#include "output/video/h264.h"
#include "output/video/sound_encoder.h"

/* It must not move while it is open. */
typedef struct rfx_muxer {
    AVFormatContext *container;
    AVRational time_base;  /* of the packets: one frame */
    int64_t frames;        /* written so far */
    int64_t reorder_delay; /* the frames by which decoding leads showing; set before any packet */
    rfx_atomic_file *file;
    const struct rfx_shard_info *part; /* or NULL */
    rfx_sound_encoder sound;
    AVPacket *sound_packet;
    rfx_h264_stream h264;
    bool is_h264, file_failed;
    rfx_error file_error;
    bool drops_sound_priming; /* which would make the sound late, with no edit list to hide it */
} rfx_muxer;

/* Frees `options`. `sound_codec` is FFmpeg's name. If the task's file is not open, nothing is
 * written. After a failure too, free the muxer. */
bool rfx_muxer_open(rfx_muxer *muxer, const rfx_task *task, const char *sound_codec,
                    const AVCodecContext *encoder, AVDictionary **options, rfx_error *error);

/* Whether packets that need this codec header can follow those of the first encoder. */
bool rfx_muxer_accept_header(rfx_muxer *muxer, const uint8_t *header, int size);

/* Sets the packet's decoding time, and writes it after the sound up to that time. */
bool rfx_muxer_write(rfx_muxer *muxer, AVPacket *packet, rfx_error *error);
rfx_packet_sink rfx_muxer_sink(rfx_muxer *muxer);

bool rfx_muxer_finish(rfx_muxer *muxer, rfx_error *error);
void rfx_muxer_free(rfx_muxer *muxer);

#endif
