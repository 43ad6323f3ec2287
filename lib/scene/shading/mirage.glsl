/* The mirage: far things waver, and lie in glowing shreds. docs/mirage.md states these formulas. */

STRUCT(Wobbled) {
    real x;     /* in clip space */
    real depth; /* what the depth test sees */
};

/* Per vertex. `x` and `y` are in clip space. */
INLINE Wobbled wobbled(Mirage mirage, real x, real y, real depth)
{
    Wobbled moved;
    moved.x = x;
    moved.depth = depth;
    if (mirage.wobble > 0.0f) {
        real past = greater(depth - mirage.start - mirage.wobble, R(0.0f));
        real amplitude = 0.01f * past * past;
        moved.x = x + amplitude * sine(y + mirage.sway_phase);
        real altered = greater(depth + 0.2f * amplitude * cosine(moved.x + mirage.depth_phase), 0.5f * depth);
        moved.depth = choose(past > R(0.0f), altered, depth);
    }
    return moved;
}

INLINE real value_noise(Vec at)
{
    Vec corner = vec(round_down(at.x), round_down(at.y), round_down(at.z));
    Cell cell = lattice_cell(corner.x, corner.y, corner.z);
    real x = eased(at.x - corner.x), y = eased(at.y - corner.y), z = eased(at.z - corner.z);
    real front = between(between(cell.corners[0], cell.corners[1], x), between(cell.corners[2], cell.corners[3], x), y);
    real back = between(between(cell.corners[4], cell.corners[5], x), between(cell.corners[6], cell.corners[7], x), y);
    return between(front, back, z);
}

/* The depth in units of the dissolve's distance. */
INLINE real remoteness(Mirage mirage, real depth)
{
    return (depth - mirage.start) * mirage.decay;
}

/* Per pixel: how far gone the surface is at a point in the world. */
INLINE real decay_at(Mirage mirage, Vec point, real depth)
{
    Vec drifted = vec(point.x + sine(point.y + mirage.drift_x_phase), point.y,
                      point.z + cosine(point.x + mirage.drift_z_phase));
    return remoteness(mirage, depth) * (value_noise(drifted) + 0.1f);
}

INLINE mask survives(real decay)
{
    return decay <= R(0.5f);
}

/* The light that the edge of a hole adds. */
INLINE real glow_of(real decay)
{
    return 0.5f * saturated(1.0f - 15.0f * (0.5f - decay));
}
