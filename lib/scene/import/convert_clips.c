#include "scene/import/convert.h"

/* assimp's documented stand-in when a file gives none. */
enum { USUAL_TICKS_PER_SECOND = 25 };

typedef struct clip_builder {
    rfx_arena *arena;
    double ticks_per_second;
    RFX_LIST(rfx_track) tracks;
    rfx_error *error;
} clip_builder;

/* The new track has room for its keys. NULL if memory runs out. */
static rfx_track *add_track(clip_builder *build, uint32_t node, rfx_track_kind kind, uint32_t keys)
{
    rfx_track track = {.node = node, .kind = kind, .key_count = keys};
    if (RFX_NEW(build->arena, track.seconds, keys, build->error) &&
        RFX_NEW(build->arena, track.values, keys, build->error) &&
        (RFX_APPEND(build->tracks, track) || rfx_out_of_memory(build->error)))
        return &build->tracks.items[build->tracks.count - 1];
    return NULL;
}

static bool add_vector_keys(clip_builder *build, uint32_t node, rfx_track_kind kind,
                            const struct aiVectorKey *keys, uint32_t count)
{
    rfx_track *track = count ? add_track(build, node, kind, count) : NULL;
    for (uint32_t i = 0; track && i < count; i++) {
        track->seconds[i] = keys[i].mTime / build->ticks_per_second;
        track->values[i] = rfx_quad_from(keys[i].mValue);
    }
    return track || count == 0;
}

static bool add_node_keys(clip_builder *build, uint32_t node, const struct aiNodeAnim *channel)
{
    const uint32_t count = channel->mNumRotationKeys;
    rfx_track *track = count ? add_track(build, node, RFX_ROTATES, count) : NULL;
    for (uint32_t i = 0; track && i < count; i++) {
        track->seconds[i] = channel->mRotationKeys[i].mTime / build->ticks_per_second;
        const rfx_quad q = rfx_quad_from_rotation(channel->mRotationKeys[i].mValue);
        const float norm = sqrtf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
        track->values[i] = norm > 0 ? q / norm : (rfx_quad){0, 0, 0, 1};
    }
    return (track || count == 0) &&
           add_vector_keys(build, node, RFX_TRANSLATES, channel->mPositionKeys,
                           channel->mNumPositionKeys) &&
           add_vector_keys(build, node, RFX_SCALES, channel->mScalingKeys,
                           channel->mNumScalingKeys);
}

/* A key names the targets that it sets, so each target gets a track of the keys that name it. */
static bool add_morph_keys(clip_builder *build, uint32_t node,
                           const struct aiMeshMorphAnim *channel)
{
    const size_t first = build->tracks.count;
    for (unsigned i = 0; i < channel->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &channel->mKeys[i];
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            size_t found = first;
            while (found < build->tracks.count &&
                   build->tracks.items[found].morph != key->mValues[k])
                found++;
            if (found == build->tracks.count) {
                rfx_track *fresh = add_track(build, node, RFX_MORPHS, channel->mNumKeys);
                if (!fresh)
                    return false;
                fresh->morph = key->mValues[k];
                fresh->key_count = 0;
            }
            rfx_track *track = &build->tracks.items[found];
            if (track->key_count == channel->mNumKeys)
                continue;
            track->seconds[track->key_count] = key->mTime / build->ticks_per_second;
            track->values[track->key_count++] = (rfx_quad){(float)key->mWeights[k]};
        }
    }
    return true;
}

static bool convert_clip(const rfx_import *import, struct aiAnimation *source, rfx_clip *clip,
                         rfx_error *error)
{
    clip_builder build = {
        .arena = &import->model->arena,
        .ticks_per_second =
            source->mTicksPerSecond > 0 ? source->mTicksPerSecond : USUAL_TICKS_PER_SECOND,
        .error = error,
    };
    bool built = true;
    for (unsigned i = 0; built && i < source->mNumChannels; i++) {
        const uint32_t node = rfx_node_named(import, source->mChannels[i]->mNodeName.data);
        built = node == RFX_NONE || add_node_keys(&build, node, source->mChannels[i]);
    }
    for (unsigned i = 0; built && i < source->mNumMorphMeshChannels; i++) {
        /* In FBX the node's name is followed by a star and a number. */
        char *name = source->mMorphMeshChannels[i]->mName.data;
        name[strcspn(name, "*")] = '\0';
        const uint32_t node = rfx_node_named(import, name);
        built = node == RFX_NONE || add_morph_keys(&build, node, source->mMorphMeshChannels[i]);
    }
    *clip = (rfx_clip){source->mName.data, source->mDuration / build.ticks_per_second,
                       (uint32_t)build.tracks.count, build.tracks.items};
    return built;
}

bool rfx_convert_clips(rfx_import *import, rfx_error *error)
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
