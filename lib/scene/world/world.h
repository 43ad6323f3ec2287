/* Everything in a scene: static shapes, instances, and animated actors. */
#ifndef RFX_SCENE_WORLD_WORLD_H
#define RFX_SCENE_WORLD_WORLD_H

#include "base/list.h"
#include "base/monitor.h"
#include "scene/world/actor.h"
#include "scene/world/material.h"
#include "scene/world/shared_model.h"

typedef RFX_LIST(rfx_shape) rfx_shapes;

typedef RFX_LIST(rfx_instances) rfx_instance_sets;
typedef RFX_LIST(rfx_actor) rfx_actors; /* parents come before their children */

/* All zero is an empty world. */
typedef struct rfx_world {
    rfx_arena arena;
    RFX_LIST(rfx_shared_model *) shared_models;
    rfx_shapes static_shapes;
    rfx_instance_sets instanced;
    rfx_actors actors;
    rfx_ground ground; /* kept only if an actor needs it */
    rfx_material_specs varying_materials;
    RFX_LIST(rfx_cue) cues;
    bool has_ambient_motion; /* something sways, drifts, bobs, flickers or ripples */
    bool some_ignore_mirage;
} rfx_world;

/* Imports a model into the world's memory, and frees `file`. `version` is the loader's. */
rfx_model *rfx_world_import(rfx_world *world, const rfx_model_loader *loader, rfx_bytes file,
                            const char *path, uint64_t version, rfx_error *error);

/* `wanted` is a name, a number or "none". If it is NULL, picks the clip with the shortest name that
 * contains `preferred`, or else the first clip. */
bool rfx_model_choose_clip(const rfx_model *model, const char *wanted, const char *preferred,
                           const rfx_animation **clip, rfx_error *error);

/* The first actor that walks, or NULL. */
const rfx_actor *rfx_world_find_walker(const rfx_world *world);

/* Whether something may leave the bounds that it starts in. */
bool rfx_world_may_leave_bounds(const rfx_world *world);

/* With those of the models that it keeps alive. */
size_t rfx_world_count_bytes(const rfx_world *world);

void rfx_world_free(rfx_world *world);

/* Clusters every mesh. If `longest_edge` is above 0, those that need it are also subdivided. */
bool rfx_world_prepare_meshes(rfx_world *world, double longest_edge, double horizontal_weight,
                              rfx_error *error);

#endif
