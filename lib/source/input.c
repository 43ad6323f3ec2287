#include "source/input.h"

#include "base/hash.h"
#include "graph/worker.h"
#include "media/convert/metadata.h"
#include "media/input.h"
#include "media/still/still.h"
#include "scene/import/import.h"
#include "scene/import/stl.h"
#include "source/scene.h"
#include "source/sprite.h"

#include <stdlib.h>

enum { HEAD_SIZE = 4096 };

typedef struct values {
    char *path;
} values;

static const rfx_param PARAMS[] = {
    {.name = "input",
     .type = RFX_TYPE_PATH,
     .help = "A picture, a video, a sprite sheet's JSON, a model or a scene file"},
    {0},
};

/* A binary STL has no magic bytes, but its header gives its size. */
static bool is_model(rfx_input *input, rfx_bytes head, const char *path, const rfx_monitor *monitor)
{
    enum { LARGEST_PIPED_STL = 1 << 26 };
    const int64_t stl_size = (int64_t)rfx_stl_binary_size(head);
    if (stl_size > 0 && stl_size < LARGEST_PIPED_STL)
        rfx_input_read(input, stl_size, &(rfx_bytes){&(uint8_t){0}, 1}, monitor, &(rfx_error){0});
    return rfx_model_format_detect(head, path) != RFX_NOT_A_MODEL ||
           stl_size == rfx_input_get_size(input);
}

/* Takes the input. */
static bool load_file(rfx_asset **asset, rfx_input *input, const rfx_input_request *request,
                      const rfx_monitor *monitor, rfx_error *error)
{
    uint8_t start[HEAD_SIZE];
    rfx_bytes head = {start, sizeof start}, file = {0};
    bool going = rfx_input_read(input, 0, &head, monitor, error) &&
                 rfx_refuse_aseprite_file(head, request->path, error);
    const bool is_scene = going && (rfx_path_is_scene_file(request->path) ||
                                    is_model(input, head, request->path, monitor));
    going = going && (!(is_scene || rfx_still_probe(head)) ||
                      rfx_input_read_all(input, &file, monitor, error));
    const bool is_video = going && !is_scene && (!file.data || rfx_still_is_animated(file));
    if (!is_video)
        rfx_input_close(input);
    if (going && is_scene && rfx_sprite_sheet_probe(file, request->path)) {
        going = rfx_sheet_asset_load(asset, file, request->path, error);
        free(file.data);
        return going;
    }
    if (!going || is_scene)
        return going && rfx_scene_asset_load(asset, file, request, monitor, error);

    const rfx_stored_palette stored = rfx_stored_palette_read(file.data ? file : head);
    rfx_picture picture;
    going = is_video ? rfx_video_asset_load(asset, input, request, monitor, error)
                     : rfx_still_decode(file, rfx_input_name_for_path(request->path), RFX_AS_SHOWN,
                                        &picture, error) &&
                           rfx_picture_asset_create(asset, picture, error);
    free(file.data);
    if (going)
        ((rfx_input_asset *)*asset)->source.stored_palette = stored;
    return going;
}

static bool load(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                 rfx_error *error)
{
    const rfx_input_request *request = (const rfx_input_request *)base;
    const rfx_dependencies *files = request->files;
    rfx_input *input = NULL;
    const bool loaded = files->is_pattern || files->files.items->info.kind == RFX_FILE_FOLDER
                            ? rfx_video_asset_load(asset, NULL, request, monitor, error)
                            : (input = rfx_input_open(request->path, monitor, error)) &&
                                  load_file(asset, input, request, monitor, error);
    /* A file that changed is the likelier cause of any other failure. */
    if (!rfx_dependencies_check(files, error) || !loaded)
        return false;
    (*asset)->is_pinned = rfx_dependencies_is_pipe(files);
    ((rfx_input_asset *)*asset)->source.key = base->key;
    return true;
}

