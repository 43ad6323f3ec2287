/* Decoding a video, an animation or a still, frame by frame in the order shown. */
#ifndef RFX_INPUT_MOVING_VIDEO_DECODER_H
#define RFX_INPUT_MOVING_VIDEO_DECODER_H

#include "base/list.h"
#include "input/convert/frame_converter.h"
#include "input/input.h"

typedef struct rfx_video_decoder rfx_video_decoder;

typedef struct rfx_video_clock {
    double rate;  /* nominal, or 0 for a still */
    bool guessed; /* from rounded times, since no header gives it */
    double tick;  /* how far a frame's time may have been rounded */
    double time;  /* of the frame last read, from the first */
    double due;   /* that time without its rounding or jitter */
    double start; /* the earliest time at which that frame is shown */
} rfx_video_clock;

typedef enum rfx_video_kind {
    RFX_VIDEO,
    RFX_ANIMATION, /* a GIF, an APNG or a WebP, whose frames each have a delay */
    RFX_STILLS,    /* one or more with no timing, whose times count frames */
} rfx_video_kind;

/* Complete once a frame has been read. */
typedef struct rfx_video_info {
    rfx_video_kind kind;
    AVRational rate;
    bool has_sound, can_seek;
    double origin; /* the first frame's time in the container, which its sound counts in too */
} rfx_video_info;

typedef struct rfx_video_extent {
    double seconds;
    bool restarts; /* its clock does, so that a seek would lose the time */
} rfx_video_extent;

/* `wanted` completes "this is not ...". The input must outlive the video. No other file is ever
 * opened on its behalf. */
rfx_video_decoder *rfx_video_decoder_open_input(rfx_input *input, int threads, const char *wanted,
                                                const rfx_watch *watch, rfx_error *error);

/* For comparing: an APNG's delays are as stored, however brief. */
rfx_video_decoder *rfx_video_decoder_open(const char *path, int threads, rfx_error *error);
void rfx_video_decoder_close(rfx_video_decoder *video);

/* Replaces the watch, which may be NULL, whose cancel ends the wait for a pipe. */
void rfx_video_decoder_set_watch(rfx_video_decoder *video, const rfx_watch *watch);

/* Sets *ended after the last frame. A file that is damaged, cut short or frameless is an error. */
bool rfx_video_decoder_read(rfx_video_decoder *video, AVFrame *frame, bool *ended,
                            rfx_error *error);

/* After a first read: goes to a key frame near that time, but not always before it. */
bool rfx_video_decoder_seek(rfx_video_decoder *video, double seconds);

/* Instead of any read: finds when the last frame ends, decoding nothing. */
bool rfx_video_decoder_measure(rfx_video_decoder *video, double origin, rfx_video_extent *extent,
                               rfx_error *error);

typedef RFX_LIST(rfx_rational) rfx_frame_times;

/* Instead of any read, for an animation: appends each frame's start and then the end, in seconds,
 * decoding nothing. */
bool rfx_video_decoder_list_times(rfx_video_decoder *video, rfx_frame_times *times,
                                  rfx_error *error);

rfx_video_clock rfx_video_decoder_get_clock(const rfx_video_decoder *video);
rfx_video_info rfx_video_decoder_get_info(const rfx_video_decoder *video);
rfx_display_format rfx_video_decoder_get_display_format(const rfx_video_decoder *video,
                                                        const AVFrame *first);

#endif
