/* Reads a video source's picture at any time. Each thread has a reader of its own. */
#ifndef RFX_MEDIA_PLAYBACK_VIDEO_READER_H
#define RFX_MEDIA_PLAYBACK_VIDEO_READER_H

#include "media/playback/frame_window.h"
#include "media/playback/video_source.h"

typedef struct rfx_video_reader_params {
    rfx_video_source *source;
    rfx_cpu cpu;
    int threads; /* how many read the source at once */
    double step; /* seconds from one time that will be read to the next; it may change, or be
                    negative */
    const rfx_monitor *monitor;
} rfx_video_reader_params;

typedef struct rfx_video_reader {
    rfx_video_reader_params params;
    rfx_picture picture;
    double picture_time; /* identifies the frame in `picture`; or NAN, if it holds none */
    bool uses_shared;
    rfx_frame_window *own_window; /* used while it is far from the other readers */
    AVFrame *frame;
    AVBufferRef *stored; /* for a frame that comes back from the disk */
    rfx_frame_converter converter;
} rfx_video_reader;

void rfx_video_reader_init(rfx_video_reader *reader, const rfx_video_reader_params *params);

/* Fills reader->picture, which always has the size of the first picture. */
bool rfx_video_reader_read(rfx_video_reader *reader, rfx_rational time, rfx_error *error);

/* The same for one frame of an animation, counting from 0. */
bool rfx_video_reader_read_frame(rfx_video_reader *reader, size_t index, rfx_error *error);
void rfx_video_reader_close(rfx_video_reader *reader);

#endif
