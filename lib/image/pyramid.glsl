/* The filters between the levels of a pyramid, for the CPU and the GPU. */

/* The binomial filter 1 5 10 10 5 1, for downsampling. */
INLINE float blur_weight(int tap)
{
    return (tap % 5 == 0 ? 1.0f : tap % 3 == 1 ? 5.0f : 10.0f) / 32.0f;
}

/* The two steps of a bilinear 2x upsample. The first also divides by both steps' weights. */
INLINE float upsample_y(float near, float far)
{
    return (3.0f * near + far) * (1.0f / 16.0f);
}

INLINE float upsample_x(float near, float far)
{
    return 3.0f * near + far;
}
