/* A circle that opens on the next shot; or that first closes on the last, through a colour. */
#include "compose/transition_renderer.h"

#include <math.h>

static void prepare(rfx_transition_renderer *renderer)
{
    const rfx_transition_options *options = renderer->options;
    const rfx_frame_geometry *frame = &renderer->base.worker->clip->graph->frame;
    const rfx_size size = renderer->size;
    const double scale = renderer->scale;
    const double right = scale * rfx_frame_length(frame, options->offset.x, RFX_ACROSS),
                 down = scale * rfx_frame_length(frame, options->offset.y, RFX_DOWN);
    const double far_x = size.width / 2.0 + fabs(right), far_y = size.height / 2.0 + fabs(down);
    const double open =
        options->color.given ? fabs(2 * renderer->progress - 1) : renderer->progress;
    renderer->iris.x = size.width / 2.0 + right;
    renderer->iris.y = size.height / 2.0 + down;
    renderer->iris.edge = fmax(options->softness * size.height, 1);
    renderer->iris.radius = open * (sqrt(far_x * far_x + far_y * far_y) + renderer->iris.edge);
}

typedef struct chord {
    int left, right;
} chord;

/* The pixels of a row that lie within `radius`. With none, it is empty and beside the centre. */
static chord chord_of(const rfx_transition_renderer *renderer, double down, double radius)
{
    const double half = radius > fabs(down) ? sqrt(radius * radius - down * down) : 0;
    const rfx_rect pixels = rfx_box_pixels((rfx_box){renderer->iris.x - half, 0, 2 * half, 0}, 0,
                                           rfx_rect_of_canvas(renderer->size));
    return (chord){pixels.left, pixels.right};
}

static void copy_chord(rfx_pixel *out, const rfx_pixel *from, chord pixels)
{
    memcpy(out + pixels.left, from + pixels.left,
           (size_t)(pixels.right - pixels.left) * sizeof *out);
}

static void mix_edge(const rfx_transition_renderer *renderer, double down, chord pixels,
                     const rfx_pixel *outside, const rfx_pixel *inside, rfx_pixel *out)
{
    const int left = pixels.left, count = pixels.right - left;
    const float first = (float)(left + 0.5 - renderer->iris.x), square = (float)(down * down),
                radius = (float)renderer->iris.radius, gain = (float)(255 / renderer->iris.edge);
    uint32_t *shares = renderer->shares;
    for (int i = 0; i < count; i++) {
        const float across = first + (float)i;
        const int share = (int)((radius - sqrtf(across * across + square)) * gain + 0.5f);
        shares[i] = (uint32_t)RFX_CLAMP(share, 0, 255);
    }
    renderer->base.worker->clip->kernels->mix(out + left, outside + left, inside + left, shares,
                                              count);
}

static void row(rfx_transition_renderer *renderer, int y, rfx_pixel *out)
{
    const int width = renderer->size.width;
    const double down = y + 0.5 - renderer->iris.y;
    const chord outer = chord_of(renderer, down, renderer->iris.radius),
                inner = chord_of(renderer, down, renderer->iris.radius - renderer->iris.edge);
    const bool opens = renderer->shows[RFX_INCOMING];
    const int within = opens ? RFX_INCOMING : RFX_OUTGOING,
              around = opens ? RFX_OUTGOING : RFX_INCOMING;
    const int left = renderer->base.bounds.left;
    const rfx_pixel *inside = renderer->rows[within] + left,
                    *outside = renderer->rows[around] + left;
    if (outer.left < outer.right)
        rfx_transition_side_row(renderer, within, y);
    if (inner.right - inner.left < width)
        rfx_transition_side_row(renderer, around, y);
    copy_chord(out, outside, (chord){0, outer.left});
    mix_edge(renderer, down, (chord){outer.left, inner.left}, outside, inside, out);
    copy_chord(out, inside, inner);
    mix_edge(renderer, down, (chord){inner.right, outer.right}, outside, inside, out);
    copy_chord(out, outside, (chord){outer.right, width});
}

const rfx_transition_drawer rfx_iris_drawer = {prepare, row};
