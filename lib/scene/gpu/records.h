/* records.glsl, for C. */
#ifndef RFX_SCENE_GPU_RECORDS_H
#define RFX_SCENE_GPU_RECORDS_H

#include "scene/shading/uniforms.h"

typedef rfx_vec4 Float4;
typedef uint32_t Address;

#include "scene/gpu/records.glsl"

#endif
