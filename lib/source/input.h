/* A layer's `input`. Its bytes decide whether it is a picture, a video, a sprite sheet or a scene.
 */
#ifndef RFX_SOURCE_INPUT_H
#define RFX_SOURCE_INPUT_H

#include "graph/layer.h"
#include "media/bytes.h"
#include "source/dependencies.h"

extern const rfx_node_kind rfx_input_source;

/* How a scene is to be configured. */
typedef struct rfx_scene_request {
    rfx_settings settings;
    rfx_time_base time_base;
    rfx_size canvas;
    bool mirage, wants_sky, blocky;
    bool has_big_pixels; /* --pixel enlarges what it draws */
} rfx_scene_request;

/* All that decides what is loaded. A node keeps it, to load its asset again after an eviction. */
typedef struct rfx_input_request {
    rfx_asset_request base;
    const char *path;
    const rfx_dependencies *files;
    rfx_rational sequence_fps;
    int threads; /* for a video's decoder */
    rfx_scene_request scene;
    rfx_dependency_index *index;  /* for a scene's models */
    rfx_asset_cache *model_cache; /* or NULL */
} rfx_input_request;

/* The asset of each kind of input starts with this. */
typedef struct rfx_input_asset {
    rfx_asset base;
    rfx_source_picture source; /* for a scene, only the size and opacity of its frames */
    rfx_node *(*create_node)(const struct rfx_input_asset *asset, const rfx_input_request *request,
                             const rfx_inherited *in, rfx_error *error);
} rfx_input_asset;

/* The node of each kind of input starts with this. */
typedef struct rfx_input_node {
    rfx_node node;
    const rfx_input_request *request;
    uint64_t shape; /* a hash of the kind, size and opacity of the asset that it was planned with */
} rfx_input_node;

/* Loads a file for planning. The path must last as long as the graph, and the rate may be not
 * given. */
const rfx_input_asset *rfx_input_hold(const char *path, rfx_rational sequence_fps,
                                      const rfx_input_request **made, const rfx_inherited *in,
                                      rfx_error *error);

bool rfx_input_asset_is_picture(const rfx_input_asset *asset);

/* NULL for another kind of asset. */
struct rfx_video_source *rfx_input_asset_get_video(const rfx_input_asset *asset);

/* For `create_node`: a node of `size` bytes, with the asset's size and opacity. */
void *rfx_input_node_alloc(const rfx_input_asset *asset, const rfx_input_request *request,
                           const rfx_node_ops *ops, size_t size, const rfx_inherited *in,
                           rfx_error *error);

/* For an input node's `open`: makes the renderer hold its asset. */
const void *rfx_input_acquire(rfx_renderer *renderer, rfx_error *error);

/* Each loader allocates *asset. This one takes the picture, whatever comes of it. */
bool rfx_picture_asset_create(rfx_asset **asset, rfx_picture picture, rfx_error *error);

/* With no `input`, it loads the numbered pictures that the path names. It takes the input. A file
 * that turns out to hold one frame becomes a picture. */
struct rfx_input;
bool rfx_video_asset_load(rfx_asset **asset, struct rfx_input *input,
                          const rfx_input_request *request, const rfx_monitor *monitor,
                          rfx_error *error);

/* It frees the file. */
bool rfx_scene_asset_load(rfx_asset **asset, rfx_bytes file, const rfx_input_request *request,
                          const rfx_monitor *monitor, rfx_error *error);

#endif
