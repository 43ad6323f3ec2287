/* Everything in a scene: what stands still, the crowds, and the actors. */
#ifndef RFX_SCENE_WORLD_WORLD_H
#define RFX_SCENE_WORLD_WORLD_H

#include "base/list.h"
#include "base/watch.h"
#include "scene/model/pose.h"
#include "scene/world/route.h"

typedef RFX_LIST(rfx_shape) rfx_shapes;

/* Something that plays a clip, follows a route, or both. */
typedef struct rfx_actor {
    const rfx_model *model;  /* posed afresh for each frame; or NULL, and then */
    const rfx_shape *shapes; /* these move as one */
    size_t shape_count;
    const rfx_animation *clip;    /* may be NULL */
    const rfx_material *material; /* replaces the model's, unless NULL */
    rfx_mat4 transform;           /* in the world; or on a route, relative to its moving point */
    rfx_route route;              /* which has no points if it stays where it is */
    double stride; /* how far one cycle of the clip carries it; 0 to play by the clock */
} rfx_actor;

/* All zero is an empty world. */
typedef struct rfx_world {
    rfx_arena arena;
    rfx_shapes static_shapes;
    RFX_LIST(rfx_instances) instanced;
    RFX_LIST(rfx_actor) actors;
} rfx_world;

/* Imports a model into the world's memory, and frees `file`. */
rfx_model *rfx_world_import(rfx_world *world, rfx_bytes file, const char *path,
                            const rfx_watch *watch, rfx_error *error);

/* `wanted` is a name, a number or "none". If it is NULL, the choice is the clip with the shortest
 * name that holds `preferred`, or else the first of all. */
bool rfx_model_choose_clip(const rfx_model *model, const char *wanted, const char *preferred,
                           const rfx_animation **clip, rfx_error *error);

/* The first actor that follows a route, or NULL. */
const rfx_actor *rfx_world_find_walker(const rfx_world *world);

void rfx_world_free(rfx_world *world);

/* Clusters every mesh. If `longest_edge` is above 0, those that need it are also subdivided. */
bool rfx_world_prepare_meshes(rfx_world *world, double longest_edge, double horizontal_weight,
                              rfx_error *error);

#endif
