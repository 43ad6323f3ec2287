/* Reads an FBX, PLY or STL material from assimp's properties. */
#include "scene/import/fbx_objects.h"
#include "scene/import/materials.h"

#include <assimp/material.h>
#include <stdlib.h>

enum { BLENDER_TOP_EXPONENT = 100 };

#define TYPES(...) ((const enum aiTextureType[]){__VA_ARGS__, aiTextureType_NONE})

/* assimp names an FBX property that it does not know by this prefix. */
#define RAW(name) "$raw." name, 0, 0

static float number_or(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float fallback)
{
    float value = fallback;
    unsigned count = 1;
    return aiGetMaterialFloatArray(material, key, type, index, &value, &count) ==
                       aiReturn_SUCCESS &&
                   isfinite(value)
               ? value
               : fallback;
}

static rfx_vec4 color_or(const struct aiMaterial *material, const char *key, unsigned type,
                         unsigned index, rfx_vec4 fallback)
{
    struct aiColor4D color;
    return aiGetMaterialColor(material, key, type, index, &color) == aiReturn_SUCCESS
               ? (rfx_vec4){color.r, color.g, color.b, 1}
               : fallback;
}

static rfx_edge edge_of(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Wrap     ? RFX_EDGE_WRAP
           : mode == aiTextureMapMode_Mirror ? RFX_EDGE_MIRROR
                                             : RFX_EDGE_CLAMP;
}

static bool set_image(const rfx_material_reader *reader, const char *name, rfx_texture_map *map)
{
    const struct aiScene *scene = reader->import->scene;
    for (unsigned i = 0; i < scene->mNumTextures; i++) {
        const struct aiTexture *texture = scene->mTextures[i];
        const char *stored_name = texture->mFilename.data;
        /* A height of 0 means an encoded image file, and the width is then its size in bytes. */
        if (texture->mHeight == 0 &&
            (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i : strcmp(name, stored_name) == 0))
            return rfx_map_set_image(reader, map, name, stored_name[0] ? stored_name : name,
                                     (rfx_bytes){(uint8_t *)texture->pcData, texture->mWidth});
    }
    return rfx_map_set_image(reader, map, name, name, (rfx_bytes){0});
}

/* The first of `types` that the material has a texture for, or aiTextureType_NONE. */
static enum aiTextureType find_type(const struct aiMaterial *source,
                                    const enum aiTextureType *types)
{
    while (*types != aiTextureType_NONE && aiGetMaterialTextureCount(source, *types) == 0)
        types++;
    return *types;
}

static bool read_map(const rfx_material_reader *reader, const enum aiTextureType *types,
                     rfx_texture_map *map)
{
    const enum aiTextureType type = find_type(reader->source, types);
    struct aiString name;
    unsigned channel = 0;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (type == aiTextureType_NONE ||
        aiGetMaterialTexture(reader->source, type, 0, &name, NULL, &channel, NULL, NULL, modes,
                             NULL) != aiReturn_SUCCESS ||
        name.length == 0)
        return true;
    reader->import->omissions->has[RFX_OMITS_TEXTURE_LAYERS] |=
        aiGetMaterialTextureCount(reader->source, type) > 1;

    /* An aiUVTransform starts with its offset and its scale. */
    float transform[4] = {0, 0, 1, 1};
    unsigned count = RFX_COUNT(transform);
    aiGetMaterialFloatArray(reader->source, AI_MATKEY_UVTRANSFORM(type, 0), transform, &count);
    map->mapping = rfx_uv_mapping_from_bottom(transform + 2, transform);
    map->style.edges = (rfx_edges){edge_of(modes[0]), edge_of(modes[1])};
    if (!set_image(reader, name.data, map))
        return false;
    rfx_map_set_uv_set(reader, map, channel);
    return true;
}

/* Blender writes its roughness map as ShininessExponent, and its metal map as ReflectionFactor. */
static bool read_maps(const rfx_material_reader *reader, bool blender)
{
    const struct aiMaterial *source = reader->source;
    rfx_texture_map *maps = reader->material->maps, *loose = reader->loose->maps;
    struct aiString unused;
    const bool metal_is_reflection =
        !blender && aiGetMaterialString(source, "$raw.ReflectionFactor|file", aiTextureType_UNKNOWN,
                                        0, &unused) == aiReturn_SUCCESS;
    bool *omits = reader->import->omissions->has;
    omits[RFX_OMITS_SPECULAR_MAPS] |=
        find_type(source, TYPES(aiTextureType_SPECULAR,
                                blender ? aiTextureType_NONE : aiTextureType_SHININESS)) !=
        aiTextureType_NONE;
    omits[RFX_OMITS_REFLECTION_MAPS] |=
        metal_is_reflection || aiGetMaterialTextureCount(source, aiTextureType_REFLECTION);
    omits[RFX_OMITS_HEIGHT_MAPS] |=
        aiGetMaterialTextureCount(source, aiTextureType_DISPLACEMENT) > 0;

    reader->loose->normal_may_be_height = !aiGetMaterialTextureCount(source, aiTextureType_NORMALS);
    return read_map(reader, TYPES(aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR),
                    &maps[RFX_MAP_COLOR]) &&
           read_map(reader, TYPES(aiTextureType_OPACITY), &loose[RFX_LOOSE_OPACITY]) &&
           read_map(reader, TYPES(aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR),
                    &maps[RFX_MAP_EMISSION]) &&
           read_map(reader,
                    TYPES(aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA, aiTextureType_HEIGHT),
                    &maps[RFX_MAP_NORMAL]) &&
           read_map(reader,
                    TYPES(aiTextureType_DIFFUSE_ROUGHNESS,
                          blender ? aiTextureType_SHININESS : aiTextureType_NONE),
                    &loose[RFX_LOOSE_ROUGHNESS]) &&
           (metal_is_reflection ||
            read_map(reader, TYPES(aiTextureType_METALNESS), &loose[RFX_LOOSE_METAL])) &&
           read_map(reader, TYPES(aiTextureType_AMBIENT_OCCLUSION), &maps[RFX_MAP_OCCLUSION]);
}

