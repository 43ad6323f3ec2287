/* One side of a comparison. Its frames are fetched in order, which is quick or has threads of its
 * own, and then loaded on any thread. */
#ifndef RFX_DIFF_SIDE_H
#define RFX_DIFF_SIDE_H

#include "input/convert/scaler.h"
#include "input/hash_list.h"
#include "input/moving/video_decoder.h"
#include "input/playback/image_sequence.h"
#include "output/output.h"

typedef enum rfx_side_kind {
    RFX_VIDEO_SIDE,
    RFX_FILES_SIDE,
    RFX_TGA_SIDE,
    RFX_HASHES_SIDE,
    RFX_DRAWN_SIDE
} rfx_side_kind;

/* Set the name, and the clip if it is drawn. Leave the rest zero. */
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
    double tick;           /* what its times are rounded to; or 0 */
    double frame_length;   /* if it has no timing, and is lent one */
    double duration;       /* once it has ended or is measured */
    bool can_hold_sound;
} rfx_side;

/* One frame of a side. It starts all zero, and is kept for later frames. */
typedef struct rfx_take {
    int64_t number;
    double time, rate; /* both 0 if the side has no timing */
    rfx_size size;
    AVFrame *frame;             /* unless the side has only hashes */
    rfx_hash_list_entry listed; /* if it has */
    rfx_scaler converter;
} rfx_take;

/* After a failure too, close it. A closed side can be opened again. */
bool rfx_side_open(rfx_side *side, int threads, rfx_error *error);
void rfx_side_close(rfx_side *side);

static inline bool rfx_side_is_animation(const rfx_side *side)
{
    return side->times.count > 1;
}

/* These two are for a side that has given a frame. The second finds how long a video holds its
 * last. */
bool rfx_side_has_sound(const rfx_side *side);
bool rfx_side_measure(rfx_side *side, rfx_error *error);

/* After the last frame it sets `ended` instead, and gives the time at which that frame ends. */
bool rfx_side_fetch(rfx_side *side, rfx_take *take, rfx_error *error);

/* A drawn side comes as `format`, which is RGBA or YUV420P. */
bool rfx_side_load(const rfx_side *side, rfx_worker *worker, enum AVPixelFormat format,
                   rfx_take *take, rfx_error *error);

/* Whether a checked output would write over any of an open side. */
bool rfx_side_is_touched(const rfx_side *side, const rfx_output *output);

/* Of a take that is fetched and not loaded. */
bool rfx_take_copy(rfx_take *copy, const rfx_take *take, rfx_error *error);
void rfx_take_free(rfx_take *take);

#endif
