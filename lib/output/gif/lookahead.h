/* Delays frames by a few, to learn how long each of their pixels stays as it is. */
#ifndef RFX_OUTPUT_GIF_LOOKAHEAD_H
#define RFX_OUTPUT_GIF_LOOKAHEAD_H

#include "base/color.h"
#include "media/ffmpeg.h"

enum { RFX_LOOKAHEAD = 7 };

/* When a pixel changes. The top bit is for the step into its frame, and each lower bit is for the
 * step after. */
typedef struct rfx_pixel_changes {
    uint8_t any, visible;
} rfx_pixel_changes;

/* A drawn frame. Each plane has an item for each pixel of the screen. */
typedef struct rfx_gif_source {
    AVBufferRef *indices;
    AVBufferRef *colors;  /* before the palette, for a lossy GIF; or NULL */
    AVBufferRef *changes; /* once it has left the lookahead; or NULL */
} rfx_gif_source;

void rfx_gif_source_free(rfx_gif_source *source);

typedef struct rfx_lookahead {
    size_t area;
    rfx_gif_source waiting[RFX_LOOKAHEAD]; /* a ring */
    int64_t steps;
    AVBufferRef *first_colors, *last_colors, *changes;
    AVBufferPool *change_planes;
} rfx_lookahead;

/* After a failure too, free it. */
bool rfx_lookahead_init(rfx_lookahead *lookahead, size_t area, rfx_error *error);
void rfx_lookahead_free(rfx_lookahead *lookahead);

/* Swaps `source` for the one that was given RFX_LOOKAHEAD steps ago, which at first is all zero.
 * After the last frame, give it all zero: the first frame is then taken to follow, and to stay. */
bool rfx_lookahead_step(rfx_lookahead *lookahead, rfx_gif_source *source, rfx_error *error);

#endif
