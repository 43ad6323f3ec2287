/* The packets of a file's picture, with times that can be trusted, and an error if it is cut. */
#ifndef RFX_INPUT_MOVING_DEMUXER_H
#define RFX_INPUT_MOVING_DEMUXER_H

#include "input/container.h"
#include "input/moving/frame_rate.h"
#include "input/moving/gif_splitter.h"
#include "input/moving/video_decoder.h"

typedef struct rfx_demuxer_params {
    rfx_input *input;
    const char *wanted; /* completes "this is not ..." */
    const rfx_watch *watch;
    bool takes_alpha;        /* its `alpha_stream`, instead of the colours */
    bool keeps_brief_delays; /* of an APNG, which browsers lengthen */
} rfx_demuxer_params;

/* All zero is one that is not open. It must not move while it is open. */
typedef struct rfx_demuxer {
    rfx_demuxer_params options;
    rfx_container file;
    rfx_gif_splitter gif;
    AVStream *stream, *alpha_stream; /* the second is an AVIF's, or NULL */
    rfx_video_kind kind;
    bool studied;
    rfx_frame_rate rate;
    AVRational time_base; /* of the packets that it gives */
    int64_t packets, first_time, last_time, last_step, last_position, last_size;
    bool last_was_corrupt;
    rfx_rational elapsed; /* where it times the packets itself */
} rfx_demuxer;

/* After a failure too, close its `file`. */
bool rfx_demuxer_open(rfx_demuxer *demuxer, rfx_demuxer_params options, rfx_error *error);

/* Goes back to the start, whatever the container. */
bool rfx_demuxer_reopen(rfx_demuxer *demuxer, rfx_error *error);

/* With av_read_frame's status. */
int rfx_demuxer_read(rfx_demuxer *demuxer, AVPacket *packet);

/* Whether frames keep their times after a seek. */
bool rfx_demuxer_can_seek(const rfx_demuxer *demuxer);
bool rfx_demuxer_seek(rfx_demuxer *demuxer, int64_t time);

/* Whether it is an AVI whose header was finished. */
bool rfx_demuxer_has_frame_count(const rfx_demuxer *demuxer);

/* Whether the header knows when each stream ends. */
bool rfx_demuxer_has_stream_durations(const rfx_demuxer *demuxer);

/* In seconds, or 0 if the header does not say. */
double rfx_av_stream_stated_end(const AVStream *stream);

/* `origin` is the first frame's time. */
bool rfx_demuxer_measure(rfx_demuxer *demuxer, double origin, rfx_video_extent *extent,
                         rfx_error *error);

#endif
