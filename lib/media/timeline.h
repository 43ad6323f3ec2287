/* Reads one stream's packets with timestamps that never restart. In concatenated files, each file's
 * video is shifted to follow the one before, and its sound is shifted by the same amount. */
#ifndef RFX_MEDIA_TIMELINE_H
#define RFX_MEDIA_TIMELINE_H

#include "base/list.h"
#include "media/ffmpeg.h"

/* A stream's progress, in its own time base and before any shift. */
typedef struct rfx_stream_clock {
    bool has_started;
    int64_t last, step;  /* the last DTS, and the step to it */
    int64_t latest, end; /* the highest PTS, and the highest PTS plus duration */
    int64_t lag;         /* the first packet's PTS minus its DTS */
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
    const AVStream *stream, *lead; /* `lead` is the video, in which restarts are found */
    rfx_stream_clock clock, lead_clock;

    RFX_LIST(rfx_queued_packet) ahead;
    int status; /* to return once `ahead` is empty */

    int restarts, restarts_followed;
    int64_t restart_position, offset, lead_offset;
    bool sound_has_restarted;
    double sound_end; /* where the sound that has been read ends, in seconds */

    /* The demuxer logged an error before this offset, so this many more packets may show a gap. */
    int64_t error_position;
    int suspect_packets;
} rfx_timeline;

void rfx_timeline_init(rfx_timeline *timeline, AVFormatContext *format, rfx_packet_reader *read,
                       void *context);
void rfx_timeline_free(rfx_timeline *timeline);

/* Records any error that the demuxer logged. Call it after other code has read the file. */
void rfx_timeline_check_log(rfx_timeline *timeline);

/* Call it after a seek. */
void rfx_timeline_reset(rfx_timeline *timeline);

/* Returns as av_read_frame does. It is an error if the demuxer had to skip frames. */
int rfx_timeline_read(rfx_timeline *timeline, const AVStream *stream, AVPacket *packet);

/* A video stream's packet that is `skipped` places past the next, or NULL. It stays unread. */
const AVPacket *rfx_timeline_peek(rfx_timeline *timeline, const AVStream *stream, size_t skipped);

#endif
