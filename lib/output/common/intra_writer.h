/* For formats whose frames stand alone: one lap's packets are made on all threads, and then written
 * again for each later lap. */
#ifndef RFX_OUTPUT_COMMON_INTRA_WRITER_H
#define RFX_OUTPUT_COMMON_INTRA_WRITER_H

#include "output/common/delay_writer.h"
#include "output/common/task.h"

typedef struct rfx_lap_writer {
    void *context;
    rfx_form form;
    rfx_toolkit toolkit;
    bool (*make)(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                 rfx_error *error);
    bool (*write)(void *context, AVPacket *packet, int64_t frame, rfx_error *error);
} rfx_lap_writer;

bool rfx_write_laps(const rfx_task *task, const rfx_lap_writer *writer, rfx_error *error);

/* For an animation, where `write` is NULL: `hold` gets the packets, and a repeat is stored once. */
bool rfx_write_held_laps(const rfx_task *task, const rfx_lap_writer *writer, rfx_hold *hold,
                         rfx_error *error);

bool rfx_fill_packet(AVPacket *packet, const void *bytes, size_t size, rfx_error *error);

#endif
