/* For formats whose frames stand alone: one lap's packets are made on all threads, and then written
 * again for each later lap. */
#ifndef RFX_OUTPUT_LAP_H
#define RFX_OUTPUT_LAP_H

#include "codec/ffmpeg.h"
#include "output/task.h"

/* Where a packet is made. The rest starts NULL, is kept for later frames, and is freed at the end.
 */
typedef struct rfx_packet_slot {
    AVPacket *packet;
    AVCodecContext *encoder;
    AVFrame *frame;
} rfx_packet_slot;

typedef struct rfx_lap_writer {
    void *context;
    bool (*make)(void *context, const rfx_easel *easel, rfx_packet_slot *slot, int64_t frame,
                 rfx_error *error);
    bool (*write)(void *context, AVPacket *packet, int64_t frame, rfx_error *error);
} rfx_lap_writer;

bool rfx_write_laps(const rfx_task *task, rfx_lap_writer writer, rfx_error *error);

#endif
