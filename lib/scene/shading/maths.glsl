/* Maths for the shading, which gives the same bits on every CPU. */

STRUCT(Vec) {
    real x, y, z;
};

INLINE Vec vec(real x, real y, real z)
{
    Vec v;
    v.x = x;
    v.y = y;
    v.z = z;
    return v;
}

INLINE Vec vec_of(Float3 t)
{
    return vec(R(t.x), R(t.y), R(t.z));
}

INLINE Vec vec_add(Vec a, Vec b)
{
    return vec(a.x + b.x, a.y + b.y, a.z + b.z);
}

INLINE Vec vec_sub(Vec a, Vec b)
{
    return vec(a.x - b.x, a.y - b.y, a.z - b.z);
}

INLINE Vec vec_mul(Vec a, Vec b)
{
    return vec(a.x * b.x, a.y * b.y, a.z * b.z);
}

INLINE Vec vec_scale(Vec v, real factor)
{
    return vec(v.x * factor, v.y * factor, v.z * factor);
}

INLINE real vec_dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE Vec vec_normalize(Vec v)
{
    return vec_scale(v, 1.0f / square_root(vec_dot(v, v) + 1e-30f));
}

INLINE real lerp(real from, real to, real t)
{
    return from + (to - from) * t;
}

INLINE Vec vec_lerp(Vec from, Vec to, real t)
{
    return vec(lerp(from.x, to.x, t), lerp(from.y, to.y, t), lerp(from.z, to.z, t));
}

/* NaN gives 0. */
INLINE real saturate(real value)
{
    return minimum(maximum(value, R(0.0f)), R(1.0f));
}

INLINE Vec vec_saturate(Vec v)
{
    return vec(saturate(v.x), saturate(v.y), saturate(v.z));
}

INLINE real fraction(real value)
{
    return value - round_down(value);
}

INLINE real smooth_step(real t)
{
    return t * t * (3.0f - 2.0f * t);
}

INLINE real ramp(Ramp step, real value)
{
    return smooth_step(saturate((value - step.start) * step.rate));
}

INLINE Vec vec_choose(mask where, Vec chosen, Vec otherwise)
{
    return vec(choose(where, chosen.x, otherwise.x), choose(where, chosen.y, otherwise.y), choose(where, chosen.z, otherwise.z));
}

INLINE Vec grey(real level)
{
    return vec(level, level, level);
}

INLINE real brightest(Vec color)
{
    return maximum(maximum(color.x, color.y), color.z);
}

INLINE real luminance(Vec color)
{
    return 0.2126f * color.x + 0.7152f * color.y + 0.0722f * color.z;
}

/* Reduces the angle to half a turn round a zero crossing, where a polynomial is within 1e-6. */
INLINE real cosine_of_turns(real turns)
{
    real x = absolute(fraction(turns) - 0.5f) - 0.25f;
    real x2 = x * x;
    return x * (6.28316405f - 41.3371427f * x2) + (x * x2 * x2) * (81.3407776f - 70.9935029f * x2);
}

/* cos(radians + phase). */
INLINE real cosine(real radians, float phase)
{
    return cosine_of_turns(radians * 0.159154943f + phase * 0.159154943f);
}

INLINE real sine(real radians, float phase)
{
    return cosine(radians, phase - 1.57079633f);
}

/* A polynomial in the square root, within 0.04 of an 8-bit level. */
INLINE real to_srgb(real light)
{
    real x = saturate(light);
    real s = square_root(x);
    real curve = (-0.0422312511f + 1.57525114f * s) +
                 x * ((-1.89930095f + 3.89777183f * s) + x * ((-5.00194487f + 3.41762986f * s) + x * -0.947324554f));
    return choose(x < R(0.0031308f), x * 12.92f, curve);
}
