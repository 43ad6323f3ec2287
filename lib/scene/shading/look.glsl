/* The lit look: a sun, light from the sky and the ground, a rim, and the sky itself. */

INLINE Vec lit_color(Look look, Vec color, Vec normal, Vec point)
{
    Vec facing = vec_unit(normal);
    real sunward = 0.5f * vec_dot(facing, vec_of(look.to_sun)) + 0.5f;
    Vec ambient = vec_between(vec_of(look.groundlight), vec_of(look.skylight), 0.5f * facing.y + 0.5f);
    Vec light = vec_plus(vec_scaled(vec_of(look.sunlight), sunward * sunward), ambient);
    real grazing = 1.0f - saturated(vec_dot(facing, vec_unit(vec_minus(vec_of(look.eye), point))));
    return vec_plus(vec_times(color, light), vec_scaled(vec_of(look.rim), grazing * grazing * grazing));
}

INLINE Vec sky_color(Look look, Vec ray)
{
    real height = vec_unit(ray).y;
    real share = 1.0f - saturated(1.6f * magnitude(height));
    Vec pole = vec_between(vec_of(look.nadir), vec_of(look.zenith), choose(height > R(0.0f), R(1.0f), R(0.0f)));
    return vec_between(pole, vec_of(look.horizon), share * share * eased(share));
}

/* From -0.5 to 0.5 of an 8-bit level, spread evenly over neighbouring pixels, against banding. */
INLINE real dither_at(real x, real y)
{
    return fraction(x * 0.754877666f + y * 0.569840291f) - 0.5f;
}
