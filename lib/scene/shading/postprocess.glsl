/* Postprocessing: edge antialiasing, bloom and dither. */

/* This also keeps a damaged model's infinities out of the bloom. */
INLINE real clamp_light(real light)
{
    return minimum(maximum(light, R(0.0f)), R(64.0f));
}

/* The value that edges are detected in: roughly perceptual luma, plus some alpha. */
INLINE real edge_luma(Vec color, real alpha)
{
    return square_root(luminance(vec_saturate(color))) + 0.25f * alpha;
}

INLINE real luma_range(LumaCursor cursor)
{
    real middle = luma_at(cursor, 0, 0), up = luma_at(cursor, 0, -1), dy = luma_at(cursor, 0, 1);
    real left = luma_at(cursor, -1, 0), right = luma_at(cursor, 1, 0);
    return maximum(maximum(maximum(up, dy), maximum(left, right)), middle) -
           minimum(minimum(minimum(up, dy), minimum(left, right)), middle);
}

INLINE mask is_on_edge(LumaCursor cursor)
{
    return luma_range(cursor) > R(0.035f);
}

/* Which neighbour an edge pixel is blended with, and by how much. */
STRUCT(EdgeBlend) {
    mask horizontal;  /* the edge is horizontal, so the neighbour is above or below */
    mask before; /* the neighbour is above or to the left */
    real weight;
};

/* The luma `along` pixels along the edge, and `aside` pixels to its side. */
INLINE real luma_along_edge(LumaCursor cursor, mask horizontal, int along, int aside)
{
    return choose(horizontal, luma_at(cursor, along, aside), luma_at(cursor, aside, along));
}

/* The size of the luma's second derivative along (dx, dy), summed over 3x3 pixels. */
INLINE real curvature(LumaCursor cursor, int dx, int dy)
{
    real bend = R(0.0f);
    for (int line = -1; line <= 1; line++) {
        int x = line * dy, y = line * dx;
        bend += absolute(luma_at(cursor, x - dx, y - dy) + luma_at(cursor, x + dx, y + dy) - 2.0f * luma_at(cursor, x, y));
    }
    return bend;
}

STRUCT(StepEnd) {
    real distance, change;
};

/* Searches along a stair step for its end, where the mean luma of its two sides changes. */
INLINE StepEnd step_end(LumaCursor cursor, EdgeBlend edge, int direction, real mean, real threshold)
{
    StepEnd end;
    end.distance = R(12.0f);
    end.change = R(0.0f);
    for (int distance = 10; distance > 0; distance--) {
        real beside = choose(edge.before, luma_along_edge(cursor, edge.horizontal, direction * distance, -1), luma_along_edge(cursor, edge.horizontal, direction * distance, 1));
        real change = 0.5f * (luma_along_edge(cursor, edge.horizontal, direction * distance, 0) + beside) - mean;
        mask ended = absolute(change) >= threshold;
        end.distance = choose(ended, R_OF_INT(distance), end.distance);
        end.change = choose(ended, change, end.change);
    }
    return end;
}

/* As in FXAA: finds the stair step's ends, and from them how much of the pixel the edge covers. */
INLINE EdgeBlend edge_blend_at(LumaCursor cursor)
{
    EdgeBlend edge;
    edge.weight = R(0.0f);
    edge.horizontal = curvature(cursor, 0, 1) >= curvature(cursor, 1, 0);
    real middle = luma_at(cursor, 0, 0);
    real before = luma_along_edge(cursor, edge.horizontal, 0, -1), after = luma_along_edge(cursor, edge.horizontal, 0, 1);
    edge.before = absolute(before - middle) >= absolute(after - middle);
    real other = choose(edge.before, before, after);
    real mean = 0.5f * (middle + other), threshold = 0.25f * absolute(other - middle);

    StepEnd back = step_end(cursor, edge, -1, mean, threshold), forward = step_end(cursor, edge, 1, mean, threshold);
    real nearer_change = choose(back.distance < forward.distance, back.change, forward.change);
    real coverage = 0.5f - (minimum(back.distance, forward.distance) - 0.5f) / (back.distance + forward.distance - 1.0f);
    coverage = choose(nearer_change * (middle - mean) < R(0.0f), coverage, R(0.0f));

    /* A speck or a one-pixel step has no length, so blend by how much it stands out. */
    real around = 0.25f * (before + after + luma_along_edge(cursor, edge.horizontal, -1, 0) + luma_along_edge(cursor, edge.horizontal, 1, 0));
    real isolation = smooth_step(saturate(absolute(around - middle) / (luma_range(cursor) + 1e-6f)));
    edge.weight = choose(is_on_edge(cursor), maximum(coverage, 0.45f * isolation), R(0.0f));
    return edge;
}

/* The light above the bloom's threshold, with a soft knee. */
INLINE Vec bloom_bright_pass(Look look, Vec color)
{
    float knee = 0.5f * look.bloom_threshold + 1e-4f;
    real brightest = maximum(maximum(color.x, color.y), color.z);
    real into_knee = minimum(maximum(brightest - (look.bloom_threshold - knee), R(0.0f)), R(2.0f * knee));
    real excess = maximum(into_knee * into_knee * (0.25f / knee), brightest - look.bloom_threshold);
    return vec_scale(color, look.bloom * excess / maximum(brightest, R(1e-4f)));
}

/* Bloom over a transparent background is as opaque as it is bright. */
INLINE real bloom_alpha(real alpha, real light)
{
    return maximum(alpha, saturate(light));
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
