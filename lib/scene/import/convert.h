/* Converts assimp's scene to an rfx_model. Call the steps in the order that they are declared. */
#ifndef RFX_SCENE_IMPORT_CONVERT_H
#define RFX_SCENE_IMPORT_CONVERT_H

#include "scene/import/gltf.h"
#include "scene/import/import.h"

#include <assimp/scene.h>
#include <assimp/version.h>

/* A material's texture transform: u = rows[0] . (s, t, 1) for assimp's s and t, and v likewise. */
typedef struct rfx_uv_mapping {
    unsigned channel;
    float rows[2][3];
} rfx_uv_mapping;

typedef struct rfx_import {
    rfx_model_format format;
    rfx_gltf gltf;       /* if that is the format */
    const char *warning; /* or NULL */
    const struct aiScene *scene;
    rfx_model *model;
    json_t *node_indices;     /* by name */
    rfx_uv_mapping *mappings; /* by material */
} rfx_import;

bool rfx_import_convert_nodes(rfx_import *import, rfx_error *error);
bool rfx_import_convert_materials(rfx_import *import, rfx_error *error);
bool rfx_import_convert_meshes(rfx_import *import, rfx_error *error);
bool rfx_import_convert_cameras(rfx_import *import, rfx_error *error);
bool rfx_import_convert_clips(rfx_import *import, rfx_error *error);

/* RFX_NO_INDEX if no node has that name. */
uint32_t rfx_import_find_node(const rfx_import *import, const char *name);

rfx_mat4 rfx_mat4_from_assimp(const struct aiMatrix4x4 *m);

static inline rfx_vec4 rfx_vec4_from_assimp(struct aiVector3D v)
{
    return (rfx_vec4){v.x, v.y, v.z, 0};
}

static inline rfx_vec4 rfx_quat_from_assimp(struct aiQuaternion q)
{
    return (rfx_vec4){q.x, q.y, q.z, q.w};
}

/* From version 6, assimp applies an FBX's up axis itself, and gives cameras' half angles. */
bool rfx_assimp_is_before_6(void);

#endif
