#include "graph/layer.h"

#include <math.h>

/* Pixels. A smaller rectangle is not drawn. */
#define THINNEST 0.001

/* A rectangle's stretch along one axis, in frame pixels. */
typedef struct extent {
    double start, length;
} extent;

static rfx_box fitted(rfx_size picture, const rfx_frame_geometry *frame, rfx_fit fit)
{
    double width = frame->size.width, height = frame->size.height;
    const bool wider =
        (int64_t)picture.width * frame->size.height > (int64_t)frame->size.width * picture.height;
    if (fit == RFX_FIT_NONE)
        return (rfx_box){.width = picture.width * frame->magnification,
                         .height = picture.height * frame->magnification};
    if (fit == RFX_FIT_COVER || fit == RFX_FIT_CONTAIN)
        fit = wider == (fit == RFX_FIT_COVER) ? RFX_FIT_HEIGHT : RFX_FIT_WIDTH;
    if (fit == RFX_FIT_HEIGHT)
        width = height * picture.width / picture.height;
    if (fit == RFX_FIT_WIDTH)
        height = width * picture.height / picture.width;
    return (rfx_box){.width = width, .height = height};
}

static rfx_box fitted_layer(const rfx_layer_options *options, rfx_size picture,
                            const rfx_frame_geometry *frame)
{
    const rfx_size model = options->scaled_like.width ? options->scaled_like : picture;
    rfx_box box = fitted(model, frame, options->fit);
    if (model.height != picture.height)
        box.height = box.height * picture.height / model.height;
    return box;
}

static extent lined_up(const rfx_layer_options *options, double length, double room, int anchor,
                       double zoom, double offset)
{
    const double share = anchor / (RFX_ANCHORS_A_SIDE - 1.0), start = (room - length) * share;
    /* Unfitted, it starts on a whole pixel, so that texels are not split. */
    return (extent){(options->fit == RFX_FIT_NONE ? floor(start) : start) +
                        length * (1 - zoom) * share + offset,
                    length * zoom};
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

rfx_view rfx_layer_place(const rfx_layer_options *options, const rfx_node *node,
                         const rfx_frame_geometry *frame)
{
    const int pixel = frame->pixel;
    const rfx_size size = frame->size, canvas = frame->canvas,
                   room = node->traits.fits_frame
                              ? (rfx_size){canvas.width * pixel, canvas.height * pixel}
                              : size;
    const rfx_box box = node->traits.fits_frame
                            ? (rfx_box){.width = room.width, .height = room.height}
                            : fitted_layer(options, node->size, frame);
    const extent x = lined_up(
        options, box.width, room.width, options->anchor % RFX_ANCHORS_A_SIDE, options->zoom.x,
        options->offset.x.pixels * frame->magnification + options->offset.x.share * size.width);
    const extent y = lined_up(
        options, box.height, room.height, options->anchor / RFX_ANCHORS_A_SIDE, options->zoom.y,
        options->offset.y.pixels * frame->magnification + options->offset.y.share * size.height);
    if (x.length < THINNEST || y.length < THINNEST)
        return (rfx_view){canvas, .box = {0, 0, THINNEST, THINNEST}};

    const bool across = options->tile & RFX_TILE_ACROSS, down = options->tile & RFX_TILE_DOWN;
    const extent seen_x = visible_part(x, size.width), seen_y = visible_part(y, size.height);
    return (rfx_view){
        .canvas = canvas,
        .box = {x.start / pixel, y.start / pixel, x.length / pixel, y.length / pixel},
        .scissor = {across ? 0 : pixel_from(x.start, size.width, pixel),
                    down ? 0 : pixel_from(y.start, size.height, pixel),
                    across ? canvas.width : pixel_from(x.start + x.length, size.width, pixel),
                    down ? canvas.height : pixel_from(y.start + y.length, size.height, pixel)},
        .visible = {seen_x.start, seen_y.start, seen_x.length, seen_y.length},
        .scale = frame->magnification / pixel,
        .angle = options->rotate,
    };
}

static int pixel_within(double edge, int low, int high)
{
    return (int)fmin(fmax(ceil(edge - 0.5), low), high);
}

rfx_rect rfx_box_pixels(rfx_box box, rfx_tiling tile, rfx_rect limit)
{
    rfx_rect rect = limit;
    if (!(tile & RFX_TILE_ACROSS)) {
        rect.left = pixel_within(box.left, limit.left, limit.right);
        rect.right = pixel_within(box.left + box.width, limit.left, limit.right);
    }
    if (!(tile & RFX_TILE_DOWN)) {
        rect.top = pixel_within(box.top, limit.top, limit.bottom);
        rect.bottom = pixel_within(box.top + box.height, limit.top, limit.bottom);
    }
    return rect;
}

rfx_view rfx_layer_nest(rfx_view view, rfx_tiling tile, const rfx_view *parent)
{
    const rfx_box outer = parent->box;
    const double across = outer.width / view.canvas.width, down = outer.height / view.canvas.height;
    const bool is_unmoved = outer.left == 0 && outer.top == 0 && across == 1 && down == 1;
    view.canvas = parent->canvas;
    view.blank = parent->blank;
    view.margin = parent->margin;
    view.box = (rfx_box){outer.left + view.box.left * across, outer.top + view.box.top * down,
                         view.box.width * across, view.box.height * down};
    view.scissor = is_unmoved ? rfx_rect_intersect(view.scissor, parent->scissor)
                              : rfx_box_pixels(view.box, tile, parent->scissor);
    view.scale *= across;
    return view;
}

/* The options hold each keyframed value's largest. */
rfx_box rfx_layer_largest_box(const rfx_inherited *in, const rfx_node *node)
{
    return rfx_layer_place(in->layer->options, node, &in->graph->frame).box;
}

/* Between two keys a rectangle may uncover an edge, even if it covers the frame at both. */
bool rfx_layer_fills_frame(const rfx_inherited *in, const rfx_node *node)
{
    const rfx_view view = rfx_layer_place(in->layer->options, node, &in->graph->frame);
    return rfx_settings_end(&in->layer->spec->settings) == 0 &&
           !rfx_settings_have_formula(&in->layer->spec->settings) &&
           !rfx_layer_rotates(in->layer) && rfx_rect_fills(view.scissor, view.canvas);
}

rfx_filter rfx_layer_filter(const rfx_inherited *in, const rfx_node *node)
{
    const rfx_box box = rfx_layer_largest_box(in, node);
    const bool shrunk = box.width < node->size.width || box.height < node->size.height;
    if (in->layer->options->filter != RFX_FILTER_AUTO)
        return in->layer->options->filter;
    return node->traits.is_pixel_art && !shrunk ? RFX_FILTER_NEAREST : RFX_FILTER_SMOOTH;
}

bool rfx_layer_refuse_scene_option(const rfx_layer *layer, const rfx_param *option,
                                   rfx_error *error)
{
    return rfx_fail(error, "--%s is for a 3D model or the mirage, and %s is a picture",
                    option->name, layer->name);
}
