/* What there is to draw: meshes in their places, alone or in crowds. */
#ifndef RFX_SCENE_MODEL_SHAPE_H
#define RFX_SCENE_MODEL_SHAPE_H

#include "scene/model/model.h"

typedef struct rfx_shape {
    rfx_mesh *mesh;
    const rfx_material *material;
    rfx_quad *positions, *normals; /* a pose's, if the mesh deforms; else NULL */
    rfx_matrix place;
    rfx_matrix skin; /* about what the bones have already done to those; else the identity */
    bool mirrored;   /* its triangles' fronts wind the other way */
} rfx_shape;

typedef struct rfx_place {
    rfx_quad at;       /* then the scale */
    rfx_quad rotation; /* a quaternion */
} rfx_place;

/* Places that lie together, and a sphere round all that stands on them. */
typedef struct rfx_patch {
    rfx_quad sphere;
    uint32_t first, count;
} rfx_patch;

/* Copies of some shapes. A copy costs only its place until it comes into view. */
typedef struct rfx_crowd {
    const rfx_shape *shapes;
    size_t shape_count;
    rfx_quad sphere; /* round one copy, before it is placed */
    rfx_place *places;
    rfx_patch *patches;
    uint32_t place_count, patch_count;
} rfx_crowd;

static inline rfx_matrix rfx_matrix_of_place(rfx_place place)
{
    const double scale = place.at[3];
    return rfx_matrix_from(rfx_vec_of(place.at), place.rotation, (rfx_vec){scale, scale, scale});
}

static inline rfx_shape rfx_moved_shape(rfx_shape shape, const rfx_matrix *move)
{
    shape.place = rfx_compose(move, &shape.place);
    return shape;
}

static inline rfx_vec rfx_shape_point(const rfx_shape *shape, uint32_t vertex)
{
    return rfx_move(&shape->place, rfx_vec_of((shape->positions ? shape->positions
                                                                : shape->mesh->positions)[vertex]));
}

#endif
