/* What joining videos and joining PNG sequences share. */
#ifndef RFX_RENDER_JOIN_JOIN_H
#define RFX_RENDER_JOIN_JOIN_H

#include "audio/soundtrack.h"
#include "base/arena.h"
#include "base/list.h"
#include "output/output.h"

typedef struct rfx_join_part {
    const char *name;    /* for messages: the video, or the label beside the frames */
    const char *pattern; /* of a PNG sequence's files; else empty */
    rfx_shard_info info;
} rfx_join_part;

struct rfx_join {
    rfx_arena arena;
    rfx_monitor monitor;
    RFX_LIST(rfx_join_part) parts; /* in order, once they are checked */
    rfx_output output;
    rfx_plan plan;
};

static inline bool rfx_join_part_is_empty(const rfx_join_part *part)
{
    return part->info.first == part->info.end;
}

/* Each adds the parts at a path that the user gave, and sets the plan's size. */
bool rfx_join_add_video(rfx_join *join, const char *path, rfx_error *error);
bool rfx_join_add_sequences(rfx_join *join, const char *path, rfx_error *error);

/* Each fills the open output. */
bool rfx_join_write_video(rfx_join *join, rfx_error *error);
bool rfx_join_write_sequence(rfx_join *join, rfx_error *error);

/* Adds each part's sound to the soundtrack, end to end, and counts the samples. */
bool rfx_join_load_sound(rfx_join *join, rfx_soundtrack *soundtrack, int64_t *samples,
                         rfx_error *error);

/* Gives the new part, which lasts until the next is added, or NULL. */
rfx_join_part *rfx_join_add_part(rfx_join *join, const char *name, const char *label,
                                 const char *pattern, rfx_error *error);

#endif
