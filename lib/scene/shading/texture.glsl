/* Reading a texture between two mipmaps. Each back end first says what a Texture, a Mip and a
 * TexelSquare are. */

STRUCT(Rgba) {
    real channels[4];
};

/* Into 0..1. */
INLINE real folded(real coordinate, Edge edge)
{
    if (edge.wraps != 0)
        coordinate = fraction(coordinate);
    else if (edge.mirrors != 0)
        coordinate = magnitude(coordinate - 2.0f * round_down(0.5f * coordinate + 0.5f));
    return saturated(coordinate);
}

/* Premultiplied, from 0 to 65535. */
INLINE Rgba read_level(Texture source, Sampling style, real level, real u, real v, mask enlarged)
{
    Mip mip = mip_at(source, level);
    /* Half a texel back to the centres, and one on for the border. */
    real x = u * mip.width + 0.5f, y = v * mip.height + 0.5f;
    if (style.blocky != 0) {
        x = choose(enlarged, round_down(x + 0.5f), x);
        y = choose(enlarged, round_down(y + 0.5f), y);
    }
    TexelSquare square = texel_square(source, mip, round_down(x), round_down(y));
    Rgba color;
    color.channels[3] = R(65535.0f);
    for (int c = 0; c < 4; c++)
        if (c < 3 || style.opaque == 0)
            color.channels[c] = between(between(channel_of(square, 0, c), channel_of(square, 1, c), fraction(x)),
                                        between(channel_of(square, 2, c), channel_of(square, 3, c), fraction(x)), fraction(y));
    return color;
}

/* Straight and linear. `squared_footprint` is a pixel's longer side, in texels. */
INLINE Rgba read_texture(Texture source, Sampling style, real u, real v, real squared_footprint, mask wanted)
{
    real last = R(style.last_mip);
    real detail = lesser(0.5f * logarithm(greater(squared_footprint * (1.0f - style.sharpening), R(1.0f))), last);
    real level = round_down(detail), share = detail - level;
    u = folded(u, style.across);
    v = folded(v, style.down);

    Rgba color = read_level(source, style, level, u, v, detail == R(0.0f));
    if (anywhere(both(wanted, share > R(0.0f)))) {
        Rgba coarser = read_level(source, style, lesser(level + 1.0f, last), u, v, detail < R(0.0f));
        for (int c = 0; c < 4; c++)
            color.channels[c] = between(color.channels[c], coarser.channels[c], share);
    }
    real gain = R(1.0f / 65535.0f);
    if (style.opaque == 0)
        gain = 1.0f / greater(color.channels[3], R(1.0f));
    for (int c = 0; c < 3; c++)
        color.channels[c] *= gain;
    color.channels[3] /= 65535.0f;
    return color;
}
