/* One shot pushes the other out of the frame, by whole pixels. */
#include "compose/transition_renderer.h"

static void row(rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const rfx_size size = renderer->size;
    const bool across = rfx_direction_is_across(renderer->options->direction),
               backward = rfx_direction_is_backward(renderer->options->direction);
    const int length = across ? size.width : size.height;
    const double p = renderer->progress;
    const int moved = (int)(length * p * p * (3 - 2 * p) + 0.5);
    /* The first side lies left of the seam, or above it. */
    const int seam = backward ? length - moved : moved;
    const int first = backward ? RFX_OUTGOING : RFX_INCOMING,
              second = backward ? RFX_INCOMING : RFX_OUTGOING;
    if (across) {
        memcpy(out, rfx_transition_side_row(renderer, first, y) + length - seam,
               (size_t)seam * sizeof *out);
        memcpy(out + seam, rfx_transition_side_row(renderer, second, y),
               (size_t)(length - seam) * sizeof *out);
    } else {
        memcpy(out,
               y < seam ? rfx_transition_side_row(renderer, first, y + length - seam)
                        : rfx_transition_side_row(renderer, second, y - seam),
               (size_t)size.width * sizeof *out);
    }
}

const rfx_transition_drawer rfx_slide_drawer = {.row = row};
