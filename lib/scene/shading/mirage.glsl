/* The mirage: distant things wobble, and dissolve into glowing holes. See docs/mirage.md. */

INLINE Mirage mirage_for(Mirage mirage, OwnMirage own)
{
    if (own.ignores_depth > 0.0f)
        mirage.wobble = mirage.decay = 0.0f;
    mirage.least = own.least;
    mirage.grain = own.grain;
    mirage.waver = own.waver;
    mirage.waver_rate = own.waver_rate;
    return mirage;
}

STRUCT(Wobbled) {
    real x;     /* in clip space */
    real depth; /* what the depth test sees */
};

/* Per vertex. `x` and `y` are in clip space. */
INLINE Wobbled apply_wobble(Mirage mirage, real x, real y, real depth)
{
    Wobbled moved;
    moved.x = x;
    moved.depth = depth;
    if (mirage.wobble > 0.0f) {
        real past = maximum(depth - mirage.start - mirage.wobble, R(0.0f));
        real amplitude = 0.01f * past * past;
        moved.x = x + amplitude * sine(y, mirage.wobble_phase);
        real wobbled_depth = maximum(depth + 0.2f * amplitude * cosine(moved.x, mirage.depth_phase), 0.5f * depth);
        moved.depth = choose(past > R(0.0f), wobbled_depth, depth);
    }
    if (mirage.waver > 0.0f)
        moved.x += mirage.waver * sine(y * mirage.waver_rate, mirage.wobble_phase);
    return moved;
}

INLINE Cell cell_around(Vec at)
{
    return lattice_cell(round_down(at.x), round_down(at.y), round_down(at.z));
}

INLINE real value_noise(Cell cell, Vec at)
{
    real x = smooth_step(fraction(at.x)), y = smooth_step(fraction(at.y)), z = smooth_step(fraction(at.z));
    real front = lerp(lerp(corner_of(cell, 0), corner_of(cell, 1), x), lerp(corner_of(cell, 2), corner_of(cell, 3), x), y);
    real back = lerp(lerp(corner_of(cell, 4), corner_of(cell, 5), x), lerp(corner_of(cell, 6), corner_of(cell, 7), x), y);
    return lerp(front, back, z) * (1.0f / 65535.0f);
}

/* How far the noise in a triangle can stray past its corners, given its squared longest side. Half
 * its curvature (6 from smoothstep, under 4 from the drift) applies over a radius of side / sqrt(3). */
INLINE real noise_margin(real squared_side)
{
    return squared_side * (10.0f / 2.0f / 3.0f) + 0.001f;
}

/* The depth past the mirage's start, in dissolve distances. */
INLINE real dissolve_depth(Mirage mirage, real depth)
{
    real own = (depth - mirage.start) * mirage.decay;
    if (mirage.least > 0.0f)
        return maximum(own, R(mirage.least));
    return own;
}

/* Per pixel: the noise coordinates of a point in the world. */
INLINE Vec drifted_point(Mirage mirage, Vec point)
{
    if (mirage.grain > 0.0f)
        point = vec_scale(point, R(mirage.grain));
    return vec(point.x + sine(point.y, mirage.drift_x_phase), point.y,
               point.z + cosine(point.x, mirage.drift_z_phase));
}

/* How far the surface has dissolved. Above 0.5 it is a hole. */
INLINE real decay_of(Mirage mirage, real noise, real depth)
{
    return dissolve_depth(mirage, depth) * (noise + 0.1f);
}

INLINE mask survives(real decay)
{
    return decay <= R(0.5f);
}

/* The light that the edge of a hole adds. */
INLINE real glow_of(real decay)
{
    return 0.5f * saturate(1.0f - 15.0f * (0.5f - decay));
}

/* Where a pixel's samples span more decay than the glow does, it is made wider and fainter by this
 * factor, so that it does not fall between them. */
INLINE real glow_sharpness(real least_decay, real most_decay)
{
    return 1.0f / minimum(maximum(11.0f * (most_decay - least_decay), R(1.0f)), R(4.0f));
}

INLINE real filtered_glow(real decay, real sharpness)
{
    return sharpness * glow_of(lerp(R(0.5f), decay, sharpness));
}

/* In the plain look, the glow is white. */
INLINE Vec with_glow(Vec color, real glow)
{
    return vec(color.x + glow, color.y + glow, color.z + glow);
}
