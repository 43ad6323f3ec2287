/* Chooses a palette for more colours than it can hold. */
#ifndef RFX_OUTPUT_GIF_PALETTE_CHOICE_H
#define RFX_OUTPUT_GIF_PALETTE_CHOICE_H

#include "image/palette.h"
#include "rasterfx.h"

/* Opaque colours. `samples` are in proportion to their use, and `present` has one near every colour
 * that is used at all. */
typedef struct rfx_color_survey {
    const rfx_pixel *samples, *present;
    int sample_count, present_count;
} rfx_color_survey;

/* Fills an empty palette with up to `max_colors` opaque colours, sorted by green, and then
 * transparent. */
bool rfx_palette_choose(rfx_palette *palette, const rfx_color_survey *survey, int max_colors,
                        rfx_error *error);

static inline int rfx_squared_distance(rfx_pixel a, rfx_pixel b)
{
    int sum = 0;
    for (int c = 0; c < 3; c++)
        sum += (rfx_channel(a, c) - rfx_channel(b, c)) * (rfx_channel(a, c) - rfx_channel(b, c));
    return sum;
}

/* The index of the closest of `colors`, which are sorted by green. */
uint32_t rfx_colors_find_closest(const rfx_pixel *colors, int count, const int color[3]);

#endif
