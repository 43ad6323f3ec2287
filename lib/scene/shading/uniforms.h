/* uniforms.glsl, for C. */
#ifndef RFX_SCENE_SHADING_UNIFORMS_H
#define RFX_SCENE_SHADING_UNIFORMS_H

#include "scene/maths/vector.h"

#define STRUCT(name)          \
    typedef struct name name; \
    struct name

#include "scene/shading/uniforms.glsl"

/* The wobble's amplitude, per squared unit of depth. */
#define RFX_WOBBLE_GROWTH 0.01

static inline Float3 rfx_vec3_to_float3(rfx_vec3 v)
{
    return (Float3){(float)v.x, (float)v.y, (float)v.z};
}

#endif
