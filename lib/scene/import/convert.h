/* Converts assimp's scene to an rfx_model. Call the steps in the order that they are declared. */
#ifndef RFX_SCENE_IMPORT_CONVERT_H
#define RFX_SCENE_IMPORT_CONVERT_H

#include "scene/import/fbx_tree.h"
#include "scene/import/gltf.h"
#include "scene/import/import.h"
#include "scene/import/omissions.h"
#include "scene/import/ply.h"

#include <assimp/scene.h>

/* Which of a file's uv sets a material's meshes keep, as their first and second. */
typedef struct rfx_uv_sets {
    unsigned count, channels[2];
} rfx_uv_sets;

typedef struct rfx_import {
    rfx_model_format format;
    rfx_bytes file;
    rfx_memory_fs fs;
    rfx_gltf gltf;           /* if that is the format */
    rfx_fbx_record fbx;      /* likewise */
    rfx_ply_faces ply_faces; /* likewise */
    const struct aiScene *scene;
    rfx_model *model;
    rfx_omissions *omissions;
    json_t *node_indices;  /* by name */
    json_t *image_indices; /* by key */
    RFX_LIST(rfx_model_image) images;
    rfx_uv_sets *uv_sets; /* by material */
} rfx_import;

bool rfx_import_convert_nodes(rfx_import *import, rfx_error *error);
bool rfx_import_convert_materials(rfx_import *import, rfx_error *error);
bool rfx_import_convert_cameras(rfx_import *import, rfx_error *error);
/* These two no longer need `file` or `fs`. */
bool rfx_import_convert_meshes(rfx_import *import, rfx_error *error);
bool rfx_import_convert_clips(rfx_import *import, rfx_error *error);

/* RFX_NO_INDEX if no node has that name. */
uint32_t rfx_import_find_node(const rfx_import *import, const char *name);

/* Whether Blender wrote this FBX. It gives several properties meanings of its own. */
bool rfx_import_is_from_blender(const rfx_import *import);

rfx_mat4 rfx_mat4_from_assimp(const struct aiMatrix4x4 *m);

static inline rfx_vec4 rfx_vec4_from_assimp(struct aiVector3D v)
{
    return (rfx_vec4){v.x, v.y, v.z, 0};
}

static inline rfx_vec4 rfx_quat_from_assimp(struct aiQuaternion q)
{
    return (rfx_vec4){q.x, q.y, q.z, q.w};
}

#endif
