/* Repairs what some of assimp's versions get wrong in an FBX's rigs. */
#ifndef RFX_SCENE_IMPORT_FBX_FIXUP_H
#define RFX_SCENE_IMPORT_FBX_FIXUP_H

#include <assimp/scene.h>

/* assimp splits a node that has pivots or a pre-rotation into a chain of parents, each named by the
 * node, this tag, and its part of the transform. */
#define RFX_FBX_CHAIN_TAG "_$AssimpFbx$_"

/* Corrects the bind matrices of a mesh. Call it once, with the first node that has the mesh. */
void rfx_fbx_fixup_bones(const struct aiNode *node, struct aiMesh *mesh);

#endif
