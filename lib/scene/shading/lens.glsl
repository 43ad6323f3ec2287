/* Between pixels, rays and depths, for a perspective or an orthographic camera. */

/* Depth buffers hold nearness, which is linear across a triangle on the screen. 0 is empty. */
INLINE real nearness_of(Lens lens, real depth)
{
    if (lens.ortho_depth > 0.0f)
        return lens.far - depth;
    return 1.0f / depth;
}

/* Clip space's w. */
INLINE real divisor_at(Lens lens, real depth)
{
    if (lens.ortho_depth > 0.0f)
        return R(lens.ortho_depth);
    return depth;
}

/* The nearness of a vertex that the mirage has moved in depth, times its w. */
INLINE real clip_nearness(Lens lens, real depth, real moved_depth)
{
    if (lens.ortho_depth > 0.0f)
        return nearness_of(lens, moved_depth) * lens.ortho_depth;
    return choose(moved_depth == depth, R(1.0f), depth / moved_depth);
}

INLINE real depth_of(Lens lens, Vec point)
{
    return vec_dot(vec_sub(point, vec_of(lens.eye)), vec_of(lens.forward));
}

/* From the view's axis to a pixel's centre, at depth 1. */
INLINE Vec pixel_offset(Lens lens, real x, real y)
{
    return vec_add(vec_scale(vec_of(lens.right), (x - lens.centre_x) * lens.per_pixel),
                   vec_scale(vec_of(lens.up), (lens.centre_y - y) * lens.per_pixel));
}

/* The direction from which the eye sees a point. */
INLINE Vec ray_to(Lens lens, Vec point)
{
    if (lens.ortho_depth > 0.0f)
        return vec_of(lens.forward);
    return vec_normalize(vec_sub(point, vec_of(lens.eye)));
}

/* Where a point lies in the frame: its x and y, as pixel_offset takes them, and its depth. */
INLINE Vec project(Lens lens, Vec point)
{
    Vec offset = vec_sub(point, vec_of(lens.eye));
    real depth = depth_of(lens, point), scale = 1.0f / (maximum(divisor_at(lens, depth), R(1e-6f)) * lens.per_pixel);
    return vec(lens.centre_x + vec_dot(offset, vec_of(lens.right)) * scale, lens.centre_y - vec_dot(offset, vec_of(lens.up)) * scale, depth);
}
