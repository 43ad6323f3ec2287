/* Postprocessing: tone mapping, ambient occlusion, bloom and dither. */

INLINE real mapped_channel(real light, real per_peak, real kept)
{
    real level = lerp(R(1.0f), square_root(lerp(light * per_peak, minimum(light, R(1.0f)), R(0.33f))), kept);
    return level * level;
}

/* The second half of tone mapping. Past 1 a colour pales as it gets brighter, in roughly sRGB
 * values, since in linear light orange would turn pink. A third of plain clipping lets a flame
 * lean to yellow, as the eye expects. */
INLINE Vec tone_map(Vec color)
{
    real peak = brightest(color);
    if (!any_lane(peak > R(1.0f)))
        return color;
    real per_peak = 1.0f / peak, kept = 1.0f / (0.88f + 0.12f * peak);
    return vec_choose(peak > R(1.0f), vec(mapped_channel(color.x, per_peak, kept), mapped_channel(color.y, per_peak, kept), mapped_channel(color.z, per_peak, kept)), color);
}

/* A pixel's nearness, and what turns differences from it into slopes and lengths. */
STRUCT(OcclusionCentre) {
    real nearness;
    real per_slope; /* for a tap one pixel away */
    real pixel;     /* a pixel's size there, in occlusion radii */
};

INLINE OcclusionCentre occlusion_centre(Look look, Lens lens, real nearness)
{
    OcclusionCentre centre;
    centre.nearness = nearness;
    real divisor = divisor_at(lens, 1.0f / maximum(nearness, R(1e-12f)));
    centre.per_slope = divisor / lens.per_pixel;
    if (lens.ortho_depth > 0.0f)
        centre.per_slope = 1.0f / (divisor * lens.per_pixel);
    centre.pixel = divisor * (lens.per_pixel / look.occlusion_radius);
    return centre;
}

/* How concave the surface is between two opposite taps, from 0 to about 1. On a plane their slopes
 * cancel. A tap beyond the radius counts for nothing, so that things far in front leave no halo. */
INLINE real concavity(OcclusionCentre centre, float distance, real one_side, real other_side)
{
    real per_slope = centre.per_slope * (1.0f / distance), reach = centre.pixel * distance;
    real a = (one_side - centre.nearness) * per_slope, b = (other_side - centre.nearness) * per_slope;
    real a_run = 1.0f + absolute(a), b_run = 1.0f + absolute(b);
    real angle = (a * b_run + b * a_run) / (a_run * b_run), rise = maximum(a, b);
    return saturate(angle - 0.08f) * saturate(1.0f - reach * reach * (1.0f + 0.25f * rise * rise));
}

/* A crease occludes many taps. A small thing in the air occludes one, and would get a dark halo. */
INLINE real without_deepest(real sum, real deepest)
{
    return (sum - deepest) * 1.25f;
}

/* For a blur of 3x5 pixels, in which each pattern of taps counts the same. */
INLINE float occlusion_row_weight(int dy)
{
    return (dy == -2 || dy == 2 ? 1.0f : 2.0f) / 24.0f;
}

/* The share of the light that is lost, from the blurred sum of the taps' concavities. */
INLINE real occlusion_from(Look look, real sum)
{
    real depth = sum * (look.occlusion * 0.45f);
    return depth / (1.0f + depth);
}

/* The light above the bloom's threshold, with a soft knee. */
INLINE Vec bloom_bright_pass(Look look, Vec color)
{
    float knee = 0.5f * look.bloom_threshold + 1e-4f;
    real peak = brightest(color);
    real into_knee = minimum(maximum(peak - (look.bloom_threshold - knee), R(0.0f)), R(2.0f * knee));
    real excess = maximum(into_knee * into_knee * (0.25f / knee), peak - look.bloom_threshold);
    return vec_scale(color, look.bloom * excess / maximum(peak, R(1e-4f)));
}

/* Premultiplied. */
STRUCT(Pixel) {
    Vec color;
    real alpha;
};

/* Occlusion is black laid over the pixel, so it also darkens a floor that is transparent. */
INLINE Pixel with_occlusion(Pixel pixel, real lost)
{
    pixel.color = vec_scale(pixel.color, 1.0f - lost);
    pixel.alpha = lerp(pixel.alpha, R(1.0f), lost);
    return pixel;
}

INLINE Pixel with_bloom(Pixel pixel, Vec bloom)
{
    pixel.color = tone_map(vec_add(pixel.color, bloom));
    return pixel;
}

/* Bloom and highlights over a transparent background are as opaque as they are bright. */
INLINE real alpha_for_light(Pixel pixel)
{
    return maximum(pixel.alpha, saturate(brightest(pixel.color)));
}

/* Mixes a level of the bloom pyramid with the next coarser one. */
INLINE real bloom_mix(real level, real coarser)
{
    return lerp(level, coarser, R(0.7f));
}

/* Low-discrepancy dither, from -0.5 to 0.5 of an 8-bit level. */
INLINE real dither_at(real x, real y)
{
    return fraction(x * 0.754877666f + y * 0.569840291f) - 0.5f;
}

INLINE Vec unpremultiply(Vec premultiplied, real alpha)
{
    return vec_scale(premultiplied, 1.0f / maximum(alpha, R(1e-6f)));
}

/* Truncating the result gives the 8-bit level. */
INLINE real quantize(real value, real dither)
{
    return minimum(value * 255.0f + (dither + 0.5f), R(255.0f));
}
