/* How much of the sun reaches a point, from cascaded shadow maps. */

INLINE Vec on_sun_axes(SunView sun, Vec v)
{
    return vec(vec_dot(v, vec_of(sun.right)), vec_dot(v, vec_of(sun.up)), vec_dot(v, vec_of(sun.forward)));
}

/* The first column and row of a filter `taps` texels wide, and the point's nearness to the sun.
 * Nearness under 0.15 counts as empty, which lets a GPU draw over old maps without clearing. */
INLINE Vec filter_start(Cascade cascade, float side, float taps, Vec point)
{
    Vec at = vec_add(vec_mul(point, vec_of(cascade.scale)), vec_of(cascade.origin));
    real last = R(side - taps);
    return vec(minimum(maximum(at.x - 0.5f * (taps - 1.0f), R(0.0f)), last),
               minimum(maximum(at.y - 0.5f * (taps - 1.0f), R(0.0f)), last), maximum(at.z, R(0.15f)));
}

/* The weight of tap 0, 1 or 2 in a quadratic B-spline. */
INLINE real spline_weight(int tap, real t)
{
    if (tap == 1)
        return 0.5f + t * (1.0f - t);
    real closeness = t;
    if (tap == 0)
        closeness = 1.0f - t;
    return 0.5f * closeness * closeness;
}

/* From 3x3 texels. */
INLINE real shadow_in(Cascade cascade, float side, ShadowMap map, Vec point)
{
    Vec at = filter_start(cascade, side, 3.0f, point);
    real shadow = R(0.0f);
    for (int row = 0; row < 3; row++) {
        Texels texels = shadow_texels(map, round_down(at.x), round_down(at.y) + cascade.first_row, row);
        real in_row = R(0.0f);
        for (int column = 0; column < 3; column++)
            in_row += choose(texel_of(texels, column) > at.z, spline_weight(column, fraction(at.x)), R(0.0f));
        shadow += in_row * spline_weight(row, fraction(at.y));
    }
    return shadow;
}

/* A point on the sun's axes, and the pixel that shows it. */
STRUCT(ShadowQuery) {
    Vec point;
    Vec bias;   /* for each unit of a texel's side */
    Vec stretch; /* a third of the pixel's longer side, on the surface */
};

/* Far off on the ground a pixel is many texels long, and a thin shadow would break into dashes. So
 * such a pixel takes three lookups along its length. */
INLINE real filtered_shadow(Cascade cascade, float side, ShadowMap map, ShadowQuery query, mask wanted)
{
    Vec centre = vec_add(query.point, vec_scale(query.bias, R(cascade.texel)));
    real squared_texels = (query.stretch.x * query.stretch.x + query.stretch.y * query.stretch.y) / (cascade.texel * cascade.texel);
    real end_weight = choose(wanted, saturate(0.25f * squared_texels - 0.5f) * (1.0f / 3.0f), R(0.0f)), shadow = R(0.0f);
    int ends = any_lane(end_weight > R(0.0f)) ? 1 : 0;
    for (int tap = -ends; tap <= ends; tap++)
        shadow += (tap == 0 ? 1.0f - 2.0f * end_weight : end_weight) * shadow_in(cascade, side, map, vec_add(centre, vec_scale(query.stretch, R_OF_INT(tap))));
    return shadow;
}

STRUCT(Shadowing) {
    real shadow;
    real undecided; /* the weight that is left for coarser maps */
};

/* A map fades out towards the edge of its sphere, and the next one takes over. */
INLINE Shadowing add_cascade(Shadowing sum, Cascade cascade, float side, ShadowMap map, ShadowQuery query)
{
    if (cascade.texel == 0.0f)
        return sum;
    Vec offset = vec_scale(vec_sub(query.point, vec_of(cascade.centre)), R(cascade.per_radius));
    real weight = sum.undecided * saturate(4.0f - 4.0f * vec_dot(offset, offset));
    if (any_lane(weight > R(0.0f)))
        sum.shadow += weight * filtered_shadow(cascade, side, map, query, weight > R(0.0f));
    sum.undecided -= weight;
    return sum;
}

/* The view ray, laid on the surface, and scaled to a third of a pixel's length there. */
INLINE Vec pixel_stretch(Lens lens, Vec point, Vec facing)
{
    Vec ray = ray_to(lens, point);
    real towards = vec_dot(ray, facing), pixel = divisor_at(lens, depth_of(lens, point)) * (lens.per_pixel / 3.0f);
    return vec_scale(vec_sub(ray, vec_scale(facing, towards)), pixel / maximum(absolute(towards), R(0.02f)));
}

INLINE real sun_visibility(SunView sun, Lens lens, ShadowMap map, Vec point, Vec facing)
{
    if (sun.far.texel == 0.0f)
        return R(1.0f);
    Vec normal = on_sun_axes(sun, facing);
    /* The maps are too coarse at grazing angles, so fade to shadow there. */
    real lit = saturate(-12.0f * normal.z);
    if (!any_lane(lit > R(0.0f)))
        return lit;
    ShadowQuery query;
    query.point = on_sun_axes(sun, point);
    /* Against shadow acne, step along the normal by as much as the filter reaches. */
    query.bias = vec_scale(normal, 0.6f + 1.3f * (absolute(normal.x) + absolute(normal.y)));
    query.stretch = on_sun_axes(sun, pixel_stretch(lens, point, facing));
    Shadowing sum;
    sum.shadow = R(0.0f);
    sum.undecided = choose(lit > R(0.0f), R(1.0f), R(0.0f));
    for (int i = 0; i < 3 && any_lane(sum.undecided > R(0.0f)); i++)
        sum = add_cascade(sum, i == 0 ? sun.near : i == 1 ? sun.middle : sun.far, sun.side, map, query);
    return lit * (1.0f - sum.shadow);
}

/* Eight of these, a texel apart, add up to 1 at any offset. */
INLINE real tent_weight(int tap, real t)
{
    return saturate(1.0f - absolute(R_OF_INT(tap - 3) - t) * 0.25f) * 0.25f;
}

/* The shadow from straight above, on a floor that lies beneath everything, from 8x8 texels. */
INLINE real soft_shadow(SunView sun, ShadowMap map, Vec point, mask on_floor)
{
    Vec on_axes = vec(point.x, -point.z, -point.y);
    real across = (on_axes.x - sun.soft.centre.x) * sun.soft.per_radius, down = (on_axes.y - sun.soft.centre.y) * sun.soft.per_radius;
    mask inside = both(on_floor, across * across + down * down < R(1.0f));
    real shadow = R(0.0f);
    if (!any_lane(inside))
        return shadow;
    Vec at = filter_start(sun.soft, sun.side, 8.0f, on_axes);
    for (int first = 0; first < 8; first += 4) {
        for (int row = 0; row < 8; row++) {
            Texels texels = shadow_texels(map, round_down(at.x) + R_OF_INT(first), round_down(at.y) + sun.soft.first_row, row);
            real in_row = R(0.0f);
            for (int column = 0; column < 4; column++)
                in_row += choose(texel_of(texels, column) > R(0.15f), tent_weight(first + column, fraction(at.x)), R(0.0f));
            shadow += in_row * tent_weight(row, fraction(at.y));
        }
    }
    return choose(inside, shadow, R(0.0f));
}
