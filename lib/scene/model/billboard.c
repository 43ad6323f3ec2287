/* Wraps a picture in a model, so that the mirage can act on it. */
#include "scene/model/model.h"

bool rfx_model_make_billboard(rfx_model *model, const rfx_picture *picture, rfx_bounds rectangle,
                              rfx_texture_style style, rfx_error *error)
{
    *model =
        (rfx_model){.node_count = 1, .instance_count = 1, .material_count = 1, .mesh_count = 1};
    rfx_arena *arena = &model->arena;
    if (!RFX_NEW(arena, model->nodes, 1, error) || !RFX_NEW(arena, model->instances, 1, error) ||
        !RFX_NEW(arena, model->materials, 1, error) || !RFX_NEW(arena, model->meshes, 1, error))
        return false;
    model->nodes[0] = (rfx_model_node){.parent = RFX_NO_INDEX, .rest = RFX_MAT4_IDENTITY};
    model->materials[0] = (rfx_material){
        .color = {1, 1, 1, 1},
        .alpha = picture->opaque ? RFX_ALPHA_OPAQUE : RFX_ALPHA_BLEND,
        .sides = RFX_BOTH_SIDES,
        .unlit = true,
        .maps[RFX_MAP_COLOR] = {.style = style,
                                .mapping = RFX_UV_IDENTITY,
                                .texture = rfx_texture_create(arena, picture, style,
                                                              picture->opaque, error)},
    };

    rfx_mesh *mesh = model->meshes;
    *mesh = (rfx_mesh){.vertex_count = 4, .triangle_count = 2};
    if (!model->materials[0].maps[RFX_MAP_COLOR].texture ||
        !RFX_NEW(arena, mesh->positions, 4, error) || !RFX_NEW(arena, mesh->normals, 4, error) ||
        !RFX_NEW(arena, mesh->triangles, 2, error))
        return false;
    for (int corner = 0; corner < 4; corner++) {
        const int u = corner % 2, v = corner / 2;
        mesh->positions[corner] =
            rfx_vec4_make((rfx_vec3){u ? rectangle.high.x : rectangle.low.x,
                                     v ? rectangle.low.y : rectangle.high.y, 0},
                          u);
        mesh->normals[corner] = (rfx_vec4){0, 0, 1, (float)v};
    }
    mesh->triangles[0] = (rfx_triangle){{0, 2, 1}};
    mesh->triangles[1] = (rfx_triangle){{1, 2, 3}};
    return true;
}
