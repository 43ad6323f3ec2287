#include "film/source.h"

#include "base/common.h"

#include <stdlib.h>

/* The mean difference, in levels, between two columns or two rows. */
static double contrast(const rfx_picture *picture, rfx_axis axis, int first, int second)
{
    const int length = axis == RFX_ACROSS ? picture->height : picture->width;
    const ptrdiff_t along = axis == RFX_ACROSS ? picture->width : 1;
    const ptrdiff_t between = axis == RFX_ACROSS ? 1 : picture->width;
    int sum = 0;
    for (int i = 0; i < length; i++)
        for (int c = 0; c < 4; c++)
            sum += abs(rfx_channel(picture->pixels[i * along + first * between], c) -
                       rfx_channel(picture->pixels[i * along + second * between], c));
    return sum / (3.0 * length);
}

bool rfx_source_has_seam(const rfx_source *source, rfx_axis axis)
{
    enum { LINES_COMPARED = 32, VISIBLE_LEVELS = 4 };
    const rfx_picture *picture = &source->picture;
    if (source->scene)
        return false;
    const int last = (axis == RFX_ACROSS ? picture->width : picture->height) - 1;
    /* A seam stands out from the steps that the art itself takes nearby. */
    double usual = 0;
    for (int i = 0; i < RFX_MIN(LINES_COMPARED, last); i++) {
        const double near_start = contrast(picture, axis, i, i + 1);
        const double near_end = contrast(picture, axis, last - i, last - i - 1);
        usual = RFX_MAX(usual, RFX_MAX(near_start, near_end));
    }
    return contrast(picture, axis, last, 0) > 1.5 * usual + VISIBLE_LEVELS;
}
