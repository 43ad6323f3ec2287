/* What the plain look needs of a glTF material. */
#ifndef REFERENCE_MATERIAL_H
#define REFERENCE_MATERIAL_H

#include "reference/shaders.h"

typedef struct material {
    unsigned features;
    struct aiColor4D base_color;
    float cutoff;
    int double_sided;
    GLuint picture;
    unsigned uv_set;
} material;

material material_upload(const struct aiScene *scene, const struct aiMaterial *source);

/* Sets the state and uniforms for drawing with the current program. */
void material_select(const material *chosen, const program *current);

#endif
