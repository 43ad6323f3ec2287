/* A mesh's triangles in static OpenGL buffers. */
#ifndef REFERENCE_MESH_H
#define REFERENCE_MESH_H

#include "reference/material.h"

typedef struct mesh {
    const struct aiMesh *source;
    const material *material;
    unsigned features; /* its material's too */
    GLuint vertex_array, morph_offsets;
    const struct aiNode *joints[MAX_JOINTS]; /* left for the caller to find */
} mesh;

mesh mesh_upload(const struct aiMesh *source, const material *its_material);

/* Draws the copy that hangs on `node`, whose world matrix is `world`, with the current program. */
void mesh_draw(const mesh *drawn, const program *current, pose now, const struct aiNode *node,
               const matrix *world);

#endif
