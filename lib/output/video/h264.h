/* Keeps an H.264 stream valid when it is spliced from several encodes, and declares the level that
 * its bit rate needs. x264 chooses a level from the size and frame rate alone. */
#ifndef RFX_OUTPUT_VIDEO_H264_H
#define RFX_OUTPUT_VIDEO_H264_H

#include "base/atomic_file.h"
#include "base/list.h"
#include "media/ffmpeg.h"
#include "output/video/h264_level.h"

enum { RFX_H264_MARKER_SIZE = 12 };

typedef struct rfx_h264_stream {
    bool keeps_level; /* the user chose it, so the bit rate does not raise it */
    bool is_shard;    /* `join` will make it part of a longer stream */
    int level;        /* the highest that an encoder declared */
    int length_size;  /* of the length before each NAL unit, or 0 for start codes */
    rfx_h264_meter meter;

    /* What is needed to find and compare the idr_pic_id in a slice header. */
    int colour_plane_bits, frame_num_bits;
    bool has_fields;
    int64_t last_idr_id;

    /* The first bytes of the SPS and of the avcC. The output is searched for them, to find each
     * place that states the level. */
    uint8_t markers[2][RFX_H264_MARKER_SIZE];
    uint8_t tail[RFX_H264_MARKER_SIZE -
                 1]; /* the last bytes written, in case a marker spans two writes */
    RFX_LIST(int64_t) level_positions;
} rfx_h264_stream;

/* Returns false unless the encoder has an H.264 header. */
bool rfx_h264_stream_init(rfx_h264_stream *stream, const AVCodecContext *encoder);
void rfx_h264_stream_free(rfx_h264_stream *stream);

/* Whether `other` equals `first` apart from its level. If so, the higher level is kept. */
bool rfx_h264_stream_merge_header(rfx_h264_stream *stream, const uint8_t *first,
                                  const uint8_t *other, int size);

/* Measures the next packet. Changes an IDR picture's idr_pic_id if the last IDR had the same,
 * but not in a shard, where that would change what `join` makes of it. */
bool rfx_h264_stream_add(rfx_h264_stream *stream, AVPacket *packet, rfx_error *error);

/* Finds the level in bytes that are being written at `position`. False if out of memory. */
bool rfx_h264_stream_scan(rfx_h264_stream *stream, const uint8_t *bytes, size_t size,
                          int64_t position);

/* Raises the level in the finished file, if the stream needs that. */
bool rfx_h264_stream_write_level(const rfx_h264_stream *stream, rfx_atomic_file *file,
                                 rfx_error *error);

#endif
