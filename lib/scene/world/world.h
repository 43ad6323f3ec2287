/* Everything in a scene: static shapes, instances, and animated actors. */
#ifndef RFX_SCENE_WORLD_WORLD_H
#define RFX_SCENE_WORLD_WORLD_H

#include "base/list.h"
#include "base/monitor.h"
#include "scene/model/pose.h"
#include "scene/world/route.h"
#include "scene/world/shared_model.h"

typedef RFX_LIST(rfx_shape) rfx_shapes;

/* Something that plays a clip, follows a route, or both. */
typedef struct rfx_actor {
    const rfx_model *model;  /* posed for each frame; NULL for a rigid actor */
    const rfx_shape *shapes; /* a rigid actor's shapes */
    size_t shape_count;
    const rfx_animation *clip;    /* may be NULL */
    const rfx_material *material; /* replaces the model's, unless NULL */
    rfx_mat4 transform;           /* to the world, or to the route's moving frame if it has one */
    rfx_route route;              /* has no points if the actor stays in place */
    double stride; /* the distance walked in one cycle of the clip; 0 to play it by time */
} rfx_actor;

/* All zero is an empty world. */
typedef struct rfx_world {
    rfx_arena arena;
    RFX_LIST(rfx_shared_model *) shared_models;
    rfx_shapes static_shapes;
    RFX_LIST(rfx_instances) instanced;
    RFX_LIST(rfx_actor) actors;
} rfx_world;

/* Imports a model into the world's memory, and frees `file`. `version` is the loader's. */
rfx_model *rfx_world_import(rfx_world *world, const rfx_model_loader *loader, rfx_bytes file,
                            const char *path, uint64_t version, rfx_error *error);

/* `wanted` is a name, a number or "none". If it is NULL, picks the clip with the shortest name that
 * contains `preferred`, or else the first clip. */
bool rfx_model_choose_clip(const rfx_model *model, const char *wanted, const char *preferred,
                           const rfx_animation **clip, rfx_error *error);

/* The first actor that follows a route, or NULL. */
const rfx_actor *rfx_world_find_walker(const rfx_world *world);

/* With those of the models that it keeps alive. */
size_t rfx_world_count_bytes(const rfx_world *world);

void rfx_world_free(rfx_world *world);

/* Clusters every mesh. If `longest_edge` is above 0, those that need it are also subdivided. */
bool rfx_world_prepare_meshes(rfx_world *world, double longest_edge, double horizontal_weight,
                              rfx_error *error);

#endif
