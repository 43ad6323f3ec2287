#include "scene/import/convert.h"
#include "scene/import/fbx_lens.h"

#include <stdio.h>

/* Reads the JSON, because assimp's versions disagree about the field of view. */
static rfx_model_camera gltf_camera(const rfx_import *import, size_t node)
{
    const json_t *nodes = json_object_get(import->gltf.root, "nodes");
    const json_t *camera = rfx_gltf_item(&import->gltf, "cameras",
                                         json_object_get(json_array_get(nodes, node), "camera"));
    char number[24];
    snprintf(number, sizeof number, "%zu", node);
    return (rfx_model_camera){
        .name = (char *)rfx_json_text(camera, "name"),
        .node = camera ? rfx_import_find_node(import, number) : RFX_NO_INDEX,
        .forward = {0, 0, -1},
        .up = {0, 1, 0},
        .fov = rfx_json_number(json_object_get(camera, "perspective"), "yfov", 0) * 180 / M_PI,
        .ortho_height =
            2 * fabs(rfx_json_number(json_object_get(camera, "orthographic"), "ymag", 0)),
    };
}

static rfx_model_camera fbx_camera(const rfx_import *import, size_t index)
{
    char *name = import->scene->mCameras[index]->mName.data;
    rfx_model_camera camera = {.name = name,
                               .node = rfx_import_find_node(import, name),
                               .forward = {1, 0, 0},
                               .up = {0, 1, 0}};
    rfx_fbx_read_lens(&import->fbx, rfx_import_is_from_blender(import), &camera);
    return camera;
}

bool rfx_import_convert_cameras(rfx_import *import, rfx_error *error)
{
    rfx_model *model = import->model;
    const bool gltf = import->format == RFX_GLTF;
    const size_t candidates = gltf ? json_array_size(json_object_get(import->gltf.root, "nodes"))
                                   : import->scene->mNumCameras;
    if (!RFX_NEW(&model->arena, model->cameras, candidates, error))
        return false;
    for (size_t i = 0; i < candidates; i++) {
        const rfx_model_camera camera = gltf ? gltf_camera(import, i) : fbx_camera(import, i);
        if (camera.node != RFX_NO_INDEX)
            model->cameras[model->camera_count++] = camera;
    }
    return true;
}
