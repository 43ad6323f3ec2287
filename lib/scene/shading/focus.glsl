/* Depth of field. Radii are in pixels of half the frame's size, and negative before the focus. */

INLINE real blur_radius(Look look, Lens lens, real nearness)
{
    real per_depth = nearness;
    if (lens.ortho_depth > 0.0f)
        per_depth = 1.0f / maximum(lens.far - nearness, R(lens.near));
    real radius = look.blur * maximum(1.0f - look.focus * per_depth, R(-RFX_NEAR_BLUR));
    return minimum(maximum(radius, R(-RFX_WIDEST_BLUR)), R(RFX_WIDEST_BLUR));
}

/* How much of the blurred picture replaces the sharp one. Its half size is itself a small blur. */
INLINE real blurriness_of(real radius)
{
    return saturate(1.5f * absolute(radius) - 0.2f);
}

/* Weighted sums: of the near things that spread over a pixel, and of all else within its blur. */
STRUCT(Gathered) {
    Pixel front, back;
    real front_weight, back_weight;
};

INLINE Pixel scale_pixel(Pixel pixel, real factor)
{
    pixel.color = vec_scale(pixel.color, factor);
    pixel.alpha *= factor;
    return pixel;
}

INLINE Pixel add_pixel(Pixel sum, Pixel pixel, real weight)
{
    sum.color = vec_add(sum.color, vec_scale(pixel.color, weight));
    sum.alpha += pixel.alpha * weight;
    return sum;
}

INLINE Gathered nothing_gathered(real zero)
{
    Gathered sum;
    sum.front.color = sum.back.color = grey(zero);
    sum.front.alpha = sum.back.alpha = sum.front_weight = sum.back_weight = zero;
    return sum;
}

/* A nearer tap counts if its own blur reaches the centre. A farther one counts within the centre's,
 * so that a background never spills over what is sharp. */
INLINE Gathered gather_tap(Gathered sum, real centre_radius, FocusTap tap, Pixel pixel, real radius)
{
    real disc = absolute(minimum(radius, centre_radius)) + 0.5f;
    real weight = saturate((disc - tap.distance) * (1.0f / tap.spacing) + 0.5f) * (tap.spacing * tap.spacing / 3.14159265f) / (disc * disc);
    real in_front = weight * saturate(-radius - absolute(centre_radius) - 0.25f);
    sum.front = add_pixel(sum.front, pixel, in_front);
    sum.back = add_pixel(sum.back, pixel, weight - in_front);
    sum.front_weight += in_front;
    sum.back_weight += weight - in_front;
    return sum;
}

/* `pixel` is times `weight`, which is small where it is sharp. So enlarging it does not smear a
 * sharp thing over the blurred pixels beside it. */
STRUCT(Blurred) {
    Pixel pixel;
    real weight;
    real cover; /* by near things */
};

INLINE Blurred finish_gathering(Gathered sum, real centre_radius)
{
    Blurred blurred;
    blurred.cover = saturate(sum.front_weight);
    blurred.weight = blurriness_of(centre_radius) + blurred.cover + 0.02f;
    blurred.pixel = add_pixel(scale_pixel(sum.back, blurred.weight * (1.0f - blurred.cover) / sum.back_weight), sum.front,
                              blurred.weight / maximum(sum.front_weight, R(1.0f)));
    return blurred;
}

INLINE Pixel with_blur(Pixel sharp, real blurriness, Blurred blurred)
{
    Pixel soft = scale_pixel(blurred.pixel, 1.0f / blurred.weight);
    soft.color = tone_map(soft.color);
    real share = saturate(blurriness + 4.0f * blurred.cover);
    return add_pixel(scale_pixel(sharp, 1.0f - share), soft, share);
}
