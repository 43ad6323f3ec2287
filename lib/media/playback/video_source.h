/* A looping video, animation or image sequence. Any number of threads can read its picture at any
 * time, each through a reader of its own. */
#ifndef RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_H
#define RFX_MEDIA_PLAYBACK_VIDEO_SOURCE_H

#include "media/convert/frame_converter.h"
#include "media/playback/frame_window.h"
#include "media/playback/image_sequence.h"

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

typedef struct rfx_video_reader_params {
    rfx_video_source *source;
    rfx_cpu cpu;
    int threads; /* how many read the source at once */
    double step; /* seconds from one time that will be read to the next; it may change, or be
                    negative */
    const rfx_monitor *monitor;
} rfx_video_reader_params;

/* One thread's access to a source. */
typedef struct rfx_video_reader {
    rfx_video_reader_params params;
    rfx_picture picture;
    double picture_time; /* identifies the frame in `picture` */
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
