/* The node tree and the up axis. */
#include "scene/import/convert.h"

#include <assimp/cimport.h>
#include <stdio.h>
#include <stdlib.h>

rfx_mat4 rfx_mat4_from_assimp(const struct aiMatrix4x4 *m)
{
    return (rfx_mat4){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

uint32_t rfx_import_find_node(const rfx_import *import, const char *name)
{
    const json_t *number = json_object_get(import->node_indices, name);
    return number ? (uint32_t)json_integer_value(number) : RFX_NO_INDEX;
}

bool rfx_assimp_is_before_6(void)
{
    return aiGetVersionMajor() < 6;
}

static bool is_z_up(const rfx_import *import)
{
    const struct aiMetadata *metadata = import->scene->mMetaData;
    for (unsigned i = 0; import->format == RFX_FBX && rfx_assimp_is_before_6() && metadata &&
                         i < metadata->mNumProperties;
         i++)
        if (strcmp(metadata->mKeys[i].data, "UpAxis") == 0 &&
            metadata->mValues[i].mType == AI_INT32)
            return *(const int32_t *)metadata->mValues[i].mData == 2;
    /* STL has no up axis, but the programs that use it have Z up. */
    return import->format == RFX_STL;
}

static rfx_vec4 vec4_or(const json_t *numbers, rfx_vec4 otherwise)
{
    for (size_t i = 0; i < RFX_MIN(json_array_size(numbers), 4); i++)
        otherwise[i] = (float)json_number_value(json_array_get(numbers, i));
    return otherwise;
}

static rfx_model_node node_from(const rfx_import *import, const struct aiNode *source,
                                uint32_t parent)
{
    rfx_model_node node = {.parent = parent,
                           .rest = rfx_mat4_from_assimp(&source->mTransformation)};
    /* A mirroring matrix decomposes in several ways, and only the file's own matches its tracks. */
    const json_t *own = json_array_get(json_object_get(import->gltf.root, "nodes"),
                                       strtoul(source->mName.data, NULL, 10));
    if (own && !json_object_get(own, "matrix")) {
        node.translation = vec4_or(json_object_get(own, "translation"), (rfx_vec4){0, 0, 0, 0});
        node.rotation = vec4_or(json_object_get(own, "rotation"), (rfx_vec4){0, 0, 0, 1});
        node.scale = vec4_or(json_object_get(own, "scale"), (rfx_vec4){1, 1, 1, 0});
        return node;
    }
    struct aiVector3D scale, translation;
    struct aiQuaternion rotation;
    aiDecomposeMatrix(&source->mTransformation, &scale, &rotation, &translation);
    node.translation = rfx_vec4_from_assimp(translation);
    node.rotation = rfx_quat_from_assimp(rotation);
    node.scale = rfx_vec4_from_assimp(scale);
    return node;
}

typedef struct pending_node {
    const struct aiNode *source;
    uint32_t parent;
} pending_node;

bool rfx_import_convert_nodes(rfx_import *import, rfx_error *error)
{
    RFX_LIST(pending_node) pending = {0};
    RFX_LIST(rfx_model_node) nodes = {0};
    RFX_LIST(rfx_mesh_instance) instances = {0};
    import->node_indices = json_object();
    bool ok = RFX_APPEND(pending, (pending_node){import->scene->mRootNode, RFX_NO_INDEX});
    while (ok && pending.count > 0) {
        const pending_node next = pending.items[--pending.count];
        const uint32_t number = (uint32_t)nodes.count;
        ok = RFX_APPEND(nodes, node_from(import, next.source, next.parent));
        if (rfx_import_find_node(import, next.source->mName.data) == RFX_NO_INDEX)
            json_object_set_new_nocheck(import->node_indices, next.source->mName.data,
                                        json_integer(number));
        for (unsigned i = 0; ok && i < next.source->mNumMeshes; i++)
            ok = RFX_APPEND(instances, (rfx_mesh_instance){number, next.source->mMeshes[i]});
        for (unsigned i = next.source->mNumChildren; ok && i-- > 0;)
            ok = RFX_APPEND(pending, (pending_node){next.source->mChildren[i], number});
    }
    rfx_model *model = import->model;
    model->nodes = nodes.items;
    model->node_count = (uint32_t)nodes.count;
    model->instances = instances.items;
    model->instance_count = (uint32_t)instances.count;
    model->z_up = is_z_up(import);
    return ok || rfx_out_of_memory(error);
}
