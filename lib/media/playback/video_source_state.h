/* What a video source shares with its readers. */
#ifndef RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_STATE_H
#define RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_STATE_H

#include "media/playback/frame_window.h"
#include "media/playback/video_source.h"

#include <pthread.h>

struct rfx_video_source {
    rfx_video_source_info info;
    rfx_image_sequence files;
    rfx_size size;
    rfx_display_format format;
    double tick;
    int frame_bytes;
    rfx_frame_store store;

    pthread_mutex_t lock; /* guards the fields below */
    rfx_rational length;
    rfx_frame_times times; /* an animation's, once it has been measured */
    bool may_seek;
    rfx_frame_window *idle; /* unused windows, kept open since opening reads the index again */
    rfx_frame_window shared;
    int readers;
    int shared_users; /* readers whose last frame came from `shared` */
};

/* Replaces the picture with one of an image sequence. */
bool rfx_video_source_load_file(const rfx_video_source *source, int64_t index, rfx_picture *picture,
                                rfx_error *error);
/* As rfx_frame_converter_convert, with the source's name in the error. */
bool rfx_video_source_convert(const rfx_video_source *source, rfx_frame_converter *converter,
                              AVFrame *frame, rfx_picture *picture, rfx_error *error);

#endif
