/* Building a world from a scene file. */
#ifndef RFX_SCENE_WORLD_BUILDER_H
#define RFX_SCENE_WORLD_BUILDER_H

#include "scene/world/copies.h"
#include "scene/world/object.h"
#include "scene/world/world.h"

/* Reads the file's `materials`, `things` and `objects`. Paths in it count from its own folder. */
bool rfx_world_build(rfx_world *world, const rfx_yaml *yaml, const rfx_watch *watch);

/* ---- Shared by builder.c and figures.c ---- */

typedef struct rfx_loaded_model {
    const char *path;
    rfx_model *model;
    bool z_up;
} rfx_loaded_model;

typedef struct rfx_thing {
    rfx_shapes shapes;
    bool begun, built;
} rfx_thing;

typedef struct rfx_builder {
    rfx_world *world;
    const rfx_yaml *yaml;
    const rfx_watch *watch;
    const yaml_node_t *material_nodes, *thing_nodes; /* either may be NULL */
    const rfx_material **materials, *default_material;
    rfx_thing *things;
    RFX_LIST(rfx_loaded_model) models;
    rfx_ground ground;
    int scatters;
    size_t objects, shapes, triangles, copies; /* made so far, for the limits */
} rfx_builder;

/* Adds a model's shapes as they lie at rest, at the object's height. */
bool rfx_builder_add_static_model(rfx_builder *builder, const rfx_object *object,
                                  rfx_shapes *shapes);

/* Fills in the model, clip, place and stride of an actor whose place so far is the object's own. */
bool rfx_builder_set_actor_model(rfx_builder *builder, const rfx_object *object, rfx_actor *actor);

/* Gives the actor the object's path, which `transform` takes to the world. */
bool rfx_builder_set_actor_route(rfx_builder *builder, const rfx_object *object, rfx_trs transform,
                                 rfx_actor *actor);

#endif
