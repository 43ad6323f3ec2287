/* The shaders, each compiled when it is first used. */
#ifndef RFX_SCENE_GPU_PROGRAMS_H
#define RFX_SCENE_GPU_PROGRAMS_H

#include "scene/gpu/gl.h"
#include "scene/gpu/records.h"

typedef enum rfx_program {
    RFX_PROGRAM_VISIBILITY,
    RFX_PROGRAM_VISIBILITY_DISSOLVE,
    RFX_PROGRAM_VISIBILITY_MASKED,
    RFX_PROGRAM_SHADOW,
    RFX_PROGRAM_TRANSLUCENT,
    RFX_PROGRAM_SHADE,
    RFX_PROGRAM_MIRROR,
    RFX_PROGRAM_HALVE,
    RFX_PROGRAM_FOCUS,
    RFX_PROGRAM_OCCLUSION,
    RFX_PROGRAM_BLUR_OCCLUSION,
    RFX_PROGRAM_BLOOM_DOWNSAMPLE,
    RFX_PROGRAM_BLOOM_UPSAMPLE,
    RFX_PROGRAM_ENCODE,
    RFX_PROGRAM_COUNT
} rfx_program;

typedef struct rfx_programs {
    GLuint names[GPU_FEATURE_SETS][RFX_PROGRAM_COUNT];
} rfx_programs;

bool rfx_program_use(const rfx_gl *gl, rfx_programs *programs, rfx_program program,
                     unsigned features, rfx_error *error);

#endif
