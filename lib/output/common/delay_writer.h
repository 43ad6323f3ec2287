/* For formats that give each frame a delay: a packet waits until the next says how long it shows.
 */
#ifndef RFX_OUTPUT_COMMON_DELAY_WRITER_H
#define RFX_OUTPUT_COMMON_DELAY_WRITER_H

#include "codec/ffmpeg.h"
#include "output/common/feed.h"

/* When a stored frame shows, in seconds. */
typedef struct rfx_interval {
    rfx_rational start, end;
    bool repeats; /* the same packet follows, since one delay cannot hold it for long enough */
} rfx_interval;

typedef bool rfx_interval_writer(void *context, AVPacket *packet, const rfx_interval *shown,
                                 rfx_error *error);

typedef struct rfx_hold {
    const rfx_feed *feed;
    rfx_rational longest_delay;
    rfx_interval_writer *write;
    void *context;
    AVPacket *packet; /* the one that waits; empty at first */
    int64_t first_frame;
} rfx_hold;

/* After a failure too, free it. */
bool rfx_hold_init(rfx_hold *hold, const rfx_feed *feed, rfx_rational longest_delay,
                   rfx_interval_writer *write, void *context, rfx_error *error);
void rfx_hold_free(rfx_hold *hold);

/* Writes the packet that waits, and takes the contents of one that shows from `frame` on. */
bool rfx_hold_replace(rfx_hold *hold, AVPacket *packet, int64_t frame, rfx_error *error);

/* The same, for frames that stand alone: a packet equal to the one that waits only prolongs it. */
bool rfx_hold_add(rfx_hold *hold, AVPacket *packet, int64_t frame, rfx_error *error);

/* Writes the last packet, which shows until the feed's end. */
bool rfx_hold_finish(rfx_hold *hold, rfx_error *error);

/* The whole ticks that bring `*elapsed`, the sum of the delays so far, closest to `end`. Adds them,
 * so that rounding never drifts. Browsers slow down a delay of 10 ms or less, so none is given. */
int64_t rfx_delay_until(rfx_rational *elapsed, rfx_rational end, int ticks_per_second);

#endif
