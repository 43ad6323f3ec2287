/* One stream's packets on a clock that never restarts. Where files were joined end to end, the
 * pictures of each follow on from the last, and its sound moves with them. */
#ifndef RFX_INPUT_TIMELINE_H
#define RFX_INPUT_TIMELINE_H

#include "base/list.h"
#include "codec/ffmpeg.h"

/* Where a stream has got to, in its own time base and before any offset. */
typedef struct rfx_stream_clock {
    bool has_started;
    int64_t last, step;  /* in the order of decoding */
    int64_t latest, end; /* in the order shown */
    int64_t lag;         /* from the first packet's decoding to its showing */
} rfx_stream_clock;

typedef struct rfx_queued_packet {
    AVPacket *packet;
} rfx_queued_packet;

/* Gives the next packet of any stream, as av_read_frame does. */
typedef int rfx_packet_reader(void *context, AVPacket *packet);

typedef struct rfx_timeline {
    AVFormatContext *format;
    rfx_packet_reader *read;
    void *context;
    const AVStream *stream, *lead; /* the second sets the clock */
    rfx_stream_clock clock, lead_clock;

    RFX_LIST(rfx_queued_packet) ahead;
    int status; /* that comes after those */

    int restarts, restarts_followed;
    int64_t restart_position, offset, lead_offset;
    bool sound_has_restarted;
    double sound_end; /* of the other streams read so far, in seconds */

    /* The demuxer met an error before this position, or within so many packets. */
    int64_t error_position;
    int suspect_packets;
} rfx_timeline;

void rfx_timeline_init(rfx_timeline *timeline, AVFormatContext *format, rfx_packet_reader *read,
                       void *context);
void rfx_timeline_free(rfx_timeline *timeline);

/* Call it after anything else has read from the file, to note any error that the demuxer met. */
void rfx_timeline_check_log(rfx_timeline *timeline);

/* Call it after a seek. */
void rfx_timeline_reset(rfx_timeline *timeline);

/* With av_read_frame's status. Frames that the demuxer had to skip are an error. */
int rfx_timeline_read(rfx_timeline *timeline, const AVStream *stream, AVPacket *packet);

/* The packet that follows `skipped` more reads of a video stream, or NULL. */
const AVPacket *rfx_timeline_peek(rfx_timeline *timeline, const AVStream *stream, size_t skipped);

#endif
