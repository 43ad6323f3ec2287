#include "film/layer.h"

#include <math.h>

static rfx_box fitted(rfx_size picture, rfx_size frame, rfx_fit fit)
{
    double width = frame.width, height = frame.height;
    const bool wider =
        (int64_t)picture.width * frame.height > (int64_t)frame.width * picture.height;
    if (fit == RFX_FIT_NONE) {
        /* Whole pixels, so that texels are not split. */
        return (rfx_box){floor((width - picture.width) / 2), floor((height - picture.height) / 2),
                         picture.width, picture.height};
    }
    if (fit != RFX_FIT_STRETCH && wider == (fit == RFX_FIT_COVER))
        width = height * picture.width / picture.height;
    else if (fit != RFX_FIT_STRETCH)
        height = width * picture.height / picture.width;
    return (rfx_box){(frame.width - width) / 2, (frame.height - height) / 2, width, height};
}

/* The first of `count` pixels whose centre is at or past `edge`. The last drawn pixel may hang
 * over the frame, so an edge that reaches the frame's takes that one too. */
static int pixel_from(double edge, int frame_size, int pixel)
{
    if (edge >= frame_size)
        return RFX_CEIL_DIV(frame_size, pixel);
    return edge <= 0 ? 0 : (int)ceil(edge / pixel - 0.5);
}

static void place(rfx_layer *layer, rfx_box box, rfx_size frame, int pixel)
{
    layer->place =
        (rfx_box){box.left / pixel, box.top / pixel, box.width / pixel, box.height / pixel};
    layer->left = pixel_from(box.left, frame.width, pixel);
    layer->right = pixel_from(box.left + box.width, frame.width, pixel);
    layer->top = pixel_from(box.top, frame.height, pixel);
    layer->bottom = pixel_from(box.top + box.height, frame.height, pixel);
    layer->visible = (rfx_box){
        .left = fmax(-box.left, 0) / box.width,
        .top = fmax(-box.top, 0) / box.height,
        .width = fmin(frame.width / box.width, 1),
        .height = fmin(frame.height / box.height, 1),
    };
}

rfx_layer rfx_layer_of(const rfx_job *job, const rfx_source *source, rfx_size frame)
{
    const rfx_size picture = {source->picture.width, source->picture.height};
    rfx_layer layer = {
        .source = source,
        .effect = job->effect,
        .values = job->effect_values,
        .traits = job->effect->traits(job->effect_values),
        .speed = rfx_speed_of(job->effect_values),
        .filter = job->options.layer.filter,
        .edges = rfx_job_edges(job),
    };
    place(&layer, fitted(picture, frame, job->options.layer.fit), frame, job->options.frame.pixel);

    const bool mirrored = (layer.traits.scrolls_across && layer.edges.across == RFX_EDGE_MIRROR) ||
                          (layer.traits.scrolls_down && layer.edges.down == RFX_EDGE_MIRROR);
    layer.laps_per_loop = mirrored ? 2 : 1;
    if (layer.filter == RFX_FILTER_AUTO) {
        const bool shrunk =
            layer.place.width < picture.width || layer.place.height < picture.height;
        layer.filter = source->few_colors && !shrunk ? RFX_FILTER_NEAREST : RFX_FILTER_LINEAR;
    }
    return layer;
}

static bool repeats(rfx_edge edge)
{
    return edge == RFX_EDGE_WRAP || edge == RFX_EDGE_MIRROR;
}

bool rfx_layer_jumps(const rfx_layer *layer)
{
    return layer->speed.num != 0 &&
           ((layer->traits.scrolls_across && !repeats(layer->edges.across)) ||
            (layer->traits.scrolls_down && !repeats(layer->edges.down)));
}

static bool has_transparent_edge(const rfx_layer *layer)
{
    return layer->edges.across == RFX_EDGE_TRANSPARENT || layer->edges.down == RFX_EDGE_TRANSPARENT;
}

bool rfx_layer_is_solid(const rfx_layer *layer)
{
    return layer->source->picture.opaque &&
           (layer->filter == RFX_FILTER_NEAREST || !has_transparent_edge(layer));
}

bool rfx_layer_hides(const rfx_layer *layer, rfx_size canvas)
{
    return layer->source->picture.opaque && !has_transparent_edge(layer) &&
           !layer->traits.leaves_gaps && layer->right - layer->left == canvas.width &&
           layer->bottom - layer->top == canvas.height;
}

rfx_moment rfx_layer_moment(const rfx_layer *layer, rfx_rational time)
{
    return (rfx_moment){
        .t = rfx_to_double(rfx_modulo(rfx_times(time, layer->speed), layer->laps_per_loop)),
        .source_rows = layer->source->picture.height,
        .visible = layer->visible,
    };
}

bool rfx_layer_span(const rfx_layer *layer, const rfx_moment *moment, int y, rfx_span *span)
{
    const rfx_box *box = &layer->place;
    if (y < layer->top || y >= layer->bottom || layer->left == layer->right ||
        !layer->effect->row(layer->values, moment, (y + 0.5 - box->top) / box->height, span))
        return false;
    span->du /= box->width;
    span->u += span->du * (layer->left + 0.5 - box->left);
    return true;
}
