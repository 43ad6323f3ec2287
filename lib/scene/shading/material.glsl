/* Applies a material's maps. The includer first defines Maps, has_map and map_at. */

INLINE Vec perpendicular_part(Vec v, Vec facing)
{
    return vec_normalize(vec_sub(v, vec_scale(facing, vec_dot(v, facing))));
}

/* `side` is -1 on a back face, which reverses the slopes. */
INLINE Vec mapped_normal(Maps maps, Finish finish, Vec facing, Tangents tangents, real side)
{
    Rgba texel = map_at(maps, RFX_MAP_NORMAL);
    Vec slope = vec_sub(vec_scale(perpendicular_part(tangents.along_u, facing), 2.0f * texel.channels[0] - 1.0f),
                        vec_scale(perpendicular_part(tangents.along_v, facing), 2.0f * texel.channels[1] - 1.0f));
    return vec_normalize(vec_add(vec_scale(slope, side * finish.normal_scale), vec_scale(facing, 2.0f * texel.channels[2] - 1.0f)));
}

INLINE Reflectance reflectance_at(Maps maps, Finish finish)
{
    Reflectance at;
    at.emission = vec_of(finish.emission);
    at.metal = R(finish.metal);
    at.roughness = R(1.0f - finish.smoothness);
    at.occlusion = R(1.0f);
    at.transmission = R(finish.transmission);
    if (has_map(maps, RFX_MAP_EMISSION))
        at.emission = vec_mul(at.emission, rgb_of(map_at(maps, RFX_MAP_EMISSION)));
    if (has_map(maps, RFX_MAP_METAL_ROUGHNESS)) {
        Rgba texel = map_at(maps, RFX_MAP_METAL_ROUGHNESS);
        at.roughness *= texel.channels[1];
        at.metal *= texel.channels[2];
    }
    if (has_map(maps, RFX_MAP_OCCLUSION))
        at.occlusion = lerp(R(1.0f), map_at(maps, RFX_MAP_OCCLUSION).channels[0], R(finish.occlusion));
    if (has_map(maps, RFX_MAP_TRANSMISSION))
        at.transmission *= map_at(maps, RFX_MAP_TRANSMISSION).channels[0];
    return at;
}
