/* Reads a file's video packets, corrects their timestamps, and fails if the file is truncated. */
#ifndef RFX_MEDIA_VIDEO_DEMUXER_H
#define RFX_MEDIA_VIDEO_DEMUXER_H

#include "media/container.h"
#include "media/video/frame_rate.h"
#include "media/video/gif_splitter.h"
#include "media/video/video_decoder.h"

typedef struct rfx_demuxer_params {
    rfx_input *input;
    const char *expected; /* completes the error "this is not ..." */
    const rfx_monitor *monitor;
    bool reads_alpha;        /* read `alpha_stream` instead of the colour stream */
    bool keeps_short_delays; /* do not lengthen an APNG's short delays as browsers do */
} rfx_demuxer_params;

/* A zeroed demuxer is closed. It must not move while it is open. */
typedef struct rfx_demuxer {
    rfx_demuxer_params params;
    rfx_container file;
    rfx_gif_splitter gif;
    AVStream *stream, *alpha_stream; /* only an AVIF can have an alpha stream */
    rfx_video_kind kind;
    bool was_probed;
    rfx_frame_rate rate;
    AVRational time_base; /* of the packets that it gives */
    int64_t packets, first_time, last_time, last_step, last_position, last_size;
    bool last_was_corrupt;
    rfx_rational elapsed; /* in streams that it must timestamp itself */
} rfx_demuxer;

/* Close its `file` after a failure too. */
bool rfx_demuxer_open(rfx_demuxer *demuxer, rfx_demuxer_params params, rfx_error *error);

/* Goes back to the start, whatever the container. */
bool rfx_demuxer_reopen(rfx_demuxer *demuxer, rfx_error *error);

/* Returns as av_read_frame does. */
int rfx_demuxer_read(rfx_demuxer *demuxer, AVPacket *packet);

/* Whether frames keep their times after a seek. */
bool rfx_demuxer_can_seek(const rfx_demuxer *demuxer);
bool rfx_demuxer_seek(rfx_demuxer *demuxer, int64_t time);

/* Whether it is an AVI whose header has the true number of frames. */
bool rfx_demuxer_has_frame_count(const rfx_demuxer *demuxer);

/* The nominal length of a frame in seconds; or 1, if there is no rate. */
rfx_rational rfx_demuxer_frame_period(const rfx_demuxer *demuxer);
/* Finds the video's length without decoding. `origin` is the first frame's time in seconds. */
bool rfx_demuxer_measure(rfx_demuxer *demuxer, double origin, rfx_video_extent *extent,
                         rfx_error *error);

/* Whether the file ended where it should. `status` is the result of the read after the last packet.
 */
bool rfx_demuxer_is_complete(const rfx_demuxer *demuxer, int status);

#endif
