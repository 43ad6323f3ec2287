#include "reference/pose.h"

#include <assimp/cimport.h>
#include <math.h>
#include <string.h>

/* The two keys round a moment, and how far it is from the first to the second. */
typedef struct span {
    unsigned from, to;
    float progress;
} span;

/* Every kind of key begins with its time. */
static double key_time(const void *keys, size_t key_size, unsigned index)
{
    double time;
    memcpy(&time, (const char *)keys + index * key_size, sizeof time);
    return time;
}

static span span_at(double ticks, const void *keys, size_t key_size, unsigned count)
{
    unsigned next = 0;
    while (next < count && key_time(keys, key_size, next) <= ticks)
        next++;
    if (next == 0)
        return (span){0, 0, 0};
    if (next == count)
        return (span){count - 1, count - 1, 0};
    const double from = key_time(keys, key_size, next - 1), to = key_time(keys, key_size, next);
    return (span){next - 1, next, (float)((ticks - from) / (to - from))};
}

static float mix(float from, float to, float progress)
{
    return from + (to - from) * progress;
}

static struct aiVector3D vector_at(double ticks, const struct aiVectorKey *keys, unsigned count)
{
    const span at = span_at(ticks, keys, sizeof *keys, count);
    const struct aiVector3D a = keys[at.from].mValue, b = keys[at.to].mValue;
    return (struct aiVector3D){mix(a.x, b.x, at.progress), mix(a.y, b.y, at.progress),
                               mix(a.z, b.z, at.progress)};
}

static struct aiQuaternion rotation_at(double ticks, const struct aiQuatKey *keys, unsigned count)
{
    const span at = span_at(ticks, keys, sizeof *keys, count);
    struct aiQuaternion rotation;
    aiQuaternionInterpolate(&rotation, &keys[at.from].mValue, &keys[at.to].mValue, at.progress);
    aiQuaternionNormalize(&rotation);
    return rotation;
}

static matrix animated_matrix(const matrix *rest, const struct aiNodeAnim *channel, double ticks)
{
    struct aiVector3D scale, position;
    struct aiQuaternion rotation;
    aiDecomposeMatrix(rest, &scale, &rotation, &position);
    if (channel->mNumScalingKeys)
        scale = vector_at(ticks, channel->mScalingKeys, channel->mNumScalingKeys);
    if (channel->mNumRotationKeys)
        rotation = rotation_at(ticks, channel->mRotationKeys, channel->mNumRotationKeys);
    if (channel->mNumPositionKeys)
        position = vector_at(ticks, channel->mPositionKeys, channel->mNumPositionKeys);

    /* assimp's own composition scales after it rotates, and glTF before. */
    struct aiMatrix3x3 turn;
    matrix local, scaling;
    aiMatrix3FromQuaternion(&turn, &rotation);
    aiMatrix4FromMatrix3(&local, &turn);
    aiMatrix4Scaling(&scaling, &scale);
    aiMultiplyMatrix4(&local, &scaling);
    local.a4 = position.x;
    local.b4 = position.y;
    local.c4 = position.z;
    return local;
}

static matrix local_matrix(pose now, const struct aiNode *node)
{
    for (unsigned i = 0; now.clip && i < now.clip->mNumChannels; i++)
        if (strcmp(now.clip->mChannels[i]->mNodeName.data, node->mName.data) == 0)
            return animated_matrix(&node->mTransformation, now.clip->mChannels[i], now.ticks);
    return node->mTransformation;
}

pose pose_at(const struct aiAnimation *clip, double seconds)
{
    if (!clip || clip->mDuration <= 0)
        return (pose){clip, 0};
    const double ticks = seconds * clip->mTicksPerSecond;
    return (pose){clip, ticks - clip->mDuration * floor(ticks / clip->mDuration)};
}

matrix pose_world_matrix(pose now, const struct aiNode *node)
{
    matrix world = local_matrix(now, node);
    for (node = node->mParent; node; node = node->mParent) {
        matrix outer = local_matrix(now, node);
        aiMultiplyMatrix4(&outer, &world);
        world = outer;
    }
    return world;
}

static float weight_in(const struct aiMeshMorphKey *key, unsigned target)
{
    for (unsigned i = 0; i < key->mNumValuesAndWeights; i++)
        if (key->mValues[i] == target)
            return (float)key->mWeights[i];
    return 0;
}

void pose_morph_weights(pose now, const struct aiNode *node, const struct aiMesh *mesh,
                        float *weights)
{
    for (unsigned target = 0; target < mesh->mNumAnimMeshes; target++)
        weights[target] = mesh->mAnimMeshes[target]->mWeight;
    for (unsigned i = 0; now.clip && i < now.clip->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *channel = now.clip->mMorphMeshChannels[i];
        if (strcmp(channel->mName.data, node->mName.data) != 0)
            continue;
        const struct aiMeshMorphKey *keys = channel->mKeys;
        const span at = span_at(now.ticks, keys, sizeof *keys, channel->mNumKeys);
        for (unsigned target = 0; target < mesh->mNumAnimMeshes; target++)
            weights[target] = mix(weight_in(&keys[at.from], target),
                                  weight_in(&keys[at.to], target), at.progress);
    }
}
