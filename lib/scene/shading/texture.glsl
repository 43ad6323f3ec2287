/* Trilinear texture sampling. The includer first defines Texture, Mip and TexelQuad. */

STRUCT(Rgba) {
    real channels[4];
};

INLINE Vec rgb_of(Rgba color)
{
    return vec(color.channels[0], color.channels[1], color.channels[2]);
}

/* A mesh's texture coordinates, and how they change over a pixel across and down. */
STRUCT(Uv) {
    real s, t, s_by_x, t_by_x, s_by_y, t_by_y;
};

/* Applies the edge mode, giving 0 to 1. */
INLINE real wrap_coordinate(real coordinate, Edge edge)
{
    if (edge.wraps != 0)
        coordinate = fraction(coordinate);
    else if (edge.mirrors != 0)
        coordinate = absolute(coordinate - 2.0f * round_down(0.5f * coordinate + 0.5f));
    return saturate(coordinate);
}

/* Where a texture is read: from 0 to 1 each way, and at which mip level. */
STRUCT(TexturePoint) {
    real u, v, lod;
};

/* A position in one level, in texels from the centre of its border's corner. */
STRUCT(LevelPoint) {
    Mip mip;
    real x, y;
};

/* In the finer of the point's two levels, or the coarser. */
INLINE LevelPoint level_point(Texture source, Sampling sampling, TexturePoint at, bool coarser)
{
    real level = round_down(at.lod);
    if (coarser)
        level = minimum(level + 1.0f, R(sampling.last_mip));
    LevelPoint point;
    point.mip = mip_at(source, level);
    /* Subtract half a texel for the centres, and add one for the border. */
    point.x = at.u * point.mip.width + 0.5f;
    point.y = at.v * point.mip.height + 0.5f;
    if (sampling.blocky != 0 && !coarser) {
        point.x = choose(at.lod == R(0.0f), round_down(point.x + 0.5f), point.x);
        point.y = choose(at.lod == R(0.0f), round_down(point.y + 0.5f), point.y);
    }
    return point;
}

/* Premultiplied, from 0 to 65535. */
INLINE Rgba bilinear(Sampling sampling, TexelQuad taps, real across, real down)
{
    Rgba color;
    color.channels[3] = R(65535.0f);
    for (int c = 0; c < 4; c++)
        if (c < 3 || sampling.opaque == 0)
            color.channels[c] = lerp(lerp(channel_of(taps, 0, c), channel_of(taps, 1, c), across),
                                     lerp(channel_of(taps, 2, c), channel_of(taps, 3, c), across), down);
    return color;
}

INLINE Rgba read_level(Texture source, Sampling sampling, TexturePoint at, bool coarser)
{
    LevelPoint point = level_point(source, sampling, at, coarser);
    return bilinear(sampling, texel_quad(source, point.mip, round_down(point.x), round_down(point.y)), fraction(point.x), fraction(point.y));
}

/* Mixes in the coarser level, and returns linear colour with straight alpha. */
INLINE Rgba trilinear(Texture source, Sampling sampling, TexturePoint at, Rgba finer)
{
    Rgba color = finer;
    if (any_lane(fraction(at.lod) > R(0.0f))) {
        Rgba coarser = read_level(source, sampling, at, true);
        for (int c = 0; c < 4; c++)
            color.channels[c] = lerp(finer.channels[c], coarser.channels[c], fraction(at.lod));
    }
    real gain = R(1.0f / 65535.0f);
    if (sampling.opaque == 0)
        gain = 1.0f / maximum(color.channels[3], R(1.0f));
    for (int c = 0; c < 3; c++)
        color.channels[c] *= gain;
    color.channels[3] = sampling.opaque == 0 ? color.channels[3] / 65535.0f : R(1.0f);
    return color;
}

INLINE real squared_step(UvMapping mapping, float width, float height, real ds, real dt)
{
    real du = ds * (mapping.u.x * width) + dt * (mapping.u.y * width), dv = ds * (mapping.v.x * height) + dt * (mapping.v.y * height);
    return du * du + dv * dv;
}

/* The mip level follows from a pixel's longer side in texels. */
INLINE TexturePoint texture_point(Texture source, Sampling sampling, UvMapping mapping, Uv uv)
{
    float width = texture_width(source), height = texture_height(source);
    real footprint = maximum(squared_step(mapping, width, height, uv.s_by_x, uv.t_by_x), squared_step(mapping, width, height, uv.s_by_y, uv.t_by_y));
    TexturePoint at;
    at.u = wrap_coordinate(uv.s * mapping.u.x + uv.t * mapping.u.y + mapping.u.z, sampling.across);
    at.v = wrap_coordinate(uv.s * mapping.v.x + uv.t * mapping.v.y + mapping.v.z, sampling.down);
    at.lod = minimum(0.5f * log_base2(maximum(footprint * (1.0f - sampling.sharpening), R(1.0f))), R(sampling.last_mip));
    return at;
}

INLINE Rgba read_map(Texture source, Sampling sampling, UvMapping mapping, Uv uv)
{
    TexturePoint at = texture_point(source, sampling, mapping, uv);
    return trilinear(source, sampling, at, read_level(source, sampling, at, false));
}

/* The ways in which a texture's u and v grow across a triangle. Both have length 1. */
STRUCT(Tangents) {
    Vec along_u, along_v;
};

/* From two of the triangle's edges, and how the mesh's coordinates change along each. */
INLINE Tangents tangents_of(UvMapping mapping, Vec first_edge, Vec first_uv, Vec second_edge, Vec second_uv)
{
    real u1 = vec_dot(vec_of(mapping.u), first_uv), v1 = vec_dot(vec_of(mapping.v), first_uv);
    real u2 = vec_dot(vec_of(mapping.u), second_uv), v2 = vec_dot(vec_of(mapping.v), second_uv);
    real side = choose(u1 * v2 < u2 * v1, R(-1.0f), R(1.0f));
    Tangents tangents;
    tangents.along_u = vec_normalize(vec_sub(vec_scale(first_edge, side * v2), vec_scale(second_edge, side * v1)));
    tangents.along_v = vec_normalize(vec_sub(vec_scale(second_edge, side * u1), vec_scale(first_edge, side * u2)));
    return tangents;
}
