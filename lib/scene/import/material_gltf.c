/* Reads a glTF material from the JSON, since assimp's versions each read other parts of it. */
#include "base/maths.h"
#include "scene/import/materials.h"
#include "scene/import/specular.h"

#include <stdio.h>
#include <stdlib.h>

enum { GL_NEAREST = 9728, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

static const rfx_vec4 WHITE = {1, 1, 1, 1};

static const json_t *extension(const json_t *owner, const char *name)
{
    return json_object_get(json_object_get(owner, "extensions"), name);
}

static float factor(const json_t *owner, const char *key, double fallback)
{
    return rfx_unit_clamp(rfx_json_number(owner, key, fallback));
}

static rfx_edge edge_of(const json_t *sampler, const char *key)
{
    const size_t mode = rfx_json_size(sampler, key);
    return mode == GL_CLAMP_TO_EDGE     ? RFX_EDGE_CLAMP
           : mode == GL_MIRRORED_REPEAT ? RFX_EDGE_MIRROR
                                        : RFX_EDGE_WRAP;
}

/* It scales, then rotates, then moves. */
static UvMapping mapping_of(const json_t *transform)
{
    const rfx_vec4 scale = rfx_json_vec4(transform, "scale", WHITE),
                   offset = rfx_json_vec4(transform, "offset", (rfx_vec4){0});
    const double turns = rfx_json_number(transform, "rotation", 0) / (2 * M_PI);
    const float c = (float)rfx_cos(turns), s = (float)rfx_sin(turns);
    return (UvMapping){.u = {c * scale[0], s * scale[1], offset[0]},
                       .v = {-s * scale[0], c * scale[1], offset[1]}};
}

static bool read_image(const rfx_material_reader *reader, const json_t *index, rfx_texture_map *map)
{
    const rfx_gltf *gltf = &reader->import->gltf;
    const json_t *image = rfx_gltf_item(gltf, "images", index);
    const char *uri = rfx_json_text(image, "uri"), *base64 = rfx_gltf_inline_data(uri);
    if (uri[0] && !base64)
        return rfx_map_set_image(reader, map, uri, uri, (rfx_bytes){0});

    char key[32];
    snprintf(key, sizeof key, "*%" JSON_INTEGER_FORMAT, json_integer_value(index));
    if (rfx_map_reuse_image(reader, map, key))
        return true;
    rfx_bytes bytes = {0};
    if (!(base64 ? rfx_bytes_decode_base64(base64, &bytes)
                 : rfx_gltf_view_bytes(gltf, image, &bytes)))
        return rfx_fail(reader->error,
                        "this glTF is damaged: an image is missing, or overruns its buffer");
    const char *name = rfx_json_text(image, "name");
    const bool set = rfx_map_set_image(reader, map, key, name[0] ? name : key, bytes);
    if (base64)
        free(bytes.data);
    return set;
}

/* `info` is a glTF textureInfo, or NULL. */
static bool read_map(const rfx_material_reader *reader, const json_t *info, rfx_texture_map *map)
{
    if (!info)
        return true;
    const rfx_gltf *gltf = &reader->import->gltf;
    const json_t *texture = rfx_gltf_item(gltf, "textures", json_object_get(info, "index"));
    if (!texture)
        return rfx_fail(reader->error,
                        "this glTF is damaged: a material names a texture that is not there");
    const json_t *const holders[] = {texture, extension(texture, "EXT_texture_webp")};
    const json_t *source = NULL;
    for (size_t i = 0; !source && i < RFX_COUNT(holders); i++)
        source = json_object_get(holders[i], "source");
    if (!source) {
        reader->import->omissions->has[RFX_OMITS_KTX] |=
            extension(texture, "KHR_texture_basisu") != NULL;
        return true;
    }

    const json_t *sampler = rfx_gltf_item(gltf, "samplers", json_object_get(texture, "sampler")),
                 *transform = extension(info, "KHR_texture_transform");
    map->style = (rfx_texture_style){
        .edges = {edge_of(sampler, "wrapS"), edge_of(sampler, "wrapT")},
        .blocky = rfx_json_size(sampler, "magFilter") == GL_NEAREST,
    };
    map->mapping = mapping_of(transform);
    if (!read_image(reader, source, map))
        return false;
    const json_t *chooser = json_object_get(transform, "texCoord") ? transform : info;
    rfx_map_set_uv_set(reader, map, (unsigned)rfx_json_size(chooser, "texCoord"));
    return true;
}

/* Reads a map if its factor lets it show. One that cannot be read takes that factor with it. */
static bool read_scaled_map(const rfx_material_reader *reader, const json_t *info,
                            rfx_map_kind kind, bool shows)
{
    if (!info || !shows)
        return true;
    if (!read_map(reader, info, &reader->material->maps[kind]))
        return false;
    if (!reader->material->maps[kind].image)
        rfx_material_drop_map(reader->material, kind);
    return true;
}

static bool read_metal_roughness(const rfx_material_reader *reader, const json_t *pbr)
{
    rfx_material *material = reader->material;
    material->color = rfx_json_vec4(pbr, "baseColorFactor", WHITE);
    if (!read_map(reader, json_object_get(pbr, "baseColorTexture"), &material->maps[RFX_MAP_COLOR]))
        return false;
    if (material->unlit)
        return true;
    Finish *finish = &material->finish;
    finish->metal = factor(pbr, "metallicFactor", 1);
    finish->smoothness = 1 - factor(pbr, "roughnessFactor", 1);
    return read_scaled_map(reader, json_object_get(pbr, "metallicRoughnessTexture"),
                           RFX_MAP_METAL_ROUGHNESS, finish->metal > 0 || finish->smoothness < 1);
}

static bool read_specular_glossiness(const rfx_material_reader *reader, const json_t *pbr)
{
    rfx_material *material = reader->material;
    rfx_loose_maps *loose = reader->loose;
    rfx_texture_map *diffuse_map = &material->maps[RFX_MAP_COLOR],
                    *specular_map = &loose->maps[RFX_LOOSE_SPECULAR];
    if (!read_map(reader, json_object_get(pbr, "diffuseTexture"), diffuse_map) ||
        !read_map(reader, json_object_get(pbr, "specularGlossinessTexture"), specular_map))
        return false;
    material->color = rfx_json_vec4(pbr, "diffuseFactor", WHITE);
    loose->specular = rfx_json_vec4(pbr, "specularFactor", WHITE);
    loose->specular[3] = factor(pbr, "glossinessFactor", 1);
    material->finish.smoothness = loose->specular[3];
    /* With no more than a dielectric's specular colour, the diffuse colour is the base colour. */
    const bool may_be_metal = rfx_rgb_max(loose->specular) > RFX_DIELECTRIC_SPECULAR;
    loose->is_specular_glossiness = specular_map->image || (diffuse_map->image && may_be_metal);
    if (may_be_metal && !loose->is_specular_glossiness)
        material->finish.metal = rfx_specular_to_metal(loose->specular, &material->color);
    return true;
}

static bool read_finish(const rfx_material_reader *reader, const json_t *source)
{
    const json_t *normal = json_object_get(source, "normalTexture"),
                 *occlusion = json_object_get(source, "occlusionTexture"),
                 *transmission = extension(source, "KHR_materials_transmission");
    const rfx_vec4 emission = rfx_json_vec4(source, "emissiveFactor", (rfx_vec4){0});
    const double strength = rfx_json_number(extension(source, "KHR_materials_emissive_strength"),
                                            "emissiveStrength", 1);
    Finish *finish = &reader->material->finish;
    finish->emission = rfx_emission_from(emission, strength);
    finish->normal_scale = normal ? rfx_normal_scale_from(rfx_json_number(normal, "scale", 1)) : 0;
    finish->occlusion = occlusion ? factor(occlusion, "strength", 1) : 0;
    finish->transmission = factor(transmission, "transmissionFactor", 0);
    return read_scaled_map(reader, json_object_get(source, "emissiveTexture"), RFX_MAP_EMISSION,
                           rfx_rgb_max(emission) * strength > 0) &&
           read_scaled_map(reader, normal, RFX_MAP_NORMAL, finish->normal_scale != 0) &&
           read_scaled_map(reader, json_object_get(transmission, "transmissionTexture"),
                           RFX_MAP_TRANSMISSION, finish->transmission > 0) &&
           read_scaled_map(reader, occlusion, RFX_MAP_OCCLUSION, finish->occlusion > 0);
}

/* Exporters write these extensions with values that do nothing, so each value is checked. */
static void find_omissions(const json_t *source, rfx_omissions *omissions)
{
    static const struct {
        const char *extension, *key;
        double neutral, tolerance;
        rfx_omission omission;
    } factors[] = {
        {"KHR_materials_clearcoat", "clearcoatFactor", 0, 0, RFX_OMITS_CLEARCOAT},
        {"KHR_materials_volume", "thicknessFactor", 0, 0, RFX_OMITS_VOLUME},
        {"KHR_materials_ior", "ior", 1.5, 0.1, RFX_OMITS_IOR},
        {"KHR_materials_dispersion", "dispersion", 0, 0, RFX_OMITS_DISPERSION},
        {"KHR_materials_diffuse_transmission", "diffuseTransmissionFactor", 0, 0,
         RFX_OMITS_DIFFUSE_TRANSMISSION},
        {"KHR_materials_iridescence", "iridescenceFactor", 0, 0, RFX_OMITS_IRIDESCENCE},
        {"KHR_materials_anisotropy", "anisotropyStrength", 0, 0, RFX_OMITS_ANISOTROPY},
        {"KHR_materials_specular", "specularFactor", 1, 0, RFX_OMITS_SPECULAR_COLOR},
    };
    for (size_t i = 0; i < RFX_COUNT(factors); i++) {
        const double value = rfx_json_number(extension(source, factors[i].extension),
                                             factors[i].key, factors[i].neutral);
        omissions->has[factors[i].omission] |=
            fabs(value - factors[i].neutral) > factors[i].tolerance;
    }
    const json_t *sheen = extension(source, "KHR_materials_sheen"),
                 *specular = extension(source, "KHR_materials_specular");
    const rfx_vec4 tint = rfx_json_vec4(specular, "specularColorFactor", WHITE) - WHITE;
    omissions->has[RFX_OMITS_SHEEN] |=
        rfx_rgb_max(rfx_json_vec4(sheen, "sheenColorFactor", (rfx_vec4){0})) > 0;
    omissions->has[RFX_OMITS_SPECULAR_COLOR] |= rfx_rgb_max(tint * tint) > 0;
    omissions->has[RFX_OMITS_SPECULAR_MAPS] |= json_object_get(specular, "specularTexture") ||
                                               json_object_get(specular, "specularColorTexture");
}

bool rfx_material_read_gltf(const rfx_material_reader *reader)
{
    /* rfx_gltf_save named each material by its index. A mesh with none stays matte, where glTF's
     * default is a rough metal that no artist chose. */
    char *end;
    const size_t index = strtoul(reader->name, &end, 10);
    const json_t *source =
        json_array_get(json_object_get(reader->import->gltf.root, "materials"), index);
    if (end == reader->name || !source)
        return true;

    rfx_material *material = reader->material;
    const char *mode = rfx_json_text(source, "alphaMode");
    material->alpha = strcmp(mode, "MASK") == 0    ? RFX_ALPHA_MASK
                      : strcmp(mode, "BLEND") == 0 ? RFX_ALPHA_BLEND
                                                   : RFX_ALPHA_OPAQUE;
    material->cutoff = (float)fmin(rfx_json_number(source, "alphaCutoff", material->cutoff), 2);
    material->sides =
        json_is_true(json_object_get(source, "doubleSided")) ? RFX_BOTH_SIDES : RFX_FRONT_ONLY;
    material->unlit = extension(source, "KHR_materials_unlit") != NULL;

    const json_t *pbr = json_object_get(source, "pbrMetallicRoughness"),
                 *specular = extension(source, "KHR_materials_pbrSpecularGlossiness");
    if (material->unlit)
        return read_metal_roughness(reader, pbr);
    find_omissions(source, reader->import->omissions);
    return (specular ? read_specular_glossiness(reader, specular)
                     : read_metal_roughness(reader, pbr)) &&
           read_finish(reader, source);
}
