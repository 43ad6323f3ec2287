/* A still picture. */
#include "base/hash.h"
#include "graph/worker.h"
#include "source/input.h"

typedef struct shrink_request {
    rfx_input_request base;
    const rfx_input_request *whole;
    rfx_asset_cache *cache;
    rfx_size size;
} shrink_request;

static bool take_picture(rfx_asset **asset, rfx_picture picture, rfx_error *error);

static bool open_picture(rfx_renderer *renderer, rfx_error *error)
{
    const rfx_worker *worker = renderer->worker;
    if (!rfx_input_acquire(renderer, error))
        return false;
    renderer->picture = worker->form == RFX_FORM_INDEXED ? &worker->clip->indexed->picture
                                                         : &renderer->source->picture;
    return true;
}

static bool load_shrunk(const rfx_asset_request *base, rfx_asset **asset,
                        const rfx_monitor *monitor, rfx_error *error)
{
    const shrink_request *request = (const shrink_request *)base;
    rfx_asset *whole = rfx_asset_acquire(request->cache, &request->whole->base, monitor, error);
    const rfx_source_picture *source = whole ? &((const rfx_input_asset *)whole)->source : NULL;
    rfx_picture picture = {0};
    const bool shrunk =
        source && (source->picture.pixels || rfx_fail(error, "it changed during the render")) &&
        rfx_picture_alloc(&picture, request->size.width, request->size.height, error) &&
        rfx_picture_shrink(rfx_kernels_for(rfx_cpu_best()), &source->picture, &picture, error);
    rfx_asset_release(whole);
    if (!shrunk)
        rfx_picture_free(&picture);
    return shrunk && take_picture(asset, picture, error);
}

static rfx_node *shrink(rfx_node *node, rfx_size size, const rfx_inherited *in, rfx_error *error)
{
    const rfx_input_request *whole = ((const rfx_input_node *)node)->request;
    shrink_request *request;
    if (!RFX_NEW(&in->graph->arena, request, 1, error))
        return NULL;
    *request = (shrink_request){*whole, whole, in->graph->cache, size};
    request->base.base = (rfx_asset_request){
        .key = rfx_hash_bytes(whole->base.key, &size, sizeof size), .load = load_shrunk};
    const rfx_input_asset *asset =
        (const rfx_input_asset *)rfx_graph_hold_asset(in->graph, &request->base.base, error);
    rfx_node *smaller = asset ? asset->create_node(asset, &request->base, in, error) : NULL;
    if (smaller) {
        smaller->size = node->size;
        smaller->traits = node->traits;
    }
    return smaller;
}

static const rfx_node_ops OPS = {
    .open = open_picture, .shrink = shrink, .summarize = rfx_node_summarize_child};

static rfx_node *create_node(const rfx_input_asset *asset, const rfx_input_request *request,
                             const rfx_inherited *in, rfx_error *error)
{
    rfx_node *node = rfx_input_node_alloc(asset, request, &OPS, sizeof(rfx_input_node), in, error);
    if (!node)
        return NULL;
    node->traits.is_still = true;
    node->traits.is_pixel_art = node->traits.copies_texels = asset->source.few_colors;
    in->layer->features[RFX_FEATURE_FIT] = true;
    return node;
}

bool rfx_input_asset_is_picture(const rfx_input_asset *asset)
{
    return asset->create_node == create_node;
}

static void free_picture(rfx_asset *asset)
{
    rfx_picture_free(&((rfx_input_asset *)asset)->source.picture);
}

static bool take_picture(rfx_asset **asset, rfx_picture picture, rfx_error *error)
{
    rfx_input_asset *still = rfx_alloc(1, sizeof *still, error);
    if (!still) {
        rfx_picture_free(&picture);
        return false;
    }
    still->base =
        (rfx_asset){.free_contents = free_picture,
                    .bytes = sizeof *still + rfx_picture_area(&picture) * sizeof(rfx_pixel)};
    still->source.picture = picture;
    still->create_node = create_node;
    *asset = &still->base;
    return true;
}

bool rfx_picture_asset_create(rfx_asset **asset, rfx_picture picture, rfx_error *error)
{
    if (!take_picture(asset, picture, error))
        return false;
    rfx_source_picture *source = &((rfx_input_asset *)*asset)->source;
    rfx_picture_find_blank_rows(&source->picture);
    source->few_colors =
        rfx_palette_add(&source->palette, picture.pixels, rfx_picture_area(&picture));
    return true;
}
