/* The node tree, and its axes and unit. */
#include "scene/import/convert.h"
#include "scene/import/fbx_fixup.h"

#include <assimp/cimport.h>
#include <assimp/commonMetaData.h>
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

static const struct aiMetadataEntry *find_metadata(const rfx_import *import, const char *key)
{
    const struct aiMetadata *metadata = import->scene->mMetaData;
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++)
        if (strcmp(metadata->mKeys[i].data, key) == 0)
            return &metadata->mValues[i];
    return NULL;
}

static double metadata_or(const rfx_import *import, const char *key, double fallback)
{
    const struct aiMetadataEntry *entry = find_metadata(import, key);
    switch (entry ? entry->mType : AI_META_MAX) {
    case AI_INT32:
        return *(const int32_t *)entry->mData;
    case AI_FLOAT:
        return *(const float *)entry->mData;
    case AI_DOUBLE:
        return *(const double *)entry->mData;
    default:
        return fallback;
    }
}

bool rfx_import_is_from_blender(const rfx_import *import)
{
    const struct aiMetadataEntry *entry = find_metadata(import, AI_METADATA_SOURCE_GENERATOR);
    return import->format == RFX_FBX && entry && entry->mType == AI_AISTRING &&
           strstr(((const struct aiString *)entry->mData)->data, "Blender");
}

static rfx_vec3 fbx_axis(const rfx_import *import, const char *key, const char *sign_key)
{
    const double axis = metadata_or(import, key, -1),
                 sign = metadata_or(import, sign_key, 1) < 0 ? -1 : 1;
    return (rfx_vec3){axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

/* Replaces the root's transform, since assimp puts the file's axes there from version 5.4 and not
 * before. A file with Z up is left so, and `z_up` turns it, so that an option can override that. */
static void set_fbx_root(const rfx_import *import, rfx_model *model)
{
    rfx_vec3 right = fbx_axis(import, "CoordAxis", "CoordAxisSign"),
             up = fbx_axis(import, "UpAxis", "UpAxisSign"),
             front = fbx_axis(import, "FrontAxis", "FrontAxisSign");
    model->z_up = up.z != 0;
    if (rfx_vec3_dot(rfx_vec3_cross(right, up), front) == 0) {
        right = (rfx_vec3){1, 0, 0};
        up = model->z_up ? (rfx_vec3){0, 0, 1} : (rfx_vec3){0, 1, 0};
        front = rfx_vec3_cross(right, up);
    }
    const rfx_vec3 y = model->z_up ? rfx_vec3_scale(front, -1) : up, z = model->z_up ? up : front;
    const rfx_mat4 axes = rfx_mat4_from_rows(right, y, z);
    const double centimetres = metadata_or(import, "UnitScaleFactor", 1),
                 metres = (centimetres > 0 && isfinite(centimetres) ? centimetres : 1) / 100;
    const rfx_mat4 scale = {.x = {metres, 0, 0}, .y = {0, metres, 0}, .z = {0, 0, metres}};
    model->nodes[0].rest = rfx_mat4_mul(&scale, &axes);
}

/* A glTF's nodes are named by their index, except the root that assimp puts over several. */
static const json_t *gltf_node_of(const rfx_import *import, const struct aiNode *source)
{
    char *end;
    const size_t index = strtoul(source->mName.data, &end, 10);
    return end > source->mName.data
               ? json_array_get(json_object_get(import->gltf.root, "nodes"), index)
               : NULL;
}

static rfx_model_node node_from(const rfx_import *import, const struct aiNode *source,
                                uint32_t parent)
{
    rfx_model_node node = {.parent = parent,
                           .rest = rfx_mat4_from_assimp(&source->mTransformation)};
    const json_t *own = gltf_node_of(import, source);
    const char *name = import->format == RFX_GLTF
                           ? json_string_value(json_object_get(own, RFX_GLTF_NODE_NAME))
                       : parent == RFX_NO_INDEX ? NULL
                                                : source->mName.data;
    node.name = (char *)(name ? name : "");
    /* A mirroring matrix decomposes in several ways, and only the file's own matches its tracks. */
    if (own && !json_object_get(own, "matrix")) {
        node.translation = rfx_json_vec4(own, "translation", (rfx_vec4){0, 0, 0, 0});
        node.rotation = rfx_json_vec4(own, "rotation", (rfx_vec4){0, 0, 0, 1});
        node.scale = rfx_json_vec4(own, "scale", (rfx_vec4){1, 1, 1, 0});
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
    bool *is_placed;
    bool ok = RFX_NEW(&import->model->arena, is_placed, import->scene->mNumMeshes, error) &&
              RFX_APPEND(pending, (pending_node){import->scene->mRootNode, RFX_NO_INDEX});
    while (ok && pending.count > 0) {
        const pending_node next = pending.items[--pending.count];
        const uint32_t number = (uint32_t)nodes.count;
        ok = RFX_APPEND(nodes, node_from(import, next.source, next.parent));
        if (rfx_import_find_node(import, next.source->mName.data) == RFX_NO_INDEX)
            json_object_set_new_nocheck(import->node_indices, next.source->mName.data,
                                        json_integer(number));
        for (unsigned i = 0; ok && i < next.source->mNumMeshes; i++) {
            const unsigned mesh = next.source->mMeshes[i];
            if (import->format == RFX_FBX && !is_placed[mesh])
                rfx_fbx_fixup_bones(next.source, import->scene->mMeshes[mesh]);
            is_placed[mesh] = true;
            ok = RFX_APPEND(instances, (rfx_mesh_instance){number, mesh});
        }
        for (unsigned i = next.source->mNumChildren; ok && i-- > 0;)
            ok = RFX_APPEND(pending, (pending_node){next.source->mChildren[i], number});
    }
    rfx_model *model = import->model;
    model->nodes = nodes.items;
    model->node_count = (uint32_t)nodes.count;
    model->instances = instances.items;
    model->instance_count = (uint32_t)instances.count;
    /* STL has no up axis, but the programs that use it have Z up. */
    model->z_up = import->format == RFX_STL;
    if (nodes.items && import->format == RFX_FBX)
        set_fbx_root(import, model);
    return ok || rfx_out_of_memory(error);
}
