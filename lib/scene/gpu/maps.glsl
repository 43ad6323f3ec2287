/* What shading/material.glsl reads a draw's maps with. The kinds are those of rfx_map_kind. */

const int RFX_MAP_COLOR = 0, RFX_MAP_EMISSION = 1, RFX_MAP_NORMAL = 2, RFX_MAP_OCCLUSION = 3, RFX_MAP_METAL_ROUGHNESS = 4, RFX_MAP_TRANSMISSION = 5;

struct Maps {
    uint kinds;
    Rgba texels[GPU_MAP_KINDS];
};

#define has_map(of, kind) (((of).kinds >> (kind) & 1u) != 0u)
#define map_at(of, kind) (of).texels[kind]

/* One loop reads them all, since each copy of read_map is slow to compile. */
Maps read_maps(uint material, uint kinds, Uv first_set, Uv second_set)
{
    Maps maps;
    maps.kinds = USES(GPU_USES_FINISHES) ? kinds : USES(GPU_USES_MAPS) ? kinds & 1u : 0u;
    for (uint left = maps.kinds; left != 0u; left &= left - 1u) {
        int kind = USES(GPU_USES_FINISHES) ? findLSB(left) : RFX_MAP_COLOR;
        MapRecord map = materials[material].maps[kind];
        maps.texels[kind] = read_map(Texture(map.mips, map.texels), map.sampling, map.mapping, map.mapping.uses_second_set != 0 ? second_set : first_set);
    }
    return maps;
}