/* The factors of 3ds Max's PBR and physical materials, and of Maya's Stingray and standard ones. */
static void read_pbr_factors(const struct aiMaterial *source, rfx_phong *phong)
{
    const float max_main = number_or(source, RAW("3dsMax|main|roughness"), -1),
                max_physical = number_or(source, RAW("3dsMax|Parameters|roughness"), -1),
                stingray_metal = number_or(source, AI_MATKEY_METALLIC_FACTOR, -1);
    if (max_main >= 0) {
        const bool is_glossiness = number_or(source, RAW("3dsMax|main|useGlossiness"), 0) == 1;
        phong->roughness = is_glossiness ? 1 - max_main : max_main;
        phong->metal = number_or(source, RAW("3dsMax|main|metalness"), 0);
    } else if (max_physical >= 0) {
        const bool is_glossiness =
            number_or(source, RAW("3dsMax|Parameters|roughness_inv"), 0) != 0;
        phong->roughness = is_glossiness ? 1 - max_physical : max_physical;
        phong->metal = number_or(source, RAW("3dsMax|Parameters|metalness"), 0);
    } else if (stingray_metal >= 0) {
        phong->roughness = number_or(source, AI_MATKEY_ROUGHNESS_FACTOR, 1);
        phong->metal = stingray_metal;
    } else {
        phong->roughness = number_or(source, RAW("Maya|specularRoughness"), -1);
        phong->metal = number_or(source, RAW("Maya|metalness"), 0);
    }
}

static rfx_phong fbx_phong(const rfx_material_reader *reader, bool blender)
{
    const struct aiMaterial *source = reader->source;
    const rfx_vec4 black = {0};
    rfx_phong phong = {
        .emission = color_or(source, AI_MATKEY_COLOR_EMISSIVE, black),
        .emission_scale = number_or(source, AI_MATKEY_EMISSIVE_INTENSITY, 1),
        .specular = rfx_rgb_max(color_or(source, AI_MATKEY_COLOR_SPECULAR, black)) *
                    number_or(source, AI_MATKEY_SHININESS_STRENGTH, 1),
        .exponent = number_or(source, AI_MATKEY_SHININESS, 0),
        .blender_top_exponent = blender ? BLENDER_TOP_EXPONENT : 0,
    };
    /* assimp gives only the emissive colour times its factor, and a map replaces the colour. */
    if (reader->material->maps[RFX_MAP_EMISSION].image) {
        const rfx_fbx_object own = rfx_fbx_find_material(&reader->import->fbx, reader->name);
        phong.emission = (rfx_vec4){1, 1, 1};
        phong.emission_scale *= rfx_fbx_number(own, "EmissiveFactor", 1);
    }
    read_pbr_factors(source, &phong);
    if (blender)
        phong.metal = number_or(source, AI_MATKEY_REFLECTIVITY, 0);
    return phong;
}

bool rfx_material_read_assimp(const rfx_material_reader *reader)
{
    const bool blender = rfx_import_is_from_blender(reader->import);
    if (!read_maps(reader, blender))
        return false;
    rfx_material *material = reader->material;
    if (!material->maps[RFX_MAP_COLOR].image)
        material->color =
            color_or(reader->source, AI_MATKEY_BASE_COLOR,
                     color_or(reader->source, AI_MATKEY_COLOR_DIFFUSE, material->color));
    /* What assimp gives a PLY or an STL beyond a colour is its own invention. */
    rfx_phong phong = reader->import->format == RFX_FBX ? fbx_phong(reader, blender)
                                                        : (rfx_phong){.roughness = 1};
    phong.opacity = number_or(reader->source, AI_MATKEY_OPACITY, 1);
    rfx_material_apply_phong(reader, &phong);
    material->finish.normal_scale = material->maps[RFX_MAP_NORMAL].image ? 1 : 0;
    material->finish.occlusion = material->maps[RFX_MAP_OCCLUSION].image ? 1 : 0;
    return true;
}
