/* Where a model's nodes are, and how far its meshes have morphed, at one moment of a clip. */
#ifndef REFERENCE_POSE_H
#define REFERENCE_POSE_H

#include <assimp/scene.h>

typedef struct aiMatrix4x4 matrix; /* stored row by row */

typedef struct pose {
    const struct aiAnimation *clip; /* NULL at rest */
    double ticks;
} pose;

/* The clip loops. */
pose pose_at(const struct aiAnimation *clip, double seconds);

matrix pose_world_matrix(pose now, const struct aiNode *node);

/* Gives one weight for each morph target of `mesh`, which hangs on `node`. */
void pose_morph_weights(pose now, const struct aiNode *node, const struct aiMesh *mesh,
                        float *weights);

#endif
