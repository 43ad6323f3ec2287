/* What the two kinds of join share. */
#ifndef RFX_JOIN_JOIN_H
#define RFX_JOIN_JOIN_H

#include "audio/soundtrack.h"
#include "base/arena.h"
#include "base/list.h"
#include "output/output.h"

typedef struct rfx_piece {
    const char *name;   /* for messages: the video, or the label beside the frames */
    const char *frames; /* the pattern of a part in PNGs */
    rfx_shard_info part;
} rfx_piece;

struct rfx_join {
    rfx_arena arena;
    rfx_watch watch;
    RFX_LIST(rfx_piece) pieces; /* in order, once they are checked */
    rfx_output output;
    rfx_plan plan;
};

/* Each adds what one of the user's names stands for, and sets the plan's size. */
bool rfx_find_video_part(rfx_join *join, const char *path, rfx_error *error);
bool rfx_find_frame_parts(rfx_join *join, const char *path, rfx_error *error);

/* Each fills the open output. */
bool rfx_join_videos(rfx_join *join, rfx_error *error);
bool rfx_join_frames(rfx_join *join, rfx_error *error);

/* Adds the parts' sound, and counts its samples. */
bool rfx_join_sound(rfx_join *join, rfx_soundtrack *soundtrack, int64_t *samples, rfx_error *error);

bool rfx_add_piece(rfx_join *join, const char *name, const char *label, const char *frames,
                   rfx_error *error);

#endif
