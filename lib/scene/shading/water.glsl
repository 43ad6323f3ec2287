/* Water: a level surface that ripples, and mirrors the scene. */

STRUCT(Ripples) {
    Vec facing;
    real roughness; /* the slope of the waves that are too small for the pixel to show */
};

/* Each wave is as steep as the next, and bends it, so that no pattern repeats. */
INLINE Ripples ripples_at(Water water, Lens lens, float height, Vec point, Vec ray)
{
    Ripples found;
    found.facing = vec(R(0.0f), R(1.0f), R(0.0f));
    found.roughness = R(0.0f);
    if (height == 0.0f)
        return found;
    /* Waves that would be too steep grow longer instead. */
    float shrink = height > 0.1f ? 0.1f / height : 1.0f, slope = 0.5f * height * shrink;
    real pixel = divisor_at(lens, depth_of(lens, point)) * (lens.per_pixel * shrink);
    real stretch = 1.0f / maximum(absolute(ray.y), R(0.005f)), bend = R(0.0f);
    for (int i = 0; i < RFX_WAVES; i++) {
        Wave wave = water.waves[i];
        real turns_in_pixel = pixel * (wave.frequency + absolute(wave.across * ray.x + wave.along * ray.z) * stretch);
        real shown = saturate(1.6f - 4.0f * turns_in_pixel);
        real crest = shown * cosine_of_turns((point.x * wave.across + point.z * wave.along) * shrink + wave.phase + bend);
        found.facing.x += crest * (wave.across * slope / wave.frequency);
        found.facing.z += crest * (wave.along * slope / wave.frequency);
        found.roughness += 1.0f - shown * shown;
        bend = 0.2f * crest - 0.5f * bend;
    }
    found.facing = vec_normalize(found.facing);
    found.roughness = square_root(found.roughness) * (0.7f * slope);
    return found;
}

INLINE Vec mirror_row(MirrorImage image, real x, real row)
{
    Texels left = mirror_texel(image, round_down(x), row), right = mirror_texel(image, round_down(x) + 1.0f, row);
    return vec_lerp(vec(texel_of(left, 0), texel_of(left, 1), texel_of(left, 2)),
                    vec(texel_of(right, 0), texel_of(right, 1), texel_of(right, 2)), fraction(x));
}

INLINE Vec mirror_at(Water water, MirrorImage image, real x, real y)
{
    x = minimum(maximum(x, R(0.0f)), R(water.width - 1.0f));
    y = minimum(maximum(y, R(0.0f)), R(water.height - 1.0f));
    return vec_lerp(mirror_row(image, x, round_down(y)), mirror_row(image, x, round_down(y) + 1.0f), fraction(y));
}

/* What is mirrored is taken to lie this share of the water's depth beyond it. */
#define MIRRORED_DISTANCE 0.5f

/* Rough water draws a reflection out into an upright streak. */
INLINE Vec reflection_at(Water water, MirrorImage image, Lens lens, Vec point, Vec mirrored, real roughness)
{
    real distance = MIRRORED_DISTANCE * depth_of(lens, point);
    Vec at = project(water.lens, vec_add(point, vec_scale(mirrored, distance)));
    real reach = 2.0f * roughness * distance / (divisor_at(water.lens, maximum(at.z, R(1e-6f))) * water.lens.per_pixel);
    if (!any_lane(reach > R(0.0f)))
        return mirror_at(water, image, at.x, at.y);
    Vec inner = vec_add(mirror_at(water, image, at.x, at.y - 0.35f * reach), mirror_at(water, image, at.x, at.y + 0.35f * reach));
    Vec outer = vec_add(mirror_at(water, image, at.x, at.y - 1.15f * reach), mirror_at(water, image, at.x, at.y + 1.15f * reach));
    /* With no reach this is exactly one lookup. */
    return vec_scale(vec_lerp(inner, outer, R(0.35f)), R(0.5f));
}

/* Water mirrors more at a grazing angle, but at a `reflect` of 1 it mirrors all. */
INLINE Radiance with_reflection(Look look, Lens lens, MirrorImage image, Finish finish, Radiance light, Vec point, Vec facing)
{
    Vec ray = ray_to(lens, point);
    Ripples ripples = ripples_at(look.water, lens, finish.ripple, point, ray);
    real towards = -vec_dot(ray, ripples.facing);
    Vec mirrored = vec_add(ray, vec_scale(ripples.facing, 2.0f * towards));
    mirrored.y = absolute(mirrored.y);

    real off_level = absolute(point.y - look.water.lens.lowest);
    Vec seen = grey(R(0.0f));
    if (look.water.width == 0.0f || any_lane(off_level > R(look.water.tolerance)))
        seen = sky_color(look, mirrored);
    if (look.water.width > 0.0f)
        seen = vec_choose(off_level > R(look.water.tolerance), seen, reflection_at(look.water, image, lens, point, mirrored, ripples.roughness));

    real share = finish.reflect / (finish.reflect + (1.0f - finish.reflect) * (0.4f + 4.0f * saturate(towards)));
    share *= saturate(10.0f * facing.y - 8.5f);
    light.reflected = vec_scale(light.reflected, 1.0f - share);
    light.through = vec_scale(light.through, 1.0f - share);
    light.emitted = vec_lerp(light.emitted, seen, share);
    return light;
}
