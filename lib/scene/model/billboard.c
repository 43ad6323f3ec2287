#include "scene/model/billboard.h"

bool rfx_make_billboard(rfx_model *model, const rfx_picture *picture, rfx_bounds place,
                        rfx_texture_style style, rfx_error *error)
{
    rfx_arena *arena = &model->arena;
    if (!RFX_NEW(arena, model->nodes, 1, error) || !RFX_NEW(arena, model->instances, 1, error) ||
        !RFX_NEW(arena, model->materials, 1, error) || !RFX_NEW(arena, model->meshes, 1, error))
        return false;
    model->node_count = model->instance_count = model->material_count = model->mesh_count = 1;
    model->nodes[0] = (rfx_node){.parent = RFX_NONE, .rest = RFX_IDENTITY};
    model->materials[0] = (rfx_material){
        .color = {1, 1, 1, 1},
        .alpha = picture->opaque ? RFX_OPAQUE : RFX_BLENDED,
        .sides = RFX_BOTH_SIDES,
        .unlit = true,
        .style = style,
        .texture = rfx_make_texture(arena, picture, style, picture->opaque, error),
    };

    rfx_mesh *mesh = model->meshes;
    *mesh = (rfx_mesh){.vertex_count = 4, .triangle_count = 2};
    if (!model->materials[0].texture || !RFX_NEW(arena, mesh->positions, 4, error) ||
        !RFX_NEW(arena, mesh->normals, 4, error) || !RFX_NEW(arena, mesh->triangles, 2, error))
        return false;
    for (int corner = 0; corner < 4; corner++) {
        const int u = corner % 2, v = corner / 2;
        mesh->positions[corner] = rfx_quad_of(
            (rfx_vec){u ? place.high.x : place.low.x, v ? place.low.y : place.high.y, 0}, u);
        mesh->normals[corner] = (rfx_quad){0, 0, 1, (float)v};
    }
    mesh->triangles[0] = (rfx_triangle){{0, 2, 1}};
    mesh->triangles[1] = (rfx_triangle){{1, 2, 3}};
    return true;
}
