/* A moving picture: a video, an animation or numbered stills. It loops, and any number of threads
 * can each ask it for the picture at a time. */
#ifndef RFX_INPUT_PLAYBACK_VIDEO_SOURCE_H
#define RFX_INPUT_PLAYBACK_VIDEO_SOURCE_H

#include "input/convert/frame_converter.h"
#include "input/playback/frame_window.h"
#include "input/playback/image_sequence.h"

typedef struct rfx_video_source rfx_video_source;

typedef struct rfx_video_source_info {
    rfx_video_kind kind;
    bool is_still;      /* it has one frame after all */
    bool always_opaque; /* no frame can have alpha */
    bool shows_alpha;   /* one is known to */
    rfx_rational rate;  /* nominal; not given for an animation */
    bool has_sound;
    double origin;
    rfx_input *input;                /* or NULL, and then */
    const rfx_image_sequence *files; /* these are its frames */
} rfx_video_source_info;

/* Each gives the first picture too. `still_rate` is for frames that have no times. The first takes
 * the input, whatever comes of it. */
rfx_video_source *rfx_video_source_open(rfx_input *input, const char *wanted,
                                        rfx_rational still_rate, rfx_picture *first,
                                        const rfx_watch *watch, rfx_error *error);
rfx_video_source *rfx_video_source_open_sequence(const char *path, bool is_folder,
                                                 rfx_rational still_rate, rfx_picture *first,
                                                 rfx_error *error);
void rfx_video_source_free(rfx_video_source *reel);

const rfx_video_source_info *rfx_video_source_get_info(const rfx_video_source *reel);

/* In seconds. Finding it takes all of a pipe, so unless it is `needed` it may be left not given. */
bool rfx_video_source_get_length(rfx_video_source *reel, bool needed, rfx_rational *length,
                                 const rfx_watch *watch, rfx_error *error);

/* For an animation, the exact start of each of its `count` frames and then its end, in seconds.
 * They last as long as the reel. For anything else `count` is 0. */
bool rfx_video_source_get_frame_times(rfx_video_source *reel, const rfx_rational **times,
                                      size_t *count, const rfx_watch *watch, rfx_error *error);

typedef struct rfx_video_reader_params {
    rfx_video_source *source;
    rfx_cpu cpu;
    int threads; /* how many read the source at once */
    double step; /* seconds between the times that will be read */
    const rfx_watch *watch;
} rfx_video_reader_params;

/* One thread's access to a source. */
typedef struct rfx_video_reader {
    rfx_video_reader_params params;
    rfx_picture picture;
    double shown; /* which frame that is */
    bool follows_shared;
    rfx_frame_window *own_reader; /* for when it is far from the other threads */
    AVFrame *frame;
    rfx_frame_converter printer;
} rfx_video_reader;

void rfx_video_reader_init(rfx_video_reader *cursor, const rfx_video_reader_params *params);

/* Fills `picture`, which keeps its size. */
bool rfx_video_reader_read(rfx_video_reader *cursor, rfx_rational time, rfx_error *error);
void rfx_video_reader_close(rfx_video_reader *cursor);

#endif
