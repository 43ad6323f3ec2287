/* The look, in linear light: a surface's colour, its light and rim, the mirage's glow, then fog. */

/* One of a material's six gradients, weighted by how much the surface faces its way. */
INLINE Vec gradient_color(Gradient gradient, Vec point, real facing)
{
    real share = saturated(vec_dot(point, vec_of(gradient.direction)) + gradient.offset);
    return vec_scaled(vec_between(vec_of(gradient.from), vec_of(gradient.to), share), greater(facing, R(0.0f)));
}

/* The weight of tap 0, 1 or 2 in a quadratic B-spline. */
INLINE real spline_weight(int tap, real share)
{
    if (tap == 1)
        return 0.5f + share * (1.0f - share);
    real nearness = share;
    if (tap == 0)
        nearness = 1.0f - share;
    return 0.5f * nearness * nearness;
}

/* How much of the sun reaches a point, from 3x3 texels of the shadow map. */
INLINE real sunlit_share(SunView sun, ShadowMap map, Vec point, Vec facing)
{
    /* Lifted off its surface, so that it does not shadow itself. */
    Vec lifted = vec_plus(point, vec_scaled(facing, R(2.2f * sun.texel)));
    real nearness = 1.0f / (vec_dot(lifted, vec_of(sun.depth)) + sun.origin.z);
    real x = (vec_dot(lifted, vec_of(sun.x)) + sun.origin.x) * nearness;
    real y = (vec_dot(lifted, vec_of(sun.y)) + sun.origin.y) * nearness;
    real inside = saturated(8.0f - greater(magnitude(x), magnitude(y)) * (8.1f / sun.half_size));
    real last = R(2.0f * sun.half_size - 3.0f);
    x = lesser(greater(x + (sun.half_size - 1.0f), R(0.0f)), last);
    y = lesser(greater(y + (sun.half_size - 1.0f), R(0.0f)), last);

    real hidden = R(0.0f);
    for (int row = 0; row < 3; row++) {
        ShadowTexels texels = shadow_texels(map, round_down(x), round_down(y) + R_OF_INT(row));
        real in_row = R(0.0f);
        for (int column = 0; column < 3; column++)
            in_row += choose(texel_of(texels, column) > nearness, spline_weight(column, fraction(x)), R(0.0f));
        hidden += in_row * spline_weight(row, fraction(y));
    }
    return 1.0f - hidden * inside;
}

INLINE Vec light_on(Look look, ShadowMap map, Vec point, Vec facing)
{
    real sunward = vec_dot(facing, vec_of(look.to_sun));
    real strength = (0.5f * sunward + 0.5f) * (0.5f * sunward + 0.5f);
    if (look.toon_steps > 0.0f) {
        real level = strength * look.toon_steps;
        strength = (round_down(level) + saturated((fraction(level) - 0.5f) * 24.0f + 0.5f)) / look.toon_steps;
    }
    Vec sunlight = vec_scaled(vec_of(look.sunlight), strength);
    if (look.sun.half_size > 0.0f) {
        /* What turns away from the sun is in its own shadow, where the map is too coarse to tell. */
        real reached = sunlit_share(look.sun, map, point, facing) * saturated(8.0f * sunward);
        sunlight = vec_between(vec_times(sunlight, vec_of(look.shadow_color)), sunlight, reached);
    }
    return vec_plus(sunlight, vec_between(vec_of(look.bounce), vec_of(look.ambient), 0.5f * facing.y + 0.5f));
}

INLINE real squared_gap_to_sun(Look look, Vec ray)
{
    Vec gap = vec_minus(ray, vec_of(look.to_sun));
    return vec_dot(gap, gap);
}

/* `ray` has length 1. */
INLINE Vec haze_color(Look look, Vec ray)
{
    real low = 1.0f - saturated(magnitude(ray.y) * look.sky_rate);
    Vec pole = vec_choose(ray.y > R(0.0f), vec_of(look.sky_top), vec_of(look.sky_bottom));
    real halo = 1.0f / (1.0f + squared_gap_to_sun(look, ray) * look.halo_rate);
    return vec_plus(vec_between(pole, vec_of(look.sky_horizon), eased(low) * eased(low)), vec_scaled(vec_of(look.halo), halo * halo));
}

/* Through the centre of a pixel. */
INLINE Vec ray_through(Lens lens, real x, real y)
{
    Vec level = vec_plus(vec_of(lens.forward), vec_scaled(vec_of(lens.right), (x - lens.centre_x) * lens.per_pixel));
    return vec_unit(vec_plus(level, vec_scaled(vec_of(lens.up), (lens.centre_y - y) * lens.per_pixel)));
}

INLINE Vec sky_color(Look look, Vec ray)
{
    return vec_plus(haze_color(look, ray), vec_scaled(vec_of(look.disc), 1.0f - ramp(look.disc_edge, squared_gap_to_sun(look, ray))));
}

INLINE Vec fogged(Look look, Vec color, Vec point, Vec ray)
{
    real depth = vec_dot(vec_minus(point, vec_of(look.eye)), vec_of(look.forward));
    if (look.mist_strength > 0.0f)
        color = vec_between(color, vec_of(look.mist_color), look.mist_strength * (1.0f - ramp(look.mist, point.y)));
    if (look.fog_strength > 0.0f)
        color = vec_between(color, vec_of(look.fog_color), look.fog_strength * ramp(look.fog, depth));
    if (look.far_fog.rate > 0.0f) {
        Vec far = vec_of(look.far_fog_color);
        if (look.far_fog_is_sky > 0.0f)
            far = haze_color(look, ray);
        color = vec_between(color, far, ramp(look.far_fog, depth));
    }
    return color;
}

/* Where `lit` is false, the surface shines with its own colour. */
INLINE Vec shaded(Look look, ShadowMap map, Vec color, Vec normal, Vec point, real glow, mask lit)
{
    Vec facing = vec_unit(normal), ray = vec_unit(vec_minus(point, vec_of(look.eye)));
    real grey = luminance(color), grazing = 1.0f - saturated(-vec_dot(facing, ray));
    Vec paint = vec_times(vec_between(vec(grey, grey, grey), color, R(look.saturation)), vec_of(look.tint));
    Vec reflected = vec_plus(vec_times(paint, light_on(look, map, point, facing)), vec_scaled(vec_of(look.rim), grazing * grazing * grazing));
    return fogged(look, vec_plus(vec_choose(lit, reflected, color), vec_scaled(vec_of(look.glow), glow)), point, ray);
}
