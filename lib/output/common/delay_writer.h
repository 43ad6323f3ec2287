/* Times the frames of a GIF, APNG or WebP, each of which states its own delay. A packet is kept
 * until the next one arrives, since only that tells how long it shows. */
#ifndef RFX_OUTPUT_COMMON_DELAY_WRITER_H
#define RFX_OUTPUT_COMMON_DELAY_WRITER_H

#include "output/common/packet.h"
#include "output/common/task.h"

/* Browsers slow down a delay of 10 ms or less, so a faster rate would play wrongly. */
enum { RFX_MAX_BROWSER_FPS = 90 };

/* When a packet shows, in seconds. */
typedef struct rfx_interval {
    rfx_rational start, end;
    bool repeats; /* the same packet follows, because it shows for longer than one delay can say */
} rfx_interval;

typedef struct rfx_delay_writer rfx_delay_writer;

typedef bool rfx_timed_frame_writer(rfx_delay_writer *writer, AVPacket *packet,
                                    const rfx_interval *shown, rfx_error *error);

struct rfx_delay_writer {
    const rfx_task *task;
    rfx_rational max_delay;
    rfx_timed_frame_writer *write;
    void *context;        /* for `write` */
    AVPacket *pending;    /* empty at first */
    rfx_rational elapsed; /* the sum of the delays written */
};

/* After a failure too, free it. */
bool rfx_delay_writer_init(rfx_delay_writer *writer, const rfx_task *task, rfx_rational max_delay,
                           rfx_timed_frame_writer *write, void *context, rfx_error *error);
void rfx_delay_writer_free(rfx_delay_writer *writer);

/* A key frame that equals the one before is not written, and lengthens that one's delay. */
rfx_packet_sink rfx_delay_writer_sink(rfx_delay_writer *writer);

/* Writes the last packet, which shows until the clip ends. */
bool rfx_delay_writer_finish(rfx_delay_writer *writer, rfx_error *error);

/* Returns the delay, in whole ticks and over 10 ms, that brings `elapsed` closest to `end`. It is
 * added to `elapsed`, so rounding errors do not build up. */
int64_t rfx_delay_writer_advance(rfx_delay_writer *writer, rfx_rational end, int ticks_per_second);

#endif
