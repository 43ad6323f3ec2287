#include "base/maths.h"
#include "scene/import/convert.h"

#include <assimp/material.h>
#include <stdlib.h>

/* What assimp gives an OBJ material that states no colour. */
#define ASSIMP_GREY 0.6f

enum { GL_NEAREST = 9728 };

static float number_or(const struct aiMaterial *material, const char *key, unsigned type,
                       unsigned index, float fallback)
{
    float value = fallback;
    return aiGetMaterialFloatArray(material, key, type, index, &value, NULL) == aiReturn_SUCCESS &&
                   isfinite(value)
               ? value
               : fallback;
}

static int integer_of(const struct aiMaterial *material, const char *key, unsigned type,
                      unsigned index)
{
    int value = 0;
    aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

static rfx_edge edge_of(enum aiTextureMapMode mode)
{
    return mode == aiTextureMapMode_Wrap     ? RFX_EDGE_WRAP
           : mode == aiTextureMapMode_Mirror ? RFX_EDGE_MIRROR
                                             : RFX_EDGE_CLAMP;
}

/* assimp has v = 0 at the bottom of the picture; we have it at the top. */
static void map_uvs(const struct aiMaterial *material, bool gltf, rfx_uv_mapping *mapping)
{
    struct aiUVTransform given = {.mScaling = {1, 1}};
    float values[5];
    unsigned count = RFX_COUNT(values);
    if (aiGetMaterialFloatArray(material, AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), values,
                                &count) == aiReturn_SUCCESS)
        given = (struct aiUVTransform){{values[0], values[1]}, {values[2], values[3]}, values[4]};

    /* Undo assimp's conversion of KHR_texture_transform, and apply glTF's own formula. */
    const double turns = gltf ? -given.mRotation / (2 * M_PI) : 0;
    const float c = (float)rfx_cos(turns), s = (float)rfx_sin(turns);
    const float sx = given.mScaling.x, sy = given.mScaling.y;
    const float x = given.mTranslation.x - sx * (1 - c + s) / 2;
    const float y = sy * (s + c - 1) / 2 + (1 - given.mTranslation.y) - sy;
    const float rows[2][3] = {{c * sx, -s * sy, x + s * sy}, {-s * sx, -c * sy, y + c * sy}};
    memcpy(mapping->rows, rows, sizeof rows);
}

static const struct aiTexture *embedded_texture(const struct aiScene *scene, const char *name)
{
    for (unsigned i = 0; i < scene->mNumTextures; i++)
        if (name[0] == '*' ? strtoul(name + 1, NULL, 10) == i
                           : strcmp(name, scene->mTextures[i]->mFilename.data) == 0)
            return scene->mTextures[i];
    return NULL;
}

static bool find_image(rfx_import *import, const char *name, uint32_t *index, rfx_error *error)
{
    rfx_model *model = import->model;
    const struct aiTexture *texture = embedded_texture(import->scene, name);
    /* A height of 0 means an encoded image file, and the width is then its size in bytes. */
    const rfx_bytes embedded = texture && texture->mHeight == 0
                                   ? (rfx_bytes){(uint8_t *)texture->pcData, texture->mWidth}
                                   : (rfx_bytes){0};
    for (*index = 0; *index < model->image_count; ++*index)
        if (embedded.data ? model->images[*index].embedded.data == embedded.data
                          : strcmp(model->images[*index].name, name) == 0)
            return true;
    const char *label = texture && texture->mFilename.length ? texture->mFilename.data : name;
    model->images[model->image_count++] =
        (rfx_model_image){rfx_arena_strdup(&model->arena, label, error), embedded};
    return model->images[*index].name != NULL;
}

