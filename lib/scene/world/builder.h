/* Builds a world from a scene file. */
#ifndef RFX_SCENE_WORLD_BUILDER_H
#define RFX_SCENE_WORLD_BUILDER_H

#include "scene/world/object.h"
#include "scene/world/parts.h"

/* Reads `materials`, `things` and `objects`. File names are relative to the scene file. The arena
 * of `keyed` is the world's. */
bool rfx_world_build(rfx_world *world, const rfx_yaml *yaml, const rfx_model_loader *loader,
                     rfx_keyed_values *keyed);

/* ---- Shared by the builder's files ---- */

typedef struct rfx_loaded_model {
    const char *path;
    rfx_model *model;
    bool z_up;
} rfx_loaded_model;

typedef struct rfx_thing {
    rfx_parts parts;
    bool begun, built;
} rfx_thing;

typedef struct rfx_builder {
    rfx_world *world;
    const rfx_yaml *yaml;
    const rfx_model_loader *loader;
    rfx_keyed_values *keyed;
    const yaml_node_t *material_nodes, *thing_nodes; /* either may be NULL */
    const rfx_material **materials, *default_material;
    rfx_thing *things;
    RFX_LIST(rfx_loaded_model) models;
    int scatters;
    bool needs_ground; /* after the build */
    /* Running totals, which are checked against the limits. */
    size_t objects, shapes, triangles, copies, actors;
} rfx_builder;

/* What an object inherits from the groups that contain it. */
typedef struct rfx_builder_scope {
    rfx_trs transform;
    const rfx_material *material; /* for objects with none of their own; may be NULL */
    bool nested;    /* in a thing, copy or actor, so `transform` is not in world space */
    bool is_ground; /* the ground needs each copy's triangles, so copies are not instanced */
    int depth;
    float lift; /* how far the ground has raised `transform` */
} rfx_builder_scope;

/* Adds `more` to a total. */
bool rfx_builder_check_limit(const rfx_builder *builder, const yaml_node_t *node, size_t *total,
                             size_t more, int limit, const char *what);

/* Appends `from` at that transform, within the limits. */
bool rfx_builder_append(rfx_builder *builder, const yaml_node_t *node, const rfx_parts *from,
                        rfx_trs transform, rfx_parts *to);

/* Where the object's own shapes go, from where it or its copy stands. `footprint` is for `align`.
 */
rfx_trs rfx_builder_final_transform(const rfx_builder *builder, const rfx_object *object,
                                    rfx_trs transform, rfx_vec3 footprint);

/* Puts the object's body in its place: once, or as each of its copies. */
bool rfx_builder_place(rfx_builder *builder, const rfx_object *object, rfx_builder_scope outer,
                       const rfx_parts *body, rfx_parts *to);

/* Gives the object's sway, bob, flicker, cue and `mirage` to the parts from the mark on. `scale`
 * takes their lengths to the world's. */
bool rfx_builder_add_modifiers(rfx_builder *builder, const rfx_object *object, double scale,
                               rfx_parts_mark from, rfx_parts *parts);

/* Makes the world's instances of its drifting scatters. */
bool rfx_builder_finish_drifts(rfx_builder *builder, rfx_parts *parts);

/* Adds a model, scaled to the object's `height`: as an actor if it is posed, and else its shapes.
 */
bool rfx_builder_add_model(rfx_builder *builder, const rfx_object *object, rfx_parts *body);

/* From the object's `path` or `do`. The actor has its model, if any, and its transforms. */
bool rfx_builder_read_script(rfx_builder *builder, const rfx_object *object, rfx_actor *actor);

#endif
