/* A surface's light under the look, in linear light. See docs/scenes.md. */

/* One of a material's six gradients. */
INLINE Vec gradient_color(Gradient gradient, Vec point)
{
    return vec_lerp(vec_of(gradient.from), vec_of(gradient.to), saturate(vec_dot(point, vec_of(gradient.direction)) + gradient.offset));
}

STRUCT(SurfacePoint) {
    Vec color, facing, point;
    real sun; /* its sun_visibility */
};

/* A material's Finish at one point, after its maps. */
STRUCT(Reflectance) {
    Vec emission;
    real metal, roughness, occlusion, transmission;
};

/* What leaves a surface. */
STRUCT(Radiance) {
    Vec reflected, emitted;
    Vec through; /* the share of what lies behind it */
};

INLINE Radiance unlit_radiance(Vec color)
{
    Radiance light;
    light.reflected = light.through = grey(R(0.0f));
    light.emitted = color;
    return light;
}

INLINE Vec albedo_of(Look look, Vec color)
{
    return vec_mul(vec_lerp(grey(luminance(color)), color, R(look.saturation)), vec_of(look.tint));
}

INLINE real half_lambert(Look look, Vec facing)
{
    real wrapped = 0.5f * vec_dot(facing, vec_of(look.to_sun)) + 0.5f;
    return wrapped * wrapped;
}

INLINE Vec sunlight_on(Look look, SurfacePoint surface)
{
    real strength = half_lambert(look, surface.facing);
    if (look.toon_steps > 0.0f) {
        real level = strength * look.toon_steps;
        strength = (round_down(level) + saturate((fraction(level) - 0.5f) * 24.0f + 0.5f)) / look.toon_steps;
    }
    return vec_mul(vec_scale(vec_of(look.sunlight), strength), vec_lerp(vec_of(look.shadow_color), grey(R(1.0f)), surface.sun));
}

INLINE Vec ambient_on(Look look, Vec facing)
{
    return vec_lerp(vec_of(look.bounce), vec_of(look.ambient), 0.5f * facing.y + 0.5f);
}

/* The first half of tone mapping. Lit colours level off from 0.6, so that white keeps its form. */
INLINE Vec roll_off(Vec color)
{
    real peak = maximum(brightest(color), R(0.6f)), excess = peak - 0.6f;
    return vec_scale(color, 1.0f - excess * excess / ((excess + 0.45f) * peak));
}

INLINE Radiance matte_radiance(Look look, Lens lens, SurfacePoint surface)
{
    real grazing = 1.0f - saturate(-vec_dot(surface.facing, ray_to(lens, surface.point)));
    Vec incoming = vec_add(sunlight_on(look, surface), ambient_on(look, surface.facing));
    Radiance light = unlit_radiance(grey(R(0.0f)));
    light.reflected = roll_off(vec_add(vec_mul(albedo_of(look, surface.color), incoming), vec_scale(vec_of(look.rim), grazing * grazing * grazing)));
    return light;
}

/* What a mirror shows: the sky over darker ground. Metal looks like paint without contrast, so the
 * sunlight also lies in an upright band. Roughness blurs both, and ends at a matte surface's light. */
INLINE Vec environment(Look look, Vec mirrored, real roughness, Vec matte_light)
{
    real blur = roughness * roughness, aside = vec_dot(mirrored, vec_of(look.across_sun));
    real above = smooth_step(saturate(0.5f + mirrored.y / (0.06f + 3.0f * blur)));
    real band = smooth_step(saturate(0.5f + (0.3f - absolute(aside)) / (0.1f + 3.0f * blur)));
    Vec sky = vec_scale(vec_add(haze_color(look, mirrored), ambient_on(look, mirrored)), 0.2f + 0.55f * above);
    Vec sharp = vec_add(sky, vec_scale(vec_of(look.sunlight), band * (0.6f + 0.6f * above) + 0.25f * half_lambert(look, mirrored)));
    return vec_lerp(sharp, matte_light, blur * (2.0f - blur));
}

/* The sun's highlight: GGX with Kelemen's visibility, times the cosine and pi. The sun has a size,
 * so even a mirror's highlight covers some pixels. */
INLINE real highlight(Look look, Vec facing, Vec ray, real roughness)
{
    Vec halfway = vec_sub(vec_of(look.to_sun), ray);
    real squared_length = vec_dot(halfway, halfway) + 1e-6f, along = vec_dot(facing, halfway);
    real spread = roughness * roughness * roughness * roughness + 0.001f;
    real falloff = along * along / squared_length * (spread - 1.0f) + 1.0f;
    return saturate(vec_dot(facing, vec_of(look.to_sun))) * spread / (falloff * falloff * maximum(squared_length, R(0.4f)));
}

