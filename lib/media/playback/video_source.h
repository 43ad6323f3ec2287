/* A looping video, animation or image sequence. Any number of threads can read its picture at any
 * time, each through a reader of its own. */
#ifndef RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_H
#define RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_H

#include "media/playback/image_sequence.h"
#include "media/video/video_decoder.h"

typedef struct rfx_video_source rfx_video_source;

typedef struct rfx_video_source_info {
    rfx_video_kind kind;
    bool is_still;      /* it turned out to have only one frame */
    bool always_opaque; /* no frame can have alpha */
    bool shows_alpha;   /* some frame is known to have alpha */
    rfx_rational rate;  /* nominal; not given for an animation */
    double time_error;  /* how long before its nominal time a frame may start */
    bool has_sound;
    double origin;                   /* the first frame's time in the container, in seconds */
    rfx_input *input;                /* NULL for an image sequence */
    const rfx_image_sequence *files; /* NULL for anything else */
} rfx_video_source_info;

/* Both also decode the first picture. `still_rate` is for frames that have no timestamps.
 * rfx_video_source_open takes ownership of the input, even if it fails. */
rfx_video_source *rfx_video_source_open(rfx_input *input, const char *expected,
                                        rfx_rational still_rate, rfx_picture *first,
                                        const rfx_monitor *monitor, rfx_error *error);
rfx_video_source *rfx_video_source_open_sequence(const char *path, bool is_folder,
                                                 rfx_rational still_rate, rfx_picture *first,
                                                 rfx_error *error);
void rfx_video_source_free(rfx_video_source *source);

const rfx_video_source_info *rfx_video_source_get_info(const rfx_video_source *source);

/* In seconds. Measuring a pipe reads all of it, so unless `needed` is set, the length of a pipe
 * that has not ended is left not given. */
bool rfx_video_source_get_length(rfx_video_source *source, bool needed, rfx_rational *length,
                                 const rfx_monitor *monitor, rfx_error *error);

/* For an animation, the exact start of each of its `count` frames and then its end, in seconds. The
 * source owns the array. For anything else `count` is 0. */
bool rfx_video_source_get_frame_times(rfx_video_source *source, const rfx_rational **times,
                                      size_t *count, const rfx_monitor *monitor, rfx_error *error);

#endif
