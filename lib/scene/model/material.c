#include "scene/model/model.h"

void rfx_material_drop_map(rfx_material *material, rfx_map_kind kind)
{
    Finish *finish = &material->finish;
    material->maps[kind] = (rfx_texture_map){0};
    switch (kind) {
    case RFX_MAP_EMISSION:
        finish->emission = (Float3){0};
        break;
    case RFX_MAP_NORMAL:
        finish->normal_scale = 0;
        break;
    case RFX_MAP_OCCLUSION:
        finish->occlusion = 0;
        break;
    case RFX_MAP_METAL_ROUGHNESS:
        finish->metal = 0;
        break;
    case RFX_MAP_TRANSMISSION:
        finish->transmission = 0;
        break;
    default:
        break;
    }
}
