/* Reads an OBJ's material from its libraries. */
#include "base/path.h"
#include "scene/import/materials.h"
#include "scene/import/mtl.h"

#include <stdio.h>

/* The colour of a material that states none. */
#define DEFAULT_GREY 0.6f

enum { BLENDER_TOP_EXPONENT = 1000 };

/* `illum` models. Blender writes the last two for metals, with the metal in Ka. */
enum { NO_HIGHLIGHT = 1, HIGHLIGHT = 2, REFLECTION = 3, REFLECTION_AND_REFRACTION = 6 };

#define KEYWORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool find_map(const rfx_mtl_material *source, const char *const *keywords, rfx_mtl_map *map)
{
    while (*keywords && !rfx_mtl_map_find(source, *keywords, map))
        keywords++;
    return *keywords != NULL;
}

static bool read_map(const rfx_material_reader *reader, const rfx_mtl_material *source,
                     const char *const *keywords, rfx_texture_map *map)
{
    rfx_mtl_map given;
    if (!find_map(source, keywords, &given))
        return true;
    const rfx_edge edge = given.clamps ? RFX_EDGE_CLAMP : RFX_EDGE_WRAP;
    map->style.edges = (rfx_edges){edge, edge};
    map->mapping = rfx_uv_mapping_from_bottom(given.scale, given.offset);
    rfx_map_set_uv_set(reader, map, 0);
    if (map == &reader->material->maps[RFX_MAP_NORMAL])
        reader->material->finish.normal_scale = rfx_normal_scale_from(given.bump_scale);
    rfx_path name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)RFX_MIN(given.name.size, PATH_MAX),
             (const char *)given.name.data);
    return rfx_map_set_image(reader, map, name.text, name.text, (rfx_bytes){0});
}

/* Blender writes its roughness map as map_Ns, and its metal map as map_refl or refl. */
static bool read_maps(const rfx_material_reader *reader, const rfx_mtl_material *source)
{
    rfx_texture_map *maps = reader->material->maps, *loose = reader->loose->maps;
    const bool blender = source->from_blender;
    rfx_mtl_map unused;
    reader->loose->normal_may_be_height = !find_map(source, KEYWORDS("norm", "map_Kn"), &unused);
    return read_map(reader, source, KEYWORDS("map_Kd"), &maps[RFX_MAP_COLOR]) &&
           read_map(reader, source, KEYWORDS("map_d"), &loose[RFX_LOOSE_OPACITY]) &&
           read_map(reader, source, KEYWORDS("map_Ke", "map_emissive"), &maps[RFX_MAP_EMISSION]) &&
           read_map(reader, source, KEYWORDS("norm", "map_Kn", "map_Bump", "bump"),
                    &maps[RFX_MAP_NORMAL]) &&
           read_map(reader, source, KEYWORDS("map_Pr", blender ? "map_Ns" : NULL),
                    &loose[RFX_LOOSE_ROUGHNESS]) &&
           read_map(reader, source, KEYWORDS("map_Pm", blender ? "map_refl" : NULL, "refl"),
                    &loose[RFX_LOOSE_METAL]);
}

static void find_omissions(const rfx_mtl_material *source, rfx_omissions *omissions)
{
    bool *has = omissions->has;
    rfx_mtl_map unused;
    const bool blender = source->from_blender;
    has[RFX_OMITS_CLEARCOAT] |= rfx_mtl_number(source, "Pc", 0) > 0;
    has[RFX_OMITS_SHEEN] |= rfx_mtl_number(source, "Ps", 0) > 0;
    has[RFX_OMITS_ANISOTROPY] |= rfx_mtl_number(source, "aniso", 0) > 0;
    has[RFX_OMITS_SPECULAR_MAPS] |=
        find_map(source, KEYWORDS("map_Ks", blender ? NULL : "map_Ns"), &unused);
    has[RFX_OMITS_REFLECTION_MAPS] |=
        !blender && find_map(source, KEYWORDS("refl", "map_refl"), &unused);
    has[RFX_OMITS_HEIGHT_MAPS] |= find_map(source, KEYWORDS("disp", "map_disp"), &unused);
}

static rfx_phong phong_of(const rfx_mtl_material *source)
{
    const float model = rfx_mtl_number(source, "illum", HIGHLIGHT);
    const bool metal_in_ambient =
        source->from_blender && (model == REFLECTION || model == REFLECTION_AND_REFRACTION);
    return (rfx_phong){
        .emission = rfx_mtl_color(source, "Ke", 0),
        .emission_scale = 1,
        .opacity = rfx_mtl_number(source, "d", 1 - rfx_mtl_number(source, "Tr", 0)),
        .metal =
            rfx_mtl_number(source, "Pm", metal_in_ambient ? rfx_mtl_number(source, "Ka", 0) : 0),
        .roughness = rfx_mtl_number(source, "Pr", -1),
        .specular = model > NO_HIGHLIGHT ? rfx_rgb_max(rfx_mtl_color(source, "Ks", 0)) : 0,
        .exponent = rfx_mtl_number(source, "Ns", 0),
        .blender_top_exponent = source->from_blender ? BLENDER_TOP_EXPONENT : 0,
    };
}

bool rfx_material_read_mtl(const rfx_material_reader *reader)
{
    /* The first file is the OBJ itself. A later library overrides an earlier one. */
    rfx_mtl_material source = {0};
    const rfx_memory_fs *fs = &reader->import->fs;
    for (size_t i = 1; i < fs->files.count; i++)
        rfx_mtl_find(fs->files.items[i].bytes, reader->name, &source);
    if (!read_maps(reader, &source))
        return false;

    /* A colour map replaces a Kd that is black or unstated, and is tinted by any other. */
    rfx_material *material = reader->material;
    const bool is_mapped = material->maps[RFX_MAP_COLOR].image;
    const rfx_vec4 color = rfx_mtl_color(&source, "Kd", DEFAULT_GREY);
    const bool unstated =
        color[0] == color[1] && color[1] == color[2] && (color[0] == 0 || color[0] == DEFAULT_GREY);
    if (!is_mapped || !unstated)
        material->color = color;
    const rfx_phong phong = phong_of(&source);
    rfx_material_apply_phong(reader, &phong);
    find_omissions(&source, reader->import->omissions);
    return true;
}
