/* A layer's `crop`. A picture's part is copied out, so that no filter reads beyond it. */
#include "base/hash.h"
#include "graph/layer.h"
#include "graph/worker.h"

#include <math.h>

typedef struct crop_node {
    rfx_node node;
    rfx_box part; /* of the child's size, in whole pixels */
} crop_node;

typedef struct crop_renderer {
    rfx_renderer base;
    rfx_picture picture; /* unless the child is a still */
} crop_renderer;

/* The part of a still, or of a first frame, which all threads share. */
typedef struct crop_asset {
    rfx_asset base;
    rfx_source_picture source;
} crop_asset;

typedef struct crop_request {
    rfx_asset_request base;
    const rfx_source_picture *whole;
    rfx_box part;
} crop_request;

static bool copy_part(rfx_picture *to, const rfx_picture *from, rfx_box part, rfx_error *error)
{
    if (!to->pixels && !rfx_picture_alloc(to, (int)part.width, (int)part.height, error))
        return false;
    to->opaque = from->opaque;
    for (int y = 0; y < to->height; y++)
        memcpy(rfx_picture_row(to, y), rfx_picture_row(from, (int)part.top + y) + (int)part.left,
               (size_t)to->width * sizeof(rfx_pixel));
    return true;
}

static void free_asset(rfx_asset *asset)
{
    rfx_picture_free(&((crop_asset *)asset)->source.picture);
}

static bool load(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                 rfx_error *error)
{
    (void)monitor;
    const crop_request *request = (const crop_request *)base;
    crop_asset *crop = rfx_alloc(1, sizeof *crop, error);
    if (!crop)
        return false;
    *asset = &crop->base;
    crop->base.free_contents = free_asset;
    crop->source = *request->whole;
    crop->source.key = base->key;
    crop->source.picture = (rfx_picture){0};
    crop->base.bytes =
        sizeof *crop + (size_t)(request->part.width * request->part.height) * sizeof(rfx_pixel);
    return copy_part(&crop->source.picture, &request->whole->picture, request->part, error);
}

static crop_request request_for(const rfx_source_picture *whole, rfx_box part)
{
    return (crop_request){
        {.key = rfx_hash_bytes(whole->key, &part, sizeof part), .load = load}, whole, part};
}

/* A picture may have another resolution than its node's size. */
static rfx_box part_of(const rfx_picture *picture, rfx_size size, rfx_box part)
{
    const double left = floor(part.left * picture->width / size.width),
                 top = floor(part.top * picture->height / size.height);
    return (rfx_box){left, top, ceil((part.left + part.width) * picture->width / size.width) - left,
                     ceil((part.top + part.height) * picture->height / size.height) - top};
}

static bool seek_picture(rfx_renderer *base, rfx_rational time, const rfx_view *view,
                         rfx_error *error)
{
    const rfx_box part = ((const crop_node *)base->node)->part;
    const rfx_clip *clip = base->worker->clip;
    if (!rfx_renderer_seek_child(base, time, view, error))
        return false;
    if (base->source && !base->asset) {
        const crop_request request = request_for(base->source, part);
        if (!(base->asset = rfx_asset_acquire(clip->graph->cache, &request.base,
                                              clip->graph->monitor, error)))
            return false;
    }
    base->source = base->asset ? &((const crop_asset *)base->asset)->source : NULL;
    if (base->source && base->node->traits.is_still) {
        base->picture = base->worker->form == RFX_FORM_INDEXED ? &clip->indexed->picture
                                                               : &base->source->picture;
        return true;
    }
    const rfx_picture *whole = base->child->picture;
    base->picture = &((crop_renderer *)base)->picture;
    return copy_part(&((crop_renderer *)base)->picture, whole,
                     part_of(whole, base->node->child->size, part), error);
}

static void close_picture(rfx_renderer *base)
{
    rfx_picture_free(&((crop_renderer *)base)->picture);
}

/* A source that draws its own rows is placed so that its part lies in the view's box. */
static bool seek_rows(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    const rfx_box part = ((const crop_node *)base->node)->part, box = view->box;
    const rfx_size size = base->node->child->size;
    const double across = box.width / part.width, down = box.height / part.height;
    rfx_view whole = *view;
    whole.box = (rfx_box){box.left - part.left * across, box.top - part.top * down,
                          size.width * across, size.height * down};
    if (!rfx_renderer_seek_child(base, time, &whole, error))
        return false;
    base->bounds = base->child->bounds;
    return true;
}

static const rfx_node_ops PICTURE_OPS = {sizeof(crop_renderer), .close = close_picture,
                                         .seek = seek_picture,
                                         .summarize = rfx_node_summarize_child};
static const rfx_node_ops ROW_OPS = {
    .seek = seek_rows, .row = rfx_renderer_child_row, .summarize = rfx_node_summarize_child};

/* `scale` is the source's pixels to one of the user's. */
static double edge_at(rfx_length start, rfx_length length, double scale, int side)
{
    return round((start.pixels + length.pixels) * scale + (start.share + length.share) * side);
}

rfx_node *rfx_node_crop(rfx_node *source, const rfx_inherited *in, rfx_error *error)
{
    const rfx_lengths_option *asked = &in->layer->options->crop;
    const rfx_frame_geometry *frame = &in->graph->frame;
    if (!asked->given)
        return source;
    const rfx_size size = source->size;
    const double scale = source->traits.fits_frame ? frame->magnification / frame->pixel : 1;
    const double left = edge_at(asked->x, (rfx_length){0}, scale, size.width),
                 top = edge_at(asked->y, (rfx_length){0}, scale, size.height),
                 right = edge_at(asked->x, asked->width, scale, size.width),
                 bottom = edge_at(asked->y, asked->height, scale, size.height);
    if (right <= left || bottom <= top || right > size.width || bottom > size.height) {
        rfx_error_set(
            error,
            "--crop: the part must have a pixel in it, and lie inside %s, which is %.0fx%.0f",
            in->layer->name, size.width / scale, size.height / scale);
        return NULL;
    }
    crop_node *crop =
        rfx_node_alloc(in, source->ops->row ? &ROW_OPS : &PICTURE_OPS, sizeof *crop, source, error);
    if (!crop)
        return NULL;
    rfx_node *node = &crop->node;
    crop->part = (rfx_box){left, top, right - left, bottom - top};
    node->size = (rfx_size){(int)fmax(round(crop->part.width / scale), 1),
                            (int)fmax(round(crop->part.height / scale), 1)};
    node->traits.fits_frame = false;
    node->traits.is_vector = source->ops->row;
    node->traits.copies_texels &= node->traits.is_still;
    in->layer->features[RFX_FEATURE_FIT] = true;
    if (!source->source)
        return node;
    const crop_request request = request_for(source->source, crop->part);
    const crop_asset *asset =
        (const crop_asset *)rfx_graph_hold_asset(in->graph, &request.base, error);
    node->source = asset ? &asset->source : NULL;
    return asset ? node : NULL;
}
