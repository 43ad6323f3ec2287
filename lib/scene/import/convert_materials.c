#include "scene/import/materials.h"

#include <assimp/material.h>

/* Exporters give plain diffuse materials a highlight of up to this exponent. */
enum { BROADEST_DEFAULT_EXPONENT = 32 };
enum { BRIGHTEST_EMISSION = 10000 };

bool rfx_map_reuse_image(const rfx_material_reader *reader, rfx_texture_map *map, const char *key)
{
    map->image = (uint32_t)json_integer_value(json_object_get(reader->import->image_indices, key));
    return map->image != 0;
}

bool rfx_map_set_image(const rfx_material_reader *reader, rfx_texture_map *map, const char *key,
                       const char *name, rfx_bytes embedded)
{
    if (rfx_map_reuse_image(reader, map, key))
        return true;
    rfx_import *import = reader->import;
    rfx_arena *arena = &import->model->arena;
    rfx_model_image image = {rfx_arena_strdup(arena, name, reader->error), {NULL, embedded.size}};
    if (!image.name ||
        (embedded.size && !(image.embedded.data = rfx_arena_copy(arena, embedded.data,
                                                                 embedded.size, reader->error))))
        return false;
    map->image = (uint32_t)import->images.count + 1;
    json_object_set_new_nocheck(import->image_indices, key, json_integer(map->image));
    return RFX_APPEND(import->images, image) || rfx_out_of_memory(reader->error);
}

void rfx_map_set_uv_set(const rfx_material_reader *reader, rfx_texture_map *map, unsigned channel)
{
    rfx_uv_sets *sets = reader->uv_sets;
    unsigned slot = 0;
    while (slot < sets->count && sets->channels[slot] != channel)
        slot++;
    if (slot == RFX_COUNT(sets->channels)) {
        reader->import->omissions->has[RFX_OMITS_THIRD_UV_SET] = true;
        *map = (rfx_texture_map){0};
        return;
    }
    sets->channels[slot] = channel;
    sets->count = RFX_MAX(sets->count, slot + 1);
    map->mapping.uses_second_set = slot == 1;
}

UvMapping rfx_uv_mapping_from_bottom(const float scale[2], const float offset[2])
{
    return (UvMapping){.u = {scale[0], 0, offset[0]}, .v = {0, scale[1], 1 - offset[1] - scale[1]}};
}

Float3 rfx_emission_from(rfx_vec4 color, double scale)
{
    for (int c = 0; c < 3; c++)
        color[c] = (float)fmin(fmax(color[c] * scale, 0), BRIGHTEST_EMISSION);
    return (Float3){color[0], color[1], color[2]};
}

static float smoothness_of(const rfx_phong *phong)
{
    if (phong->roughness >= 0)
        return 1 - rfx_unit_clamp(phong->roughness);
    if (!(phong->specular > 0) && !(phong->metal > 0))
        return 0;
    if (phong->blender_top_exponent > 0)
        return sqrtf(rfx_unit_clamp(phong->exponent / phong->blender_top_exponent));
    if (!(phong->exponent > BROADEST_DEFAULT_EXPONENT))
        return 0;
    /* Phong's highlight has the width of a roughness r where r^4 = 2 / (exponent + 2). Ours peaks
     * at 0.01 / r^4 of white, so it is widened until it is no brighter than the file's. */
    const double as_dim = phong->metal > 0 ? 0 : 0.01 / phong->specular;
    return 1 - sqrtf(sqrtf(rfx_unit_clamp(fmax(2 / (phong->exponent + 2), as_dim))));
}

/* A map replaces its factor, which exporters leave at 0 or at a default. */
void rfx_material_apply_phong(const rfx_material_reader *reader, const rfx_phong *phong)
{
    rfx_material *material = reader->material;
    const rfx_texture_map *loose = reader->loose->maps;
    /* Exporters write an opacity of 0 for "not set". */
    const bool translucent = phong->opacity > 0 && phong->opacity < 1;
    material->color[3] = translucent ? phong->opacity : 1;
    material->alpha = translucent ? RFX_ALPHA_BLEND : RFX_ALPHA_FROM_TEXTURE;
    material->sides = RFX_SIDES_UNSTATED;

    const bool only_map =
        material->maps[RFX_MAP_EMISSION].image && !(rfx_rgb_max(phong->emission) > 0);
    Finish *finish = &material->finish;
    finish->emission =
        rfx_emission_from(only_map ? (rfx_vec4){1, 1, 1} : phong->emission, phong->emission_scale);
    finish->metal = loose[RFX_LOOSE_METAL].image ? 1 : rfx_unit_clamp(phong->metal);
    finish->smoothness = loose[RFX_LOOSE_ROUGHNESS].image ? 0 : smoothness_of(phong);
}

static bool read_material(rfx_import *import, uint32_t index, rfx_error *error)
{
    struct aiString name = {0};
    aiGetMaterialString(import->scene->mMaterials[index], AI_MATKEY_NAME, &name);
    const rfx_material_reader reader = {
        .import = import,
        .source = import->scene->mMaterials[index],
        .name = name.data,
        .material = &import->model->materials[index],
        .loose = &import->model->loose_maps[index],
        .uv_sets = &import->uv_sets[index],
        .error = error,
    };
    *reader.material = (rfx_material){.color = {1, 1, 1, 1}, .cutoff = 0.5f};
    return import->format == RFX_GLTF  ? rfx_material_read_gltf(&reader)
           : import->format == RFX_OBJ ? rfx_material_read_mtl(&reader)
                                       : rfx_material_read_assimp(&reader);
}

/* Materials that nothing draws are left zero, so they cost no textures and get no notes. */
bool rfx_import_convert_materials(rfx_import *import, rfx_error *error)
{
    rfx_model *model = import->model;
    model->material_count = import->scene->mNumMaterials;
    import->image_indices = json_object();
    bool *is_read;
    if (!RFX_NEW(&model->arena, model->materials, model->material_count, error) ||
        !RFX_NEW(&model->arena, model->loose_maps, model->material_count, error) ||
        !RFX_NEW(&model->arena, import->uv_sets, model->material_count, error) ||
        !RFX_NEW(&model->arena, is_read, model->material_count, error))
        return false;
    RFX_EACH (instance, model->instances, model->instance_count) {
        const struct aiMesh *mesh = import->scene->mMeshes[instance->mesh];
        if (mesh->mPrimitiveTypes & (aiPrimitiveType_POINT | aiPrimitiveType_LINE))
            import->omissions->has[RFX_OMITS_POINTS_AND_LINES] = true;
        if (!(mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) || is_read[mesh->mMaterialIndex])
            continue;
        is_read[mesh->mMaterialIndex] = true;
        if (!read_material(import, mesh->mMaterialIndex, error))
            return false;
    }
    model->images = import->images.items;
    model->image_count = (uint32_t)import->images.count;
    return true;
}
