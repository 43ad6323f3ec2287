#include "film/placement.h"

#include "base/common.h"

#include <math.h>

/* Pixels. A smaller rectangle is not drawn. */
#define THINNEST 0.001

/* A rectangle's stretch along one axis, in frame pixels. */
typedef struct extent {
    double start, length;
} extent;

static rfx_box fitted(rfx_size picture, const rfx_frame *frame, rfx_fit fit)
{
    double width = frame->size.width, height = frame->size.height;
    const bool wider =
        (int64_t)picture.width * frame->size.height > (int64_t)frame->size.width * picture.height;
    if (fit == RFX_FIT_NONE)
        return (rfx_box){.width = picture.width * frame->magnification,
                         .height = picture.height * frame->magnification};
    if (fit != RFX_FIT_STRETCH && wider == (fit == RFX_FIT_COVER))
        width = height * picture.width / picture.height;
    else if (fit != RFX_FIT_STRETCH)
        height = width * picture.height / picture.width;
    return (rfx_box){.width = width, .height = height};
}

static rfx_box fitted_layer(const rfx_layer_options *options, rfx_size picture,
                            const rfx_frame *frame)
{
    const rfx_size model = options->scaled_like.width ? options->scaled_like : picture;
    rfx_box box = fitted(model, frame, options->fit);
    if (model.height != picture.height)
        box.height = box.height * picture.height / model.height;
    return box;
}

static extent lined_up(const rfx_layer_options *options, double length, double room, int anchor,
                       double offset)
{
    const double share = anchor / (RFX_ANCHORS_A_SIDE - 1.0), start = (room - length) * share;
    /* Unfitted, it starts on a whole pixel, so that texels are not split. */
    return (extent){(options->fit == RFX_FIT_NONE ? floor(start) : start) +
                        length * (1 - options->zoom) * share + offset,
                    length * options->zoom};
}

/* The first drawn pixel whose centre is at or past `edge`. The last may hang over the frame, so an
 * edge that reaches the frame's takes that one too. */
static int pixel_from(double edge, int frame_size, int pixel)
{
    if (edge >= frame_size)
        return RFX_CEIL_DIV(frame_size, pixel);
    return edge <= 0 ? 0 : (int)ceil(edge / pixel - 0.5);
}

static extent visible_part(extent of, int frame_size)
{
    const double end = of.start + of.length;
    if (of.start >= 0 && end <= frame_size)
        return (extent){0, 1};
    return (extent){fmax(-of.start, 0) / of.length,
                    fmax(fmin(end, frame_size) - fmax(of.start, 0), 0) / of.length};
}

rfx_placement rfx_place_layer(const rfx_layer_options *options, rfx_size picture, bool is_scene,
                              const rfx_frame *frame)
{
    const int pixel = frame->pixel;
    const rfx_size size = frame->size,
                   room =
                       is_scene ? (rfx_size){picture.width * pixel, picture.height * pixel} : size;
    const rfx_box box = is_scene ? (rfx_box){.width = room.width, .height = room.height}
                                 : fitted_layer(options, picture, frame);
    const double *offset = options->offset.coordinates;
    const extent x = lined_up(options, box.width, room.width, options->anchor % RFX_ANCHORS_A_SIDE,
                              offset[0] * frame->magnification);
    const extent y =
        lined_up(options, box.height, room.height, options->anchor / RFX_ANCHORS_A_SIDE,
                 offset[1] * frame->magnification);
    if (x.length < THINNEST || y.length < THINNEST)
        return (rfx_placement){.place = {0, 0, THINNEST, THINNEST}};

    const bool across = options->tile & RFX_TILE_ACROSS, down = options->tile & RFX_TILE_DOWN;
    const extent seen_x = visible_part(x, size.width), seen_y = visible_part(y, size.height);
    return (rfx_placement){
        .place = {x.start / pixel, y.start / pixel, x.length / pixel, y.length / pixel},
        .left = across ? 0 : pixel_from(x.start, size.width, pixel),
        .right = across ? frame->canvas.width : pixel_from(x.start + x.length, size.width, pixel),
        .top = down ? 0 : pixel_from(y.start, size.height, pixel),
        .bottom = down ? frame->canvas.height : pixel_from(y.start + y.length, size.height, pixel),
        .visible = {seen_x.start, seen_y.start, seen_x.length, seen_y.length},
    };
}
