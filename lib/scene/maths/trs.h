/* A translation, a rotation and a uniform scale: how objects and their copies are placed. */
#ifndef RFX_SCENE_MATHS_TRS_H
#define RFX_SCENE_MATHS_TRS_H

#include "scene/maths/vector.h"

typedef struct rfx_trs {
    rfx_vec4 position; /* w is a uniform scale */
    rfx_vec4 rotation; /* a quaternion */
} rfx_trs;

#define RFX_TRS_IDENTITY ((rfx_trs){{0, 0, 0, 1}, {0, 0, 0, 1}})

static inline rfx_mat4 rfx_trs_to_mat4(rfx_trs transform)
{
    const double scale = transform.position[3];
    return rfx_mat4_from_trs(rfx_vec4_xyz(transform.position), transform.rotation,
                             (rfx_vec3){scale, scale, scale});
}

/* Applies `inner` first. */
static inline rfx_trs rfx_trs_mul(rfx_trs outer, rfx_trs inner)
{
    const rfx_mat4 matrix = rfx_trs_to_mat4(outer);
    return (rfx_trs){rfx_vec4_make(rfx_mat4_mul_point(&matrix, rfx_vec4_xyz(inner.position)),
                                   outer.position[3] * inner.position[3]),
                     rfx_quat_mul(outer.rotation, inner.rotation)};
}

#endif
