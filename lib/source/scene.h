/* A 3D scene as a node. A model or a scene file gives one, and so does the mirage on a picture. */
#ifndef RFX_SOURCE_SCENE_H
#define RFX_SOURCE_SCENE_H

#include "graph/playback.h"
#include "scene/renderer.h"
#include "source/input.h"

/* Among the inherited `source_settings`, this turns the mirage on. A `speed` beside it is the
 * effect's. */
extern const rfx_param rfx_mirage_flag;

bool rfx_scene_request_init(rfx_scene_request *request, const rfx_inherited *in, rfx_error *error);
uint64_t rfx_scene_request_hash(const rfx_scene_request *request);

typedef struct rfx_scene_asset {
    rfx_input_asset base;
    rfx_scene scene;
} rfx_scene_asset;

/* Allocates *asset, and gives its scene to be loaded and then configured. */
rfx_scene *rfx_scene_asset_alloc(rfx_asset **asset, rfx_error *error);
bool rfx_scene_asset_configure(rfx_asset *asset, const rfx_scene_request *request, const char *name,
                               rfx_error *error);

enum { RFX_MIRAGE_CYCLE, RFX_CAMERA_CYCLE, RFX_CLIP_CYCLE, RFX_AMBIENT_CYCLE, RFX_SCENE_CYCLES };

typedef struct rfx_scene_node {
    rfx_input_node base;
    rfx_playback playback;
    rfx_rational end; /* of its own time, which it starts from when it plays backwards */
    rfx_cycle cycles[RFX_SCENE_CYCLES];
    rfx_cycle effect_cycle; /* only to report the mirage's speed when nothing wavers */
    bool only_cycles;       /* its own time shows in nothing else */
    bool has_formulas;
    double cost; /* as a summary's */
} rfx_scene_node;

/* Gives an allocated node the scene's size, motion and memory. */
bool rfx_scene_node_init(rfx_scene_node *node, const rfx_scene_asset *asset,
                         const rfx_inherited *in, rfx_error *error);

rfx_node *rfx_scene_node_create(const rfx_input_asset *asset, const rfx_input_request *request,
                                const rfx_inherited *in, rfx_error *error);

/* The last step of rfx_scene_node_init. */
bool rfx_scene_node_plan_motion(rfx_scene_node *node, const rfx_scene *scene,
                                const rfx_inherited *in, rfx_error *error);

/* The planner sees a steady cycle's speed as the shot does. */
static inline bool rfx_scene_cycle_includes_rate(const rfx_playback *playback,
                                                 const rfx_cycle *cycle)
{
    return playback->speed.num && cycle->keyed_speed.count == 0;
}

typedef struct rfx_scene_node_renderer {
    rfx_renderer base;
    rfx_scene_renderer scene_renderer;
} rfx_scene_node_renderer;

/* Once the renderer holds its asset. */
bool rfx_scene_node_start(rfx_renderer *renderer, rfx_error *error);
bool rfx_scene_node_draw(rfx_renderer *renderer, rfx_rational time, const rfx_view *view,
                         rfx_error *error);
void rfx_scene_node_summarize(const rfx_node *base, const struct rfx_worker *worker,
                              rfx_rational time, rfx_summary *summary);
void rfx_scene_node_close(rfx_renderer *renderer);

#endif
