#include "scene/import/convert.h"
#include "scene/import/fbx_fixup.h"

#include <stdio.h>

/* assimp's documented default, for files that give no rate. */
enum { DEFAULT_TICKS_PER_SECOND = 25 };

typedef struct clip_builder {
    rfx_arena *arena;
    double ticks_per_second;
    RFX_LIST(rfx_animation_track) tracks;
    rfx_error *error;
} clip_builder;

/* Adds a track with room for `keys` keys. NULL if memory runs out. */
static rfx_animation_track *add_track(clip_builder *builder, uint32_t node, rfx_track_kind kind,
                                      uint32_t keys)
{
    rfx_animation_track track = {.node = node, .kind = kind, .key_count = keys};
    if (RFX_NEW(builder->arena, track.seconds, keys, builder->error) &&
        RFX_NEW(builder->arena, track.values, keys, builder->error) &&
        (RFX_APPEND(builder->tracks, track) || rfx_out_of_memory(builder->error)))
        return &builder->tracks.items[builder->tracks.count - 1];
    return NULL;
}

static bool add_vector_keys(clip_builder *builder, uint32_t node, rfx_track_kind kind,
                            const struct aiVectorKey *keys, uint32_t count)
{
    rfx_animation_track *track = count ? add_track(builder, node, kind, count) : NULL;
    for (uint32_t i = 0; track && i < count; i++) {
        track->seconds[i] = keys[i].mTime / builder->ticks_per_second;
        track->values[i] = rfx_vec4_from_assimp(keys[i].mValue);
    }
    return track || count == 0;
}

static bool add_node_keys(clip_builder *builder, uint32_t node, const struct aiNodeAnim *channel)
{
    const uint32_t count = channel->mNumRotationKeys;
    rfx_animation_track *track = count ? add_track(builder, node, RFX_TRACK_ROTATION, count) : NULL;
    for (uint32_t i = 0; track && i < count; i++) {
        track->seconds[i] = channel->mRotationKeys[i].mTime / builder->ticks_per_second;
        const rfx_vec4 q = rfx_quat_from_assimp(channel->mRotationKeys[i].mValue);
        const float norm = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        track->values[i] = norm > 0 ? q / norm : (rfx_vec4){0, 0, 0, 1};
    }
    return (track || count == 0) &&
           add_vector_keys(builder, node, RFX_TRACK_TRANSLATION, channel->mPositionKeys,
                           channel->mNumPositionKeys) &&
           add_vector_keys(builder, node, RFX_TRACK_SCALE, channel->mScalingKeys,
                           channel->mNumScalingKeys);
}

/* A track on an FBX's node holds its whole transform. Before version 6, assimp makes one even if it
 * has split the node into a chain, which would then apply twice. So the clip cancels the chain. */
static bool cancel_chain(clip_builder *builder, const rfx_import *import,
                         const struct aiString *name)
{
    static const char *const parts[] = {"Translation", "PreRotation", "Rotation", "PostRotation",
                                        "Scaling"};
    static const rfx_vec4 neutral[] = {[RFX_TRACK_TRANSLATION] = {0, 0, 0, 0},
                                       [RFX_TRACK_ROTATION] = {0, 0, 0, 1},
                                       [RFX_TRACK_SCALE] = {1, 1, 1, 0}};
    for (size_t i = 0; i < RFX_COUNT(parts); i++) {
        char part[sizeof name->data + 32];
        snprintf(part, sizeof part, "%s" RFX_FBX_CHAIN_TAG "%s", name->data, parts[i]);
        const uint32_t node = rfx_import_find_node(import, part);
        if (node == RFX_NO_INDEX)
            continue;
        for (rfx_track_kind kind = 0; kind < RFX_COUNT(neutral); kind++) {
            rfx_animation_track *track = add_track(builder, node, kind, 1);
            if (!track)
                return false;
            track->values[0] = neutral[kind];
        }
    }
    return true;
}

/* An assimp key sets several morph targets. Split the keys into one track for each target. */
static bool add_morph_keys(clip_builder *builder, uint32_t node,
                           const struct aiMeshMorphAnim *channel)
{
    const size_t first = builder->tracks.count;
    RFX_EACH (key, channel->mKeys, channel->mNumKeys) {
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            size_t found = first;
            while (found < builder->tracks.count &&
                   builder->tracks.items[found].morph != key->mValues[k])
                found++;
            if (found == builder->tracks.count) {
                rfx_animation_track *fresh =
                    add_track(builder, node, RFX_TRACK_MORPH, channel->mNumKeys);
                if (!fresh)
                    return false;
                fresh->morph = key->mValues[k];
                fresh->key_count = 0;
            }
            rfx_animation_track *track = &builder->tracks.items[found];
            if (track->key_count == channel->mNumKeys)
                continue;
            track->seconds[track->key_count] = key->mTime / builder->ticks_per_second;
            track->values[track->key_count++] = (rfx_vec4){(float)key->mWeights[k]};
        }
    }
    return true;
}

static bool convert_clip(const rfx_import *import, struct aiAnimation *source, rfx_animation *clip,
                         rfx_error *error)
{
    clip_builder builder = {
        .arena = &import->model->arena,
        .ticks_per_second =
            source->mTicksPerSecond > 0 ? source->mTicksPerSecond : DEFAULT_TICKS_PER_SECOND,
        .error = error,
    };
    bool built = true;
    for (unsigned i = 0; built && i < source->mNumChannels; i++) {
        const struct aiNodeAnim *channel = source->mChannels[i];
        const uint32_t node = rfx_import_find_node(import, channel->mNodeName.data);
        built = node == RFX_NO_INDEX || (add_node_keys(&builder, node, channel) &&
                                         cancel_chain(&builder, import, &channel->mNodeName));
    }
    for (unsigned i = 0; built && i < source->mNumMorphMeshChannels; i++) {
        /* In FBX the node's name is followed by a star and a number. */
        char *name = source->mMorphMeshChannels[i]->mName.data;
        name[strcspn(name, "*")] = '\0';
        const uint32_t node = rfx_import_find_node(import, name);
        built =
            node == RFX_NO_INDEX || add_morph_keys(&builder, node, source->mMorphMeshChannels[i]);
    }
    *clip = (rfx_animation){source->mName.data, source->mDuration / builder.ticks_per_second,
                            (uint32_t)builder.tracks.count, builder.tracks.items};
    return built;
}

bool rfx_import_convert_clips(rfx_import *import, rfx_error *error)
{
    rfx_model *model = import->model;
    model->clip_count = import->scene->mNumAnimations;
    if (!RFX_NEW(&model->arena, model->clips, model->clip_count, error))
        return false;
    for (uint32_t i = 0; i < model->clip_count; i++)
        if (!convert_clip(import, import->scene->mAnimations[i], &model->clips[i], error))
            return false;
    return true;
}
