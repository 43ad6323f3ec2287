/* Trilinear texture sampling. The includer first defines Texture, Mip and TexelQuad. */

STRUCT(Rgba) {
    real channels[4];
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

/* A bilinear sample: premultiplied, from 0 to 65535. */
INLINE Rgba read_level(Texture source, Sampling sampling, real level, real u, real v, mask magnified)
{
    Mip mip = mip_at(source, level);
    /* Subtract half a texel for the centres, and add one for the border. */
    real x = u * mip.width + 0.5f, y = v * mip.height + 0.5f;
    if (sampling.blocky != 0) {
        x = choose(magnified, round_down(x + 0.5f), x);
        y = choose(magnified, round_down(y + 0.5f), y);
    }
    TexelQuad taps = texel_quad(source, mip, round_down(x), round_down(y));
    Rgba color;
    color.channels[3] = R(65535.0f);
    for (int c = 0; c < 4; c++)
        if (c < 3 || sampling.opaque == 0)
            color.channels[c] = lerp(lerp(channel_of(taps, 0, c), channel_of(taps, 1, c), fraction(x)),
                                        lerp(channel_of(taps, 2, c), channel_of(taps, 3, c), fraction(x)), fraction(y));
    return color;
}

/* Returns linear colour with straight alpha. The footprint is a pixel's longer side in texels. */
INLINE Rgba read_texture(Texture source, Sampling sampling, real u, real v, real squared_footprint, mask live)
{
    real last = R(sampling.last_mip);
    real lod = minimum(0.5f * log_base2(maximum(squared_footprint * (1.0f - sampling.sharpening), R(1.0f))), last);
    real level = round_down(lod), t = lod - level;
    u = wrap_coordinate(u, sampling.across);
    v = wrap_coordinate(v, sampling.down);

    Rgba color = read_level(source, sampling, level, u, v, lod == R(0.0f));
    if (any_lane(both(live, t > R(0.0f)))) {
        Rgba coarser = read_level(source, sampling, minimum(level + 1.0f, last), u, v, lod < R(0.0f));
        for (int c = 0; c < 4; c++)
            color.channels[c] = lerp(color.channels[c], coarser.channels[c], t);
    }
    real gain = R(1.0f / 65535.0f);
    if (sampling.opaque == 0)
        gain = 1.0f / maximum(color.channels[3], R(1.0f));
    for (int c = 0; c < 3; c++)
        color.channels[c] *= gain;
    color.channels[3] /= 65535.0f;
    return color;
}
