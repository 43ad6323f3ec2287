/* The reference or the candidate of a comparison. One thread fetches its frames in order, and any
 * thread then loads their pixels. */
#ifndef RFX_DIFF_SIDE_H
#define RFX_DIFF_SIDE_H

#include "media/convert/scaler.h"
#include "media/hash_list.h"
#include "media/playback/image_sequence.h"
#include "media/video/video_decoder.h"
#include "output/output.h"

typedef enum rfx_side_kind {
    RFX_SIDE_VIDEO,  /* anything that the video decoder opens */
    RFX_SIDE_STILLS, /* numbered pictures, or one picture if `files` is empty */
    RFX_SIDE_HASH_LIST,
    RFX_SIDE_RENDER
} rfx_side_kind;

typedef struct rfx_side_params {
    const char *name;     /* its path, unless it is rendered */
    const rfx_clip *clip; /* to render; or NULL */
    int threads;          /* for decoding */
} rfx_side_params;

typedef struct rfx_side {
    const char *name;
    const rfx_clip *clip;
    rfx_side_kind kind;
    rfx_video_decoder *video;
    rfx_image_sequence files;
    rfx_hash_list list;
    int64_t fetched;
    bool ended;
    rfx_video_clock clock;
    rfx_frame_times times; /* of an animation */
    double tick;           /* the precision of its times, in seconds; or 0 */
    double frame_length;   /* for stills that are spread over the other side's duration */
    double duration;       /* once it has ended or is measured */
    bool can_hold_sound;
} rfx_side;

/* One frame of a side. Its buffers are reused for later frames, and all zero is an empty one. */
typedef struct rfx_side_frame {
    int64_t number;
    double time, rate; /* both 0 if the side has no timing */
    rfx_size size;
    AVFrame *image;           /* NULL for a hash list */
    rfx_hash_list_entry hash; /* only for a hash list */
    rfx_scaler converter;
} rfx_side_frame;

/* The name and the clip are borrowed. Close it even after a failure. */
bool rfx_side_init(rfx_side *side, rfx_side_params params, rfx_error *error);
void rfx_side_close(rfx_side *side);

static inline bool rfx_side_is_animation(const rfx_side *side)
{
    return side->times.count > 1;
}

/* Call these two after the first fetch. The second finds a video's duration, which includes its
 * last frame's. */
bool rfx_side_has_sound(const rfx_side *side);
bool rfx_side_measure(rfx_side *side, rfx_error *error);

/* After the last frame it sets `ended` instead, and gives the time at which that frame ends. */
bool rfx_side_fetch(rfx_side *side, rfx_side_frame *frame, rfx_error *error);

/* Reads a still's pixels, and sets the frame's size. Not for a render. */
bool rfx_side_load(const rfx_side *side, rfx_side_frame *frame, rfx_error *error);

/* Copies a frame that has been fetched but not loaded. */
bool rfx_side_frame_copy(rfx_side_frame *copy, const rfx_side_frame *frame, rfx_error *error);
void rfx_side_frame_free(rfx_side_frame *frame);

#endif
