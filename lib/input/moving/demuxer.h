/* The packets of a file's picture, with times that can be trusted, and an error if it is cut. */
#ifndef RFX_INPUT_MOVING_DEMUXER_H
#define RFX_INPUT_MOVING_DEMUXER_H

#include "input/container.h"
#include "input/moving/video.h"

/* All zero is one that is not open. It must not move while it is open. */
typedef struct rfx_demuxer {
    rfx_container file;
    AVStream *stream;
    rfx_video_kind kind;
    bool studied;
    AVRational rate;      /* nominal; 0 for stills */
    AVRational time_base; /* of the packets that it gives */
    int64_t packets, packets_end, first_time, last_time, last_step;
    bool last_was_corrupt;
    rfx_rational elapsed; /* where it times the packets itself */
} rfx_demuxer;

/* After a failure too, close its `file`. */
bool rfx_demuxer_open(rfx_demuxer *demuxer, rfx_input *input, const char *wanted,
                      const rfx_watch *watch, rfx_error *error);

/* With av_read_frame's status. */
int rfx_demuxer_read(rfx_demuxer *demuxer, AVPacket *packet);

/* How long it lasts. `origin` is the first frame's time. */
bool rfx_demuxer_measure(rfx_demuxer *demuxer, double origin, double *seconds, rfx_error *error);

#endif
