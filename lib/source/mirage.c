/* The mirage. A scene draws it by itself. Any other source becomes a billboard in a scene of its
 * own, which the camera approaches until the billboard lies exactly where the source would. */
#include "base/hash.h"
#include "effect/scanline.h"
#include "graph/worker.h"
#include "source/scene.h"

static const rfx_param PARAMS[] = {
    {.name = "speed",
     .type = RFX_TYPE_EXACT,
     .placeholder = "N",
     .min = -100,
     .max = 100,
     .initial = "1",
     .help = "How fast the shreds waver and drift; at 1 they repeat every 12.6 s"},
    {0},
};

typedef struct billboard_request {
    rfx_asset_request base;
    rfx_scene_request scene;
    const char *name;
    rfx_size size;
    rfx_box place; /* on the canvas */
    bool blocky;
    const rfx_source_picture *source; /* only while it loads; or NULL for a blank one */
} billboard_request;

typedef struct billboard_node {
    rfx_scene_node base;
    billboard_request request;
} billboard_node;

static bool load_billboard(const rfx_asset_request *base, rfx_asset **asset,
                           const rfx_monitor *monitor, rfx_error *error)
{
    (void)monitor;
    const billboard_request *request = (const billboard_request *)base;
    const rfx_box box = request->place;
    const rfx_size canvas = request->scene.canvas, size = request->size;
    const double unit = canvas.height;
    const double left = (box.left - canvas.width / 2.0) / unit, top = 0.5 - box.top / unit;
    const rfx_bounds place = {{left, top - box.height / unit, 0},
                              {left + box.width / unit, top, 0}};
    /* A layer shrinks a picture without a mipmap, so the billboard must not use one where it ends.
     */
    const double kept = fmin(fmin(box.width / size.width, box.height / size.height), 1);
    const rfx_texture_style style = {.edges = {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP},
                                     .sharpening = (float)(1 - kept * kept * 0.999),
                                     .blocky = request->blocky};
    const rfx_picture blank = {
        .pixels = (rfx_pixel[1 + RFX_ROW_PADDING]){0}, .width = 1, .height = 1};
    rfx_scene *scene = rfx_scene_asset_alloc(asset, error);
    return scene &&
           rfx_scene_load_picture(scene, request->source ? &request->source->picture : &blank,
                                  place, style, &request->scene.settings, error) &&
           rfx_scene_asset_configure(*asset, &request->scene, request->name, error);
}

static bool start(rfx_renderer *renderer, rfx_error *error)
{
    const rfx_graph *graph = renderer->worker->clip->graph;
    billboard_request request = ((const billboard_node *)renderer->node)->request;
    request.source = renderer->child->source;
    return (renderer->asset =
                rfx_asset_acquire(graph->cache, &request.base, graph->monitor, error)) &&
           rfx_scene_node_start(renderer, error);
}

static bool seek(rfx_renderer *renderer, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    if (!rfx_renderer_seek_child(renderer, time, view, error) ||
        (!renderer->asset && !start(renderer, error)))
        return false;
    /* A still's texture is part of the scene, which all threads share. */
    if (renderer->node->child->traits.is_still)
        renderer->source = NULL;
    else if (!rfx_scene_renderer_set_picture(&((rfx_scene_node_renderer *)renderer)->scene_renderer,
                                             renderer->child->picture, error))
        return false;
    return rfx_scene_node_draw(renderer, time, view, error);
}

static const rfx_node_ops OPS = {sizeof(rfx_scene_node_renderer), .close = rfx_scene_node_close,
                                 .seek = seek, .summarize = rfx_scene_node_summarize};

