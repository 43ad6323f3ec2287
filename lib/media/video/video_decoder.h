/* Decodes a video, an animation or a still, a frame at a time in presentation order. */
#ifndef RFX_MEDIA_VIDEO_VIDEO_DECODER_H
#define RFX_MEDIA_VIDEO_VIDEO_DECODER_H

#include "base/list.h"
#include "media/convert/frame_converter.h"
#include "media/input.h"

typedef struct rfx_video_decoder rfx_video_decoder;

typedef struct rfx_video_clock {
    double rate;  /* nominal, or 0 for a still */
    bool guessed; /* the rate was estimated from rounded times, since no header states it */
    double tick;  /* the unit that times were rounded to, in seconds; 0 if they are exact */
    double time;  /* of the last frame read, in seconds from the first */
    double start; /* the earliest time at which that frame is shown */
} rfx_video_clock;

typedef enum rfx_video_kind {
    RFX_VIDEO,
    RFX_ANIMATION, /* a GIF, an APNG or a WebP, whose frames each have a delay */
    RFX_STILLS,    /* one or more pictures with no timing; their times are frame numbers */
} rfx_video_kind;

/* Valid once a frame has been read. */
typedef struct rfx_video_info {
    rfx_video_kind kind;
    AVRational rate;
    bool has_sound, can_seek;
    double origin; /* the first frame's time in the container, in seconds */
} rfx_video_info;

typedef struct rfx_video_extent {
    double seconds;
    bool restarts; /* its timestamps restart part of the way, so seeking is unsafe */
} rfx_video_extent;

/* `expected` completes the error "this is not ...". The input must outlive the decoder. No other
 * file is ever opened. */
rfx_video_decoder *rfx_video_decoder_open_input(rfx_input *input, int threads, const char *expected,
                                                const rfx_monitor *monitor, rfx_error *error);

/* Opens a file for `diff`, which keeps an APNG's delays as stored, however short. */
rfx_video_decoder *rfx_video_decoder_open(const char *path, int threads, rfx_error *error);
void rfx_video_decoder_close(rfx_video_decoder *video);

/* Replaces the monitor that cancels a wait for a pipe. It may be NULL. */
void rfx_video_decoder_set_monitor(rfx_video_decoder *video, const rfx_monitor *monitor);

/* Sets *ended after the last frame. A file that is damaged, cut short or frameless is an error. */
bool rfx_video_decoder_read(rfx_video_decoder *video, AVFrame *frame, bool *ended,
                            rfx_error *error);

/* Seeks to a key frame near that time, which may be after it. Call it only after a read. */
bool rfx_video_decoder_seek(rfx_video_decoder *video, double seconds);

/* Finds when the last frame ends, without decoding. Use a decoder that has read nothing. */
bool rfx_video_decoder_measure(rfx_video_decoder *video, double origin, rfx_video_extent *extent,
                               rfx_error *error);

typedef RFX_LIST(rfx_rational) rfx_frame_times;

/* Appends each frame's start in an animation, and then its end, in seconds. Use a decoder that has
 * read nothing. */
bool rfx_video_decoder_list_times(rfx_video_decoder *video, rfx_frame_times *times,
                                  rfx_error *error);

rfx_video_clock rfx_video_decoder_get_clock(const rfx_video_decoder *video);
rfx_video_info rfx_video_decoder_get_info(const rfx_video_decoder *video);

/* Call it straight after reading the first frame. The caller frees the profile. */
rfx_display_format rfx_video_decoder_get_display_format(const rfx_video_decoder *video,
                                                        const AVFrame *first);

#endif
