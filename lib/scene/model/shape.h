/* What the rasterizer draws: transformed meshes, single or instanced. */
#ifndef RFX_SCENE_MODEL_SHAPE_H
#define RFX_SCENE_MODEL_SHAPE_H

#include "scene/model/model.h"
#include "scene/model/modifier.h"

typedef struct rfx_shape {
    rfx_mesh *mesh;
    const rfx_material *material;
    rfx_vec4 *positions, *normals; /* the posed vertices, if the mesh deforms; else NULL */
    rfx_mat4 transform;
    rfx_mat4 skin; /* roughly the transform that skinning has applied; else the identity */
    bool mirrored; /* `transform` reverses the triangles' winding */
    bool moves;    /* so its shadow is drawn in every frame */
    uint32_t seed; /* the sum of those of the places that it has been put in */
    const rfx_modifier *modifiers; /* or NULL */
} rfx_shape;

typedef struct rfx_trs_array {
    rfx_trs *items; /* for free() */
    uint32_t count;
} rfx_trs_array;

/* A range of neighbouring instances, and their bounding sphere. */
typedef struct rfx_instance_group {
    rfx_vec4 sphere;
    uint32_t first, count;
} rfx_instance_group;

/* Many copies of the same shapes. One that is out of view costs only its transform. */
typedef struct rfx_instances {
    const rfx_shape *shapes;
    size_t shape_count;
    rfx_vec4 sphere; /* bounds the shapes, before an instance's transform */
    rfx_trs *transforms;
    rfx_instance_group *groups;
    uint32_t count, group_count;
    const rfx_drift *drift; /* or NULL */
    /* These three sum up the shapes, once rfx_instances_measure has seen their modifiers. */
    float margin;               /* how far a vertex may lie outside the spheres */
    bool has_still, has_moving; /* among those that cast a shadow */
} rfx_instances;

static inline rfx_shape rfx_shape_transformed(rfx_shape shape, const rfx_mat4 *matrix)
{
    shape.transform = rfx_mat4_mul(matrix, &shape.transform);
    return shape;
}

/* Roughly where the mesh's own vertices go, for measuring a shape that may be skinned. */
static inline rfx_mat4 rfx_shape_rough_transform(const rfx_shape *shape)
{
    return rfx_mat4_mul(&shape->transform, &shape->skin);
}

static inline rfx_vec3 rfx_shape_vertex(const rfx_shape *shape, uint32_t vertex)
{
    return rfx_mat4_mul_point(
        &shape->transform,
        rfx_vec4_xyz((shape->positions ? shape->positions : shape->mesh->positions)[vertex]));
}

/* The shapes are borrowed, and the transforms are copied. */
bool rfx_instances_init(rfx_instances *instances, const rfx_shape *shapes, size_t shape_count,
                        rfx_trs_array copies, rfx_arena *arena, rfx_error *error);

void rfx_instances_measure(rfx_instances *instances);

static inline bool rfx_shape_moves(const rfx_shape *shape)
{
    return shape->moves || shape->material->fades;
}

rfx_bounds rfx_shapes_bounds(const rfx_shape *shapes, size_t count);

#endif
