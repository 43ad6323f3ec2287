/* The sky, a shadow-catcher floor, and fog. */

INLINE real squared_chord_to_sun(Look look, Vec ray)
{
    Vec gap = vec_sub(ray, vec_of(look.to_sun));
    return vec_dot(gap, gap);
}

/* The sky without the sun's disc. `ray` has length 1. */
INLINE Vec haze_color(Look look, Vec ray)
{
    real low = smooth_step(1.0f - saturate(absolute(ray.y) * look.sky_rate));
    Vec pole = vec_choose(ray.y > R(0.0f), vec_of(look.sky_top), vec_of(look.sky_bottom));
    real halo = 1.0f / (1.0f + squared_chord_to_sun(look, ray) * look.halo_rate);
    return vec_add(vec_lerp(pole, vec_of(look.sky_horizon), low * low), vec_scale(vec_of(look.halo), halo * halo));
}

INLINE Vec sky_color(Look look, Vec ray)
{
    return vec_add(haze_color(look, ray), vec_scale(vec_of(look.disc), 1.0f - ramp(look.disc_edge, squared_chord_to_sun(look, ray))));
}

/* One alpha cannot tint what lies behind a frame with no sky. So glass tints a grey instead, and
 * only the tint stays when without_backdrop takes the grey out again. */
#define BACKDROP_GREY 0.5f

INLINE Vec without_backdrop(Vec color, real alpha)
{
    Vec rest = vec_sub(color, grey(BACKDROP_GREY * (1.0f - alpha)));
    return vec(maximum(rest.x, R(0.0f)), maximum(rest.y, R(0.0f)), maximum(rest.z, R(0.0f)));
}

STRUCT(Background) {
    Vec color;
    real alpha;
    real nearness; /* the floor's, or 0 */
};

INLINE Background background_at(Look look, Lens lens, ShadowMap map, bool has_sky, real x, real y)
{
    Vec offset = pixel_offset(lens, x, y), ray = vec_add(vec_of(lens.forward), offset);
    Background behind;
    behind.color = grey(R(BACKDROP_GREY));
    behind.alpha = behind.nearness = R(0.0f);
    if (has_sky) {
        behind.color = sky_color(look, vec_normalize(ray));
        behind.alpha = R(1.0f);
    }
    if (look.floor_shadow > 0.0f) {
        Vec start = vec_add(vec_of(lens.eye), vec_scale(offset, R(lens.ortho_depth)));
        if (lens.ortho_depth > 0.0f)
            ray = vec_of(lens.forward);
        real depth = (look.floor_height - start.y) / ray.y;
        mask on_floor = both(ray.y < R(0.0f), both(depth > R(lens.near), depth < R(lens.far)));
        behind.nearness = choose(on_floor, nearness_of(lens, depth), R(0.0f));
        if (look.sun.soft.texel > 0.0f) {
            real shadow = look.floor_shadow * soft_shadow(look.sun, map, vec_add(start, vec_scale(ray, depth)), on_floor);
            behind.color = vec_scale(behind.color, 1.0f - shadow);
            behind.alpha = lerp(behind.alpha, R(1.0f), shadow);
        }
    }
    return behind;
}

STRUCT(Fog) {
    Vec color;  /* premultiplied */
    real clear; /* how much of the surface shows through */
};

INLINE Fog add_fog(Fog fog, Vec color, real density)
{
    fog.color = vec_lerp(fog.color, color, density);
    fog.clear *= 1.0f - density;
    return fog;
}

INLINE Fog fog_at(Look look, Lens lens, Vec point)
{
    real depth = depth_of(lens, point);
    Fog fog;
    fog.color = grey(R(0.0f));
    fog.clear = R(1.0f);
    if (look.mist_strength > 0.0f)
        fog = add_fog(fog, vec_of(look.mist_color), look.mist_strength * (1.0f - ramp(look.mist, point.y)));
    if (look.fog_strength > 0.0f)
        fog = add_fog(fog, vec_of(look.fog_color), look.fog_strength * ramp(look.fog, depth));
    if (look.far_fog.rate > 0.0f && any_lane(depth > R(look.far_fog.start))) {
        Vec far = vec_of(look.far_fog_color);
        if (look.far_fog_is_sky > 0.0f)
            far = haze_color(look, vec_normalize(vec_sub(point, vec_of(lens.eye))));
        fog = add_fog(fog, far, ramp(look.far_fog, depth));
    }
    return fog;
}
