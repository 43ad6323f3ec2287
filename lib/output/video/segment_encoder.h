/* Draws frames on several threads, and feeds them to an encoder whose frames refer to each other.
 * It keeps its workers from one encoder to the next, so that inputs stay open where they were. */
#ifndef RFX_OUTPUT_VIDEO_SEGMENT_ENCODER_H
#define RFX_OUTPUT_VIDEO_SEGMENT_ENCODER_H

#include "output/common/packet.h"
#include "output/common/task.h"

/* It starts all zero, and must not move once it has run. */
typedef struct rfx_segment_encoder {
    rfx_pass_runner runner;
    AVPacket *packet;
    RFX_LIST(int64_t) drawn; /* the current segment's new frames, and then its end */
    const struct rfx_encoder_run *run;
    int64_t packets;
    bool forces_key_frame;
} rfx_segment_encoder;

/* One encoder's work: the task's segment, or else its whole clip. */
typedef struct rfx_encoder_run {
    const rfx_task *task;
    AVCodecContext *encoder;
    rfx_packet_sink sink; /* gets the header, and then packets whose times start at 0 */
    int most_threads;     /* that this run or a later one has */
} rfx_encoder_run;

/* It leaves the encoder drained. */
bool rfx_segment_encoder_run(rfx_segment_encoder *state, const rfx_encoder_run *run,
                             rfx_error *error);

/* Takes a void pointer so that it can be a toolkit's `release`. */
void rfx_segment_encoder_free(void *tools);

#endif
