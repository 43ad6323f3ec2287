/* The mirage and the plain look in GLSL, compiled once for each set of features in use. */
#ifndef REFERENCE_SHADERS_H
#define REFERENCE_SHADERS_H

#include "reference/pose.h"
#include "reference/settings.h"
#include "support/gl.h"

enum feature {
    COLORED = 1 << 0,
    TEXTURED = 1 << 1,
    MASKED = 1 << 2,
    BLENDED = 1 << 3,
    SKINNED = 1 << 4,
    MORPHED = 1 << 5,
    DISSOLVING = 1 << 6,
    FEATURE_SETS = 1 << 7,
};
enum attribute { AT_POSITION, AT_COLOR, AT_UV, AT_JOINTS, AT_WEIGHTS };
enum texture_unit { UNIT_PICTURE, UNIT_MORPHS, UNIT_NOISE };
enum { MAX_JOINTS = 128, MAX_MORPHS = 64 };

/* In depth over `dissolve`: nothing happens before the first, and nothing is left past the last. */
#define DISSOLVE_BEGINS 0.3939
#define DISSOLVE_ENDS 5.0

/* A linked program, and the locations of the uniforms that change from draw to draw. */
typedef struct program {
    GLuint name;
    GLint time, model, joints, morph_count, morph_weights, base_color, cutoff;
} program;

/* `view` takes the world to the camera's right, up and forward, all in the mirage's units.
 * The program draws upside down, so that the top row is read back first, and nearer depths are
 * greater. */
program shaders_compile(unsigned features, const settings *set, const matrix *view);

void shaders_upload_noise_table(void);

#endif
