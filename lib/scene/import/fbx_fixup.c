#include "scene/import/fbx_fixup.h"

#include <assimp/cimport.h>
#include <assimp/version.h>
#include <stdbool.h>
#include <string.h>

static bool is_in_chain_of(const struct aiNode *ancestor, const struct aiNode *node)
{
    const size_t length = strlen(node->mName.data);
    return strncmp(ancestor->mName.data, node->mName.data, length) == 0 &&
           strncmp(ancestor->mName.data + length, RFX_FBX_CHAIN_TAG, strlen(RFX_FBX_CHAIN_TAG)) ==
               0;
}

/* A bind matrix ends with the mesh's transform to the root. assimp 5.4 puts the local transform of
 * the mesh's parent there instead. The root's own was still the identity at that time. */
void rfx_fbx_fixup_bones(const struct aiNode *node, struct aiMesh *mesh)
{
    if (aiGetVersionMajor() != 5 || aiGetVersionMinor() != 4 || mesh->mNumBones == 0)
        return;
    struct aiMatrix4x4 to_root, correction;
    aiIdentityMatrix4(&to_root);
    aiIdentityMatrix4(&correction);
    for (const struct aiNode *above = node; above->mParent; above = above->mParent) {
        struct aiMatrix4x4 outer = above->mTransformation;
        aiMultiplyMatrix4(&outer, &to_root);
        to_root = outer;
    }
    const struct aiNode *parent = node->mParent;
    while (parent && is_in_chain_of(parent, node))
        parent = parent->mParent;
    if (parent && parent->mParent) {
        correction = parent->mTransformation;
        aiMatrix4Inverse(&correction);
    }
    aiMultiplyMatrix4(&correction, &to_root);
    for (unsigned i = 0; i < mesh->mNumBones; i++)
        aiMultiplyMatrix4(&mesh->mBones[i]->mOffsetMatrix, &correction);
}
