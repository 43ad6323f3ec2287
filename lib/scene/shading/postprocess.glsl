/* From the lit frame to pixels: smoothed edges, bloom and dither. */

/* This also keeps a damaged model's infinities out of the bloom. */
INLINE real bounded(real light)
{
    return lesser(greater(light, R(0.0f)), R(64.0f));
}

/* What edges are found in: about what the eye sees, with coverage counting too. */
INLINE real contrast_of(Vec color, real alpha)
{
    return square_root(luminance(vec_saturated(color))) + 0.25f * alpha;
}

INLINE real contrast_range(Spot spot)
{
    real middle = contrast_at(spot, 0, 0), up = contrast_at(spot, 0, -1), down = contrast_at(spot, 0, 1);
    real left = contrast_at(spot, -1, 0), right = contrast_at(spot, 1, 0);
    return greater(greater(greater(up, down), greater(left, right)), middle) -
           lesser(lesser(lesser(up, down), lesser(left, right)), middle);
}

INLINE mask is_on_edge(Spot spot)
{
    return contrast_range(spot) > R(0.035f);
}

/* Which neighbour a pixel on an edge takes some of, and how much. */
STRUCT(Smoothing) {
    mask level;  /* the edge runs across, so the neighbour is above or below */
    mask before; /* the neighbour is above or to the left */
    real share;
};

/* `along` pixels along the edge, and `aside` pixels off it. */
INLINE real contrast_by_edge(Spot spot, mask level, int along, int aside)
{
    return choose(level, contrast_at(spot, along, aside), contrast_at(spot, aside, along));
}

/* How sharply the contrast bends down the 3x3 pixels, or across them. */
INLINE real bend_of(Spot spot, int across, int down)
{
    real bend = R(0.0f);
    for (int line = -1; line <= 1; line++) {
        int x = line * down, y = line * across;
        bend += magnitude(contrast_at(spot, x - across, y - down) + contrast_at(spot, x + across, y + down) - 2.0f * contrast_at(spot, x, y));
    }
    return bend;
}

STRUCT(StepEnd) {
    real distance, change;
};

/* Follows a stair step of the edge, one way, to where the mean of its two sides changes. */
INLINE StepEnd step_end(Spot spot, Smoothing edge, int way, real mean, real least_change)
{
    StepEnd end;
    end.distance = R(12.0f);
    end.change = R(0.0f);
    for (int distance = 10; distance > 0; distance--) {
        real beside = choose(edge.before, contrast_by_edge(spot, edge.level, way * distance, -1), contrast_by_edge(spot, edge.level, way * distance, 1));
        real change = 0.5f * (contrast_by_edge(spot, edge.level, way * distance, 0) + beside) - mean;
        mask ended = magnitude(change) >= least_change;
        end.distance = choose(ended, R_OF_INT(distance), end.distance);
        end.change = choose(ended, change, end.change);
    }
    return end;
}

/* Takes the true edge to run through the middles of its stair steps, and finds what it cuts off. */
INLINE Smoothing smoothing_at(Spot spot)
{
    Smoothing edge;
    edge.share = R(0.0f);
    edge.level = bend_of(spot, 0, 1) >= bend_of(spot, 1, 0);
    real middle = contrast_at(spot, 0, 0);
    real before = contrast_by_edge(spot, edge.level, 0, -1), after = contrast_by_edge(spot, edge.level, 0, 1);
    edge.before = magnitude(before - middle) >= magnitude(after - middle);
    real other = choose(edge.before, before, after);
    real mean = 0.5f * (middle + other), least_change = 0.25f * magnitude(other - middle);

    StepEnd back = step_end(spot, edge, -1, mean, least_change), on = step_end(spot, edge, 1, mean, least_change);
    real nearer_change = choose(back.distance < on.distance, back.change, on.change);
    real cut = 0.5f - (lesser(back.distance, on.distance) - 0.5f) / (back.distance + on.distance - 1.0f);
    cut = choose(nearer_change * (middle - mean) < R(0.0f), cut, R(0.0f));

    /* A speck, or a step of one pixel, has no length to go by. */
    real around = 0.25f * (before + after + contrast_by_edge(spot, edge.level, -1, 0) + contrast_by_edge(spot, edge.level, 1, 0));
    real lone = eased(saturated(magnitude(around - middle) / (contrast_range(spot) + 1e-6f)));
    edge.share = choose(is_on_edge(spot), greater(cut, 0.45f * lone), R(0.0f));
    return edge;
}

/* The light that bleeds: what passes the threshold, over a soft knee. */
INLINE Vec bloom_source(Look look, Vec color)
{
    float knee = 0.5f * look.bloom_threshold + 1e-4f;
    real brightest = greater(greater(color.x, color.y), color.z);
    real into_knee = lesser(greater(brightest - (look.bloom_threshold - knee), R(0.0f)), R(2.0f * knee));
    real excess = greater(into_knee * into_knee * (0.25f / knee), brightest - look.bloom_threshold);
    return vec_scaled(color, look.bloom * excess / greater(brightest, R(1e-4f)));
}

/* The binomial filter 1 5 10 10 5 1, which halves a level of the blur pyramid. */
INLINE float blur_weight(int tap)
{
    return (tap % 5 == 0 ? 1.0f : tap % 3 == 1 ? 5.0f : 10.0f) / 32.0f;
}

/* The two steps that double a level, each between the nearer of two values and the other. */
INLINE float enlarged_down(float near, float far)
{
    return (3.0f * near + far) * (1.0f / 16.0f);
}

INLINE float enlarged_across(float near, float far)
{
    return 3.0f * near + far;
}

/* Bloom over nothing is as opaque as it is bright. */
INLINE real alpha_under(real alpha, real light)
{
    return greater(alpha, saturated(light));
}

/* A level of the blur pyramid, with the wider one above it. */
INLINE real bloom_mix(real level, real wider)
{
    return between(level, wider, R(0.7f));
}

/* From -0.5 to 0.5 of an 8-bit level, spread evenly over neighbouring pixels, against banding. */
INLINE real dither_at(real x, real y)
{
    return fraction(x * 0.754877666f + y * 0.569840291f) - 0.5f;
}

INLINE Vec straightened(Vec premultiplied, real alpha)
{
    return vec_scaled(premultiplied, 1.0f / greater(alpha, R(1e-6f)));
}

/* Its whole part is the 8-bit level. */
INLINE real level_of(real value, real dither)
{
    return lesser(value * 255.0f + (dither + 0.5f), R(255.0f));
}
