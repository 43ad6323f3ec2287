/* Encodes a clip's units side by side, and writes them in order. One that the clip, the context's
 * store or the cache already has is copied. */
#ifndef RFX_OUTPUT_COMMON_UNIT_WRITER_H
#define RFX_OUTPUT_COMMON_UNIT_WRITER_H

#include "output/common/packet.h"
#include "output/common/units.h"

/* Marks a packet that is no frame, but the codec's header for those that follow. */
enum { RFX_PACKET_IS_HEADER = 1 << 16 };

typedef struct rfx_unit_writer {
    const rfx_units *units;
    rfx_form form;
    rfx_toolkit toolkit;
    void *context;
    /* Gives `sink` a unit's packets, with times that count from its start. It runs on any thread,
     * and may report to the monitor. */
    bool (*encode)(void *context, rfx_worker *worker, const rfx_unit *unit, rfx_packet_sink sink,
                   rfx_monitor *monitor, rfx_error *error);
    rfx_packet_sink sink;
    bool any_order; /* the sink takes single frames on any thread, and leaves them unchanged */
} rfx_unit_writer;

/* The task's threads say how many units are encoded at once. If they have no pool, all runs on the
 * caller's thread. */
bool rfx_unit_writer_run(const rfx_unit_writer *writer, const rfx_task *task, rfx_error *error);

#endif
