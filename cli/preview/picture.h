/* The frame on the screen. */
#ifndef PREVIEW_PICTURE_H
#define PREVIEW_PICTURE_H

#include "canvas.h"
#include "drawer.h"

/* All zero has none yet. */
typedef struct picture {
    SDL_Texture *texture; /* NULL if the display takes none so large */
    int width, height;
    frame_id id;
    int64_t number;
    double zoom; /* screen pixels to each of a full frame's, as it was last drawn */

    /* Counts over about half a second of playing. */
    double counted_since;
    int64_t last_due, frames_due, frames_shown;
    uint64_t jumps;
    double shown_rate; /* if frames were skipped, how many showed each second; else 0 */
} picture;

void picture_free(picture *shown);

/* Takes the best frame that is ready. The display cannot show more than `refresh_rate` a second. */
void picture_update(picture *shown, const canvas *on, drawer *frames, playhead at,
                    int refresh_rate);

/* Whether it is that very frame, at its full size. */
bool picture_is_exact(const picture *shown, playhead at);

/* `area` is in the screen's own pixels. */
void picture_draw(picture *shown, const canvas *on, const rfx_preview_info *info, SDL_Rect area);

#endif