static bool convert_texture(rfx_import *import, unsigned number, rfx_error *error)
{
    const struct aiMaterial *source = import->scene->mMaterials[number];
    rfx_material *material = &import->model->materials[number];
    rfx_uv_mapping *mapping = &import->mappings[number];
    struct aiString name;
    enum aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
    if (aiGetMaterialTexture(source, aiTextureType_DIFFUSE, 0, &name, NULL, &mapping->channel, NULL,
                             NULL, modes, NULL) != aiReturn_SUCCESS)
        return true;
    material->maps[RFX_MAP_COLOR].style = (rfx_texture_style){
        .edges = {edge_of(modes[0]), edge_of(modes[1])},
        .blocky =
            integer_of(source, "$tex.mappingfiltermag", aiTextureType_DIFFUSE, 0) == GL_NEAREST,
    };
    map_uvs(source, import->format == RFX_GLTF, mapping);
    material->maps[RFX_MAP_COLOR].mapping = RFX_UV_IDENTITY;
    uint32_t index;
    if (!find_image(import, name.data, &index, error))
        return false;
    material->maps[RFX_MAP_COLOR].image = index + 1;
    return true;
}

static void apply_gltf_rules(const struct aiMaterial *source, rfx_material *material)
{
    struct aiString mode = {0};
    aiGetMaterialString(source, "$mat.gltf.alphaMode", 0, 0, &mode);
    material->alpha = strcmp(mode.data, "MASK") == 0    ? RFX_ALPHA_MASK
                      : strcmp(mode.data, "BLEND") == 0 ? RFX_ALPHA_BLEND
                                                        : RFX_ALPHA_OPAQUE;
    material->cutoff = number_or(source, "$mat.gltf.alphaCutoff", 0, 0, material->cutoff);
    material->sides =
        integer_of(source, AI_MATKEY_TWOSIDED) & 0xff ? RFX_BOTH_SIDES : RFX_FRONT_ONLY;
    material->unlit = integer_of(source, AI_MATKEY_SHADING_MODEL) == aiShadingMode_NoShading;
}

/* For formats other than glTF. Exporters write an opacity of 0 for "not set", so that is opaque. A
 * texture replaces the colour, except in an OBJ that gives a colour other than black. */
static void apply_legacy_rules(const struct aiMaterial *source, rfx_model_format format,
                               rfx_material *material)
{
    const rfx_vec4 color = material->color;
    const bool unstated =
        color[0] == color[1] && color[1] == color[2] && (color[0] == 0 || color[0] == ASSIMP_GREY);
    if (material->maps[RFX_MAP_COLOR].image && (format != RFX_OBJ || unstated))
        material->color = (rfx_vec4){1, 1, 1, 1};
    const float opacity = number_or(source, AI_MATKEY_OPACITY, 1);
    const bool translucent = opacity > 0 && opacity < 1;
    material->color[3] = translucent ? opacity : 1;
    material->alpha = translucent ? RFX_ALPHA_BLEND : RFX_ALPHA_FROM_TEXTURE;
    material->sides = RFX_SIDES_UNSTATED;
}

static bool is_used(const struct aiScene *scene, unsigned material)
{
    for (unsigned i = 0; i < scene->mNumMeshes; i++)
        if (scene->mMeshes[i]->mMaterialIndex == material)
            return true;
    return false;
}

bool rfx_import_convert_materials(rfx_import *import, rfx_error *error)
{
    rfx_model *model = import->model;
    model->material_count = import->scene->mNumMaterials;
    if (!RFX_NEW(&model->arena, model->materials, model->material_count, error) ||
        !RFX_NEW(&model->arena, model->images, model->material_count, error) ||
        !RFX_NEW(&model->arena, import->mappings, model->material_count, error))
        return false;
    for (unsigned i = 0; i < model->material_count; i++) {
        const struct aiMaterial *source = import->scene->mMaterials[i];
        struct aiColor4D color = {1, 1, 1, 1};
        aiGetMaterialColor(source, AI_MATKEY_COLOR_DIFFUSE, &color);
        model->materials[i] =
            (rfx_material){.color = {color.r, color.g, color.b, color.a}, .cutoff = 0.5f};
        if (is_used(import->scene, i) && !convert_texture(import, i, error))
            return false;
        if (import->format == RFX_GLTF)
            apply_gltf_rules(source, &model->materials[i]);
        else
            apply_legacy_rules(source, import->format, &model->materials[i]);
    }
    return true;
}
