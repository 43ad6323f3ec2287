/* Parses an MTL library. assimp drops a map's options, and cannot say what a file left unstated. */
#ifndef RFX_SCENE_IMPORT_MTL_H
#define RFX_SCENE_IMPORT_MTL_H

#include "media/bytes.h"
#include "scene/maths/vector.h"

/* The text from one `newmtl` to the next. */
typedef struct rfx_mtl_material {
    rfx_bytes statements;
    bool from_blender;
} rfx_mtl_material;

typedef struct rfx_mtl_map {
    rfx_bytes name;
    float scale[2], offset[2], bump_scale;
    bool clamps;
} rfx_mtl_map;

/* `library` has been through rfx_wavefront_fixup. False if it has no material of that name. */
bool rfx_mtl_find(rfx_bytes library, const char *name, rfx_mtl_material *material);

/* Each reads the last statement with that keyword. One number stands for a grey. */
rfx_vec4 rfx_mtl_color(const rfx_mtl_material *material, const char *keyword, float fallback);
float rfx_mtl_number(const rfx_mtl_material *material, const char *keyword, float fallback);
bool rfx_mtl_map_find(const rfx_mtl_material *material, const char *keyword, rfx_mtl_map *map);

#endif
