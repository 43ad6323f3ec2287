/* The shaders, each compiled when it is first used. */
#ifndef RFX_SCENE_GPU_PROGRAMS_H
#define RFX_SCENE_GPU_PROGRAMS_H

#include "scene/gpu/gl.h"

typedef enum rfx_program {
    RFX_COVER,
    RFX_COVER_FAR,
    RFX_COVER_MASKED,
    RFX_SHADOW,
    RFX_VEIL,
    RFX_SHADE,
    RFX_GATHER,
    RFX_START_BLOOM,
    RFX_NARROW_BLOOM,
    RFX_WIDEN_BLOOM,
    RFX_PRINT,
    RFX_PROGRAM_COUNT
} rfx_program;

typedef struct rfx_programs {
    GLuint names[RFX_PROGRAM_COUNT];
} rfx_programs;

bool rfx_use_program(const rfx_gl *gl, rfx_programs *programs, rfx_program program,
                     rfx_error *error);

#endif