/* With no metal, smoothness or transmission, this is matte_radiance. */
INLINE Radiance finished_radiance(Look look, Lens lens, SurfacePoint surface, Reflectance finish)
{
    Vec ray = ray_to(lens, surface.point), albedo = albedo_of(look, surface.color), white = grey(R(1.0f));
    real towards = -vec_dot(surface.facing, ray), grazing = 1.0f - saturate(towards), cubed = grazing * grazing * grazing;
    real smoothness = 1.0f - finish.roughness;
    Vec base_reflectance = vec_lerp(grey(0.04f * saturate(3.0f * smoothness)), albedo, finish.metal);
    Vec fresnel = vec_lerp(base_reflectance, white, cubed * grazing * grazing * smoothness * smoothness);

    Vec incoming = vec_add(vec_scale(sunlight_on(look, surface), 0.5f + 0.5f * finish.occlusion), vec_scale(ambient_on(look, surface.facing), finish.occlusion));
    Vec mirrored = vec_scale(environment(look, vec_add(ray, vec_scale(surface.facing, 2.0f * towards)), finish.roughness, incoming), lerp(finish.occlusion, R(1.0f), finish.roughness * finish.roughness));
    Vec entering = vec_scale(vec_mul(albedo, vec_sub(white, fresnel)), 1.0f - finish.metal);
    /* Nothing is blurred through frosted glass, so it turns milky instead. */
    real clear = finish.transmission * (1.0f - 0.6f * finish.roughness * finish.roughness);
    Vec diffuse = vec_scale(vec_mul(entering, incoming), 1.0f - clear);
    Vec rim = vec_scale(vec_of(look.rim), cubed * finish.occlusion * (1.0f - finish.metal * smoothness));
    real glint = highlight(look, surface.facing, ray, finish.roughness) * surface.sun * saturate(2.0f * smoothness);

    Radiance light;
    light.reflected = vec_add(roll_off(vec_add(vec_add(diffuse, rim), vec_mul(fresnel, mirrored))), vec_mul(base_reflectance, vec_scale(vec_of(look.sunlight), glint / (1.0f + glint * brightest(base_reflectance) * 0.25f))));
    light.emitted = finish.emission;
    light.through = vec_saturate(vec_scale(entering, clear));
    return light;
}

/* This also keeps a damaged model's infinities out of the bloom. */
INLINE real clamp_light(real light)
{
    return minimum(maximum(light, R(0.0f)), R(64.0f));
}

/* A fragment, to be blended as color + through * behind. */
STRUCT(Shaded) {
    Vec color, through;
    real occludable; /* the share of its colour that ambient occlusion may take */
};

/* Adds the mirage's glow and the fog. */
INLINE Shaded shade_fragment(Look look, Lens lens, Radiance light, Vec point, real glow)
{
    Fog fog = fog_at(look, lens, point);
    Vec own = vec_add(vec_add(light.reflected, light.emitted), vec_scale(vec_of(look.glow), glow));
    Vec color = vec_add(vec_scale(own, fog.clear), vec_mul(fog.color, vec_sub(grey(R(1.0f)), light.through)));
    Shaded shaded;
    shaded.color = vec(clamp_light(color.x), clamp_light(color.y), clamp_light(color.z));
    shaded.through = light.through;
    shaded.occludable = saturate(brightest(light.reflected) * fog.clear / (brightest(color) + 1e-6f));
    return shaded;
}

INLINE Shaded plain_fragment(Vec color, real glow)
{
    Shaded shaded;
    shaded.color = vec_saturate(with_glow(color, glow));
    shaded.through = grey(R(0.0f));
    shaded.occludable = R(0.0f);
    return shaded;
}

/* A shaft's opacity follows the ray's length inside it, which is 0 at its outline. */
INLINE real shaft_opacity(Lens lens, Vec point, Vec facing)
{
    real towards = vec_dot(facing, ray_to(lens, point));
    return towards * towards * smooth_step(saturate(absolute(towards)));
}

INLINE Shaded with_opacity(Shaded shaded, real alpha)
{
    shaded.color = vec_scale(shaded.color, saturate(alpha));
    shaded.through = vec_lerp(grey(R(1.0f)), shaded.through, saturate(alpha));
    return shaded;
}

/* One alpha cannot tint what lies behind, so it takes the mean. */
INLINE real transparency_of(Vec through)
{
    return (through.x + through.y + through.z) / 3.0f;
}