static bool make_request(billboard_request *request, const rfx_node *child, const rfx_inherited *in,
                         rfx_error *error)
{
    /* The layer's zoom and offset move the whole scene instead. */
    rfx_layer_options unmoved = *in->layer->options;
    unmoved.zoom = (rfx_pair){1, 1};
    unmoved.offset = (rfx_lengths_option){0};
    *request = (billboard_request){
        .name = in->layer->name,
        .size = child->size,
        .place = rfx_layer_place(&unmoved, child, &in->graph->frame).box,
        .blocky = rfx_layer_filter(in, child) == RFX_FILTER_NEAREST,
        .source = child->source,
    };
    if (!rfx_scene_request_init(&request->scene, in, error))
        return false;
    const int numbers[] = {request->blocky, child->size.width, child->size.height};
    request->base = (rfx_asset_request){
        .key = rfx_hash_bytes(child->source ? child->source->key : 0, numbers, sizeof numbers),
        .variant = rfx_hash_bytes(rfx_scene_request_hash(&request->scene), &request->place,
                                  sizeof request->place),
        .load = load_billboard,
    };
    return true;
}

/* Once an approach has ended on the whole picture, the picture itself takes over. */
static bool add_successor(rfx_node *node, const rfx_scene *scene, rfx_node *child,
                          const rfx_inherited *in, rfx_error *error)
{
    const rfx_scene_options *options = &scene->options;
    const rfx_rational arrival =
        rfx_rational_limit(rfx_rational_sub(options->camera_time, in->layer->clock_offset));
    if (!scene->ends_undistorted || options->eye.given || options->target.given ||
        rfx_rational_is_set(options->azimuth) || rfx_rational_is_set(options->elevation) ||
        rfx_rational_is_set(options->ortho) || rfx_scene_options_last_key_time(options) > 0 ||
        options->formulas.count || !rfx_layer_shows(in->layer->options, arrival))
        return true;
    /* Like the billboard, it reads the picture at its full size. */
    rfx_inherited unshrunk = *in;
    unshrunk.enlargement = INFINITY;
    node->successor_time = arrival;
    return (node->successor = rfx_node_as_rows(child, &unshrunk, error));
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    (void)spec;
    if (child->traits.is_3d)
        return rfx_node_as_rows(child, in, error);
    rfx_node *picture = rfx_node_as_picture(child, child->size, in, error);
    billboard_node *billboard =
        picture ? rfx_node_alloc(in, &OPS, sizeof *billboard, picture, error) : NULL;
    if (!billboard || !make_request(&billboard->request, child, in, error))
        return NULL;
    billboard->base.base.node.source = child->traits.is_still ? NULL : child->source;
    const rfx_scene_asset *asset =
        (const rfx_scene_asset *)rfx_graph_hold_asset(in->graph, &billboard->request.base, error);
    rfx_node *rows = asset && rfx_scene_node_init(&billboard->base, asset, in, error)
                         ? rfx_node_as_rows(&billboard->base.base.node, in, error)
                         : NULL;
    return rows && add_successor(rows, &asset->scene, child, in, error) ? rows : NULL;
}

static bool inherit(const rfx_spec *spec, rfx_inherited *in, rfx_error *error)
{
    in->source_settings = (rfx_settings){0};
    const rfx_setting *speed = rfx_settings_find(&spec->settings, PARAMS->name);
    rfx_arena *arena = &in->graph->arena;
    return rfx_settings_append(&in->source_settings,
                               (rfx_setting){&rfx_mirage_flag, .text = "true"}, arena, error) &&
           (!speed || rfx_settings_append(&in->source_settings, *speed, arena, error));
}

const rfx_node_kind rfx_mirage_effect = {
    .info = {.name = "mirage",
             .summary = "Form a 3D model or a picture out of glowing shreds",
             .description =
                 "Far things wobble and dissolve into glowing shreds, which join up as the camera "
                 "comes closer. "
                 "The input is a glTF, GLB, OBJ, FBX, PLY or STL model of any scale, a YAML scene, "
                 "or a picture, which forms the same way and ends exactly as itself.",
             .edge = "clamp",
             .params = PARAMS,
             .is_mirage = true},
    .values_size = sizeof(rfx_rational),
    .create = create,
    .inherit = inherit,
    .comes_first = true,
};
