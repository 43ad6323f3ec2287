/* Builds a world from a scene file. */
#ifndef RFX_SCENE_WORLD_BUILDER_H
#define RFX_SCENE_WORLD_BUILDER_H

#include "scene/world/copies.h"
#include "scene/world/object.h"
#include "scene/world/world.h"

/* Reads `materials`, `things` and `objects`. File names are relative to the scene file. */
bool rfx_world_build(rfx_world *world, const rfx_yaml *yaml, const rfx_model_loader *loader);

/* ---- Shared by builder.c and builder_models.c ---- */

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
    const rfx_model_loader *loader;
    const yaml_node_t *material_nodes, *thing_nodes; /* either may be NULL */
    const rfx_material **materials, *default_material;
    rfx_thing *things;
    RFX_LIST(rfx_loaded_model) models;
    rfx_ground ground;
    int scatters;
    size_t objects, shapes, triangles, copies; /* running totals, checked against the limits */
} rfx_builder;

/* Adds a model's shapes in its rest pose, scaled to the object's `height`. */
bool rfx_builder_add_static_model(rfx_builder *builder, const rfx_object *object,
                                  rfx_shapes *shapes);

/* Sets the actor's model, clip and stride, and applies the object's `height` to its transform. */
bool rfx_builder_set_actor_model(rfx_builder *builder, const rfx_object *object, rfx_actor *actor);

/* Makes the actor's route from the object's path. `transform` maps the path to the world. */
bool rfx_builder_set_actor_route(rfx_builder *builder, const rfx_object *object, rfx_trs transform,
                                 rfx_actor *actor);

#endif