static uint64_t shape_of(const rfx_input_asset *asset)
{
    const rfx_picture *picture = &asset->source.picture;
    const int size[] = {picture->width, picture->height, picture->opaque};
    return rfx_hash_bytes((uintptr_t)asset->create_node, size, sizeof size);
}

void *rfx_input_node_alloc(const rfx_input_asset *asset, const rfx_input_request *request,
                           const rfx_node_ops *ops, size_t size, const rfx_inherited *in,
                           rfx_error *error)
{
    rfx_input_node *input = rfx_node_alloc(in, ops, size, NULL, error);
    if (!input)
        return NULL;
    const rfx_picture *picture = &asset->source.picture;
    input->request = request;
    input->shape = shape_of(asset);
    input->node.size = (rfx_size){picture->width, picture->height};
    input->node.traits =
        (rfx_node_traits){.opaque = picture->opaque, .has_alpha = !picture->opaque};
    input->node.source = picture->pixels ? &asset->source : NULL;
    return input;
}

/* Files are known to be unchanged only by their times. The shape keeps memory safe regardless. */
const void *rfx_input_acquire(rfx_renderer *renderer, rfx_error *error)
{
    const rfx_input_node *node = (const rfx_input_node *)renderer->node;
    const rfx_graph *graph = renderer->worker->clip->graph;
    renderer->asset = rfx_asset_acquire(graph->cache, &node->request->base, graph->monitor, error);
    const rfx_input_asset *asset = (const rfx_input_asset *)renderer->asset;
    if (asset && shape_of(asset) != node->shape) {
        rfx_error_set(error, "%s: it changed during the render", node->request->path);
        return NULL;
    }
    renderer->source = asset && asset->source.picture.pixels ? &asset->source : NULL;
    return asset;
}

const rfx_input_asset *rfx_input_hold(const char *path, rfx_rational sequence_fps,
                                      const rfx_input_request **made, const rfx_inherited *in,
                                      rfx_error *error)
{
    rfx_graph *graph = in->graph;
    rfx_input_request *request;
    if (!RFX_NEW(&graph->arena, request, 1, error))
        return NULL;
    *made = request;
    request->path = path;
    request->sequence_fps = rfx_rational_is_set(sequence_fps) ? sequence_fps : graph->sequence_fps;
    request->threads = graph->threads.count;
    request->index = graph->files;
    request->model_cache = rfx_asset_cache_is_shared(graph->cache) ? graph->cache : NULL;
    if (!(request->files = rfx_dependency_index_find(graph->files, request->path, error)) ||
        !rfx_scene_request_init(&request->scene, in, error))
        return NULL;
    const double rate = rfx_rational_to_double(request->sequence_fps);
    request->base = (rfx_asset_request){
        .key = rfx_hash_text(rfx_hash_bytes(request->files->version, &rate, sizeof rate),
                             request->path),
        .variant = rfx_scene_request_hash(&request->scene),
        .load = load,
    };
    return (const rfx_input_asset *)rfx_graph_hold_asset(graph, &request->base, error);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    (void)child;
    const char *path = ((const values *)spec->values)->path;
    in->layer->name = rfx_input_name_for_path(path);
    const rfx_layer_options *options = in->layer->options;
    const rfx_dependencies *files = rfx_dependency_index_find(in->graph->files, path, error);
    if (!files)
        return NULL;
    /* The rate is part of an asset's key, and sprites of any pace share one picture. */
    const bool is_sheet =
        options->cells.width ? files->files.count == 1 : rfx_path_is_scene_file(path);
    const rfx_input_request *request;
    const rfx_input_asset *asset = rfx_input_hold(
        path, is_sheet ? (rfx_rational){0} : options->sequence_fps, &request, in, error);
    if (asset && options->cells.width && rfx_input_asset_is_picture(asset))
        return rfx_grid_sprite_create(asset, request, in, error);
    return asset ? asset->create_node(asset, request, in, error) : NULL;
}

const rfx_node_kind rfx_input_source = {
    .info = {.name = "input", .params = PARAMS}, .values_size = sizeof(values), .create = create};
