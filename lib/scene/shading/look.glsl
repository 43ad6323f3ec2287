/* The look, in linear light: a surface's colour, its light and rim, the mirage's glow, then fog. */

/* One of a material's six gradients, weighted by how far the normal points in its direction. */
INLINE Vec gradient_color(Gradient gradient, Vec point, real facing)
{
    real t = saturate(vec_dot(point, vec_of(gradient.direction)) + gradient.offset);
    return vec_scale(vec_lerp(vec_of(gradient.from), vec_of(gradient.to), t), maximum(facing, R(0.0f)));
}

/* The weight of tap 0, 1 or 2 in a quadratic B-spline. */
INLINE real spline_weight(int tap, real t)
{
    if (tap == 1)
        return 0.5f + t * (1.0f - t);
    real nearness = t;
    if (tap == 0)
        nearness = 1.0f - t;
    return 0.5f * nearness * nearness;
}

/* How much of the sun reaches a point, from 3x3 texels of the shadow map. */
INLINE real sun_visibility(SunView sun, ShadowMap map, Vec point, Vec facing)
{
    /* Offset along the normal, against shadow acne. */
    Vec biased = vec_add(point, vec_scale(facing, R(2.2f * sun.texel)));
    real inverse_depth = 1.0f / (vec_dot(biased, vec_of(sun.depth)) + sun.origin.z);
    real x = (vec_dot(biased, vec_of(sun.x)) + sun.origin.x) * inverse_depth;
    real y = (vec_dot(biased, vec_of(sun.y)) + sun.origin.y) * inverse_depth;
    real inside = saturate(8.0f - maximum(absolute(x), absolute(y)) * (8.1f / sun.half_size));
    real last = R(2.0f * sun.half_size - 3.0f);
    x = minimum(maximum(x + (sun.half_size - 1.0f), R(0.0f)), last);
    y = minimum(maximum(y + (sun.half_size - 1.0f), R(0.0f)), last);

    real occlusion = R(0.0f);
    for (int row = 0; row < 3; row++) {
        ShadowTexels texels = shadow_texels(map, round_down(x), round_down(y) + R_OF_INT(row));
        real in_row = R(0.0f);
        for (int column = 0; column < 3; column++)
            in_row += choose(texel_of(texels, column) > inverse_depth, spline_weight(column, fraction(x)), R(0.0f));
        occlusion += in_row * spline_weight(row, fraction(y));
    }
    return 1.0f - occlusion * inside;
}

INLINE Vec incoming_light(Look look, ShadowMap map, Vec point, Vec facing)
{
    real n_dot_l = vec_dot(facing, vec_of(look.to_sun));
    real strength = (0.5f * n_dot_l + 0.5f) * (0.5f * n_dot_l + 0.5f);
    if (look.toon_steps > 0.0f) {
        real level = strength * look.toon_steps;
        strength = (round_down(level) + saturate((fraction(level) - 0.5f) * 24.0f + 0.5f)) / look.toon_steps;
    }
    Vec sunlight = vec_scale(vec_of(look.sunlight), strength);
    if (look.sun.half_size > 0.0f) {
        /* The map is too coarse at grazing angles, so fade to shadow there. */
        real visibility = sun_visibility(look.sun, map, point, facing) * saturate(8.0f * n_dot_l);
        sunlight = vec_lerp(vec_mul(sunlight, vec_of(look.shadow_color)), sunlight, visibility);
    }
    return vec_add(sunlight, vec_lerp(vec_of(look.bounce), vec_of(look.ambient), 0.5f * facing.y + 0.5f));
}

INLINE real squared_chord_to_sun(Look look, Vec ray)
{
    Vec gap = vec_sub(ray, vec_of(look.to_sun));
    return vec_dot(gap, gap);
}

/* The sky without the sun's disc. `ray` has length 1. */
INLINE Vec haze_color(Look look, Vec ray)
{
    real low = 1.0f - saturate(absolute(ray.y) * look.sky_rate);
    Vec pole = vec_choose(ray.y > R(0.0f), vec_of(look.sky_top), vec_of(look.sky_bottom));
    real halo = 1.0f / (1.0f + squared_chord_to_sun(look, ray) * look.halo_rate);
    return vec_add(vec_lerp(pole, vec_of(look.sky_horizon), smooth_step(low) * smooth_step(low)), vec_scale(vec_of(look.halo), halo * halo));
}

/* The view ray through a pixel's centre. */
INLINE Vec ray_through(Lens lens, real x, real y)
{
    Vec level = vec_add(vec_of(lens.forward), vec_scale(vec_of(lens.right), (x - lens.centre_x) * lens.per_pixel));
    return vec_normalize(vec_add(level, vec_scale(vec_of(lens.up), (lens.centre_y - y) * lens.per_pixel)));
}

INLINE Vec sky_color(Look look, Vec ray)
{
    return vec_add(haze_color(look, ray), vec_scale(vec_of(look.disc), 1.0f - ramp(look.disc_edge, squared_chord_to_sun(look, ray))));
}

INLINE Vec apply_fog(Look look, Vec color, Vec point, Vec ray)
{
    real depth = vec_dot(vec_sub(point, vec_of(look.eye)), vec_of(look.forward));
    if (look.mist_strength > 0.0f)
        color = vec_lerp(color, vec_of(look.mist_color), look.mist_strength * (1.0f - ramp(look.mist, point.y)));
    if (look.fog_strength > 0.0f)
        color = vec_lerp(color, vec_of(look.fog_color), look.fog_strength * ramp(look.fog, depth));
    if (look.far_fog.rate > 0.0f) {
        Vec far = vec_of(look.far_fog_color);
        if (look.far_fog_is_sky > 0.0f)
            far = haze_color(look, ray);
        color = vec_lerp(color, far, ramp(look.far_fog, depth));
    }
    return color;
}

/* Where `lit` is false, the surface is emissive and keeps its own colour. */
INLINE Vec shade_surface(Look look, ShadowMap map, Vec color, Vec normal, Vec point, real glow, mask lit)
{
    Vec facing = vec_normalize(normal), ray = vec_normalize(vec_sub(point, vec_of(look.eye)));
    real grey = luminance(color), grazing = 1.0f - saturate(-vec_dot(facing, ray));
    Vec albedo = vec_mul(vec_lerp(vec(grey, grey, grey), color, R(look.saturation)), vec_of(look.tint));
    Vec reflected = vec_add(vec_mul(albedo, incoming_light(look, map, point, facing)), vec_scale(vec_of(look.rim), grazing * grazing * grazing));
    return apply_fog(look, vec_add(vec_choose(lit, reflected, color), vec_scale(vec_of(look.glow), glow)), point, ray);
}
