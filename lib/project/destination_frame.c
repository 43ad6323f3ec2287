#include "project/destination_frame.h"

#include "graph/graph.h"

#include <math.h>

static int even_side(int side, double scale, int most)
{
    return (int)RFX_CLAMP(2 * lround(side * scale / 2), 2, most);
}

rfx_size rfx_destination_frame(const rfx_destination *destination, rfx_size own, bool is_pixel_art)
{
    const rfx_framing framing = destination->framing;
    const rfx_size box = {destination->width,
                          destination->height ? destination->height : RFX_LONGEST_SIDE};
    if (framing == RFX_FRAMING_FILL)
        return box;
    if (!box.width)
        return own;
    const double scale = fmin((double)box.width / own.width, (double)box.height / own.height);
    /* 4:2:0 has one colour for 2x2 pixels, so art keeps its colours only in larger blocks. */
    if (scale >= 1 && is_pixel_art && framing != RFX_FRAMING_KEEP)
        return (rfx_size){own.width * (int)scale, own.height * (int)scale};
    const bool is_resized =
        scale < 1 ? destination->size_rule != RFX_SIZE_ANY : framing == RFX_FRAMING_FIT;
    return is_resized ? (rfx_size){even_side(own.width, scale, box.width),
                                   even_side(own.height, scale, box.height)}
                      : own;
}
