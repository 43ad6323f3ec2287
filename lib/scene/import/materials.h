/* What the readers of each format's materials share. */
#ifndef RFX_SCENE_IMPORT_MATERIALS_H
#define RFX_SCENE_IMPORT_MATERIALS_H

#include "scene/import/convert.h"
#include "scene/maths/scalar.h"

/* One material being read. It starts white, opaque and matte. */
typedef struct rfx_material_reader {
    rfx_import *import;
    const struct aiMaterial *source;
    const char *name;
    rfx_material *material;
    rfx_loose_maps *loose;
    rfx_uv_sets *uv_sets;
    rfx_error *error;
} rfx_material_reader;

bool rfx_material_read_gltf(const rfx_material_reader *reader);
bool rfx_material_read_mtl(const rfx_material_reader *reader);
/* For FBX, PLY and STL. */
bool rfx_material_read_assimp(const rfx_material_reader *reader);

/* Sets the map's image, if an earlier map had the same key. */
bool rfx_map_reuse_image(const rfx_material_reader *reader, rfx_texture_map *map, const char *key);

/* Sets the map's image, and adds that to the model if the key is new. The image is copied. */
bool rfx_map_set_image(const rfx_material_reader *reader, rfx_texture_map *map, const char *key,
                       const char *name, rfx_bytes embedded);

/* Puts the map on one of the file's uv sets, or clears it if the material has two others. */
void rfx_map_set_uv_set(const rfx_material_reader *reader, rfx_texture_map *map, unsigned channel);

/* The mapping for uv * scale + offset, in formats where v = 0 is the picture's bottom. */
UvMapping rfx_uv_mapping_from_bottom(const float scale[2], const float offset[2]);

/* What MTL and FBX say in place of glTF's factors. A negative number is not stated. */
typedef struct rfx_phong {
    rfx_vec4 emission;
    double emission_scale;
    float opacity, metal, roughness;
    float specular, exponent;
    float blender_top_exponent; /* what Blender writes for no roughness; 0 if not from Blender */
} rfx_phong;

/* Sets the material's alpha, sides and finish. Call it once the colour and maps are set. */
void rfx_material_apply_phong(const rfx_material_reader *reader, const rfx_phong *phong);

static inline float rfx_unit_clamp(double value)
{
    return (float)rfx_saturate(value);
}

static inline float rfx_rgb_max(rfx_vec4 color)
{
    return fmaxf(fmaxf(color[0], color[1]), color[2]);
}

static inline float rfx_normal_scale_from(double value)
{
    return (float)fmin(fmax(value, -100), 100);
}

/* Keeps each channel between 0 and a limit far above white. */
Float3 rfx_emission_from(rfx_vec4 color, double scale);

#endif
