/* What shading/material.glsl reads a draw's maps with. The kinds are those of rfx_map_kind. */

const int RFX_MAP_COLOR = 0, RFX_MAP_EMISSION = 1, RFX_MAP_NORMAL = 2, RFX_MAP_OCCLUSION = 3, RFX_MAP_METAL_ROUGHNESS = 4, RFX_MAP_TRANSMISSION = 5;

struct Maps {
    uint material, kinds;
    Uv first_set, second_set;
};

#define has_map(of, kind) (((of).kinds >> (kind) & 1u) != 0u)

Rgba map_at(Maps maps, int kind)
{
    MapRecord map = materials[maps.material].maps[kind];
    return read_map(Texture(map.mips, map.texels), map.sampling, map.mapping, map.mapping.uses_second_set != 0 ? maps.second_set : maps.first_set);
}
