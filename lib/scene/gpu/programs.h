/* The shaders, each compiled when it is first used. */
#ifndef RFX_SCENE_GPU_PROGRAMS_H
#define RFX_SCENE_GPU_PROGRAMS_H

#include "scene/gpu/gl.h"

typedef enum rfx_program {
    RFX_PROGRAM_VISIBILITY,
    RFX_PROGRAM_VISIBILITY_DISSOLVE,
    RFX_PROGRAM_VISIBILITY_MASKED,
    RFX_PROGRAM_SHADOW,
    RFX_PROGRAM_TRANSLUCENT,
    RFX_PROGRAM_SHADE,
    RFX_PROGRAM_RESOLVE,
    RFX_PROGRAM_BLOOM_PREFILTER,
    RFX_PROGRAM_BLOOM_DOWNSAMPLE,
    RFX_PROGRAM_BLOOM_UPSAMPLE,
    RFX_PROGRAM_ENCODE,
    RFX_PROGRAM_COUNT
} rfx_program;

bool rfx_program_use(const rfx_gl *gl, GLuint programs[RFX_PROGRAM_COUNT], rfx_program program,
                     rfx_error *error);

#endif
