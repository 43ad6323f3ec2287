#include "scene/import/convert.h"

#include <sleef.h>
#include <stdio.h>

static double degrees(double radians)
{
    return radians * 180 / M_PI;
}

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
        .fov = degrees(
            json_number_value(json_object_get(json_object_get(camera, "perspective"), "yfov"))),
        .ortho_height = 2 * fabs(json_number_value(
                                json_object_get(json_object_get(camera, "orthographic"), "ymag"))),
    };
}

static rfx_model_camera assimp_camera(const rfx_import *import, size_t index)
{
    struct aiCamera *camera = import->scene->mCameras[index];
    const double half_across = camera->mHorizontalFOV / (rfx_assimp_is_before_6() ? 2.0 : 1.0);
    const double aspect = camera->mAspect > 0 ? camera->mAspect : 1;
    return (rfx_model_camera){
        .name = camera->mName.data,
        .node = rfx_import_find_node(import, camera->mName.data),
        .forward = rfx_vec4_xyz(rfx_vec4_from_assimp(camera->mLookAt)),
        .up = rfx_vec4_xyz(rfx_vec4_from_assimp(camera->mUp)),
        .fov = degrees(2 *
                       Sleef_cinz_atand1_u10purec(Sleef_cinz_tand1_u10purec(half_across) / aspect)),
    };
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
        const rfx_model_camera camera = gltf ? gltf_camera(import, i) : assimp_camera(import, i);
        if (camera.node != RFX_NO_INDEX)
            model->cameras[model->camera_count++] = camera;
    }
    return true;
}
