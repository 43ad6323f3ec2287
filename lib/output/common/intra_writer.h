/* Writes a format whose frames are all key frames: each distinct frame is encoded once, on all
 * threads. */
#ifndef RFX_OUTPUT_COMMON_INTRA_WRITER_H
#define RFX_OUTPUT_COMMON_INTRA_WRITER_H

#include "output/common/packet.h"
#include "output/common/task.h"

typedef struct rfx_intra_writer {
    rfx_form form;
    rfx_toolkit toolkit;
    /* Draws a frame and encodes it into an empty packet. It runs on any thread. */
    bool (*encode)(const rfx_task *task, rfx_worker *worker, int64_t frame, AVPacket *packet,
                   rfx_error *error);
    rfx_packet_sink sink;
    bool any_order; /* the sink takes packets on any thread, and leaves them unchanged */
} rfx_intra_writer;

bool rfx_intra_writer_run(const rfx_intra_writer *writer, const rfx_task *task, rfx_error *error);

#endif
