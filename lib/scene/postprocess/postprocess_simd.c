/* The postprocessing stages. The scalar loops are left for the compiler to vectorize. */
#include "image/gaussian.h"
#include "scene/postprocess/postprocess.h"
#include "scene/shading/prelude.h"

#include <stdlib.h>

/* Scratch rows 0 to 2 take the bloom's red, green and blue. */
enum { OCCLUSION_ROW = 3, SPARE_ROW, FIRST_BLURRED_ROW };

INLINE real load_at(const rfx_plane *plane, int x, int y)
{
    return (real)v_load(rfx_plane_row(plane, y) + x);
}

/* Adds up each `side` values of a row. */
static void add_runs(float *restrict out, const float *restrict values, int width, int side)
{
    for (int x = 0; x < width; x++)
        out[x] = values[x * side] + values[x * side + 1];
    for (int i = 2; i < side; i++)
        for (int x = 0; x < width; x++)
            out[x] += values[x * side + i];
}

static void resolve_plane(const rfx_postprocess_row *row, int c, int y)
{
    const rfx_postprocess *post = row->post;
    const int side = post->antialias, width = post->light[c].width;
    const bool is_packed = c < RFX_FULL_PLANES;
    float *sums = rfx_plane_row(row->scratch, SPARE_ROW), *out = rfx_plane_row(&post->light[c], y);
    for (int half = 0; half <= is_packed; half++) {
        for (int x = 0; x < width * side; x += LANES) {
            real sum = R(0);
            for (int i = 0; i < side; i++) {
                const real value = load_at(&post->samples[c], x, y * side + i);
                sum += is_packed ? unpack_fraction(value, half) : value;
            }
            v_store(sums + x, (vword)(sum / (float)(side * side)));
        }
        add_runs(is_packed ? rfx_plane_row(row->scratch, half) : out, sums, width, side);
    }
    for (int x = 0; is_packed && x < width; x += LANES)
        v_store(out + x, (vword)pack_fractions(saturate(load_at(row->scratch, x, 0)),
                                               saturate(load_at(row->scratch, x, 1))));
}

static void resolve(const rfx_postprocess_row *row)
{
    for (int c = 0; c < (row->y % 2 ? RFX_FULL_PLANES : RFX_LIGHT_PLANES); c++)
        if (rfx_plane_is_used(c, row->look, row->post->opaque))
            resolve_plane(row, c, c < RFX_FULL_PLANES ? row->y : row->y / 2);
}

static void occlusion(const rfx_postprocess_row *row)
{
    const rfx_postprocess *post = row->post;
    const rfx_plane *plane = &post->light[RFX_PLANE_NEARNESS];
    const Look look = *row->look;
    const Lens lens = *row->lens;
    for (int x = 0; x < plane->width; x += LANES) {
        const OcclusionCentre centre = occlusion_centre(look, lens, load_at(plane, x, row->y));
        real sum = R(0), deepest = R(0);
        /* Taps grow longer, so once one is out of reach the rest are too. */
        RFX_EACH (tap, post->taps[row->y % RFX_OCCLUSION_PATTERNS], RFX_OCCLUSION_TAPS) {
            if (!v_greater_bits(R(1), centre.pixel * tap->distance))
                break;
            const real one =
                concavity(centre, tap->distance, load_at(plane, x + tap->dx, row->y + tap->dy),
                          load_at(plane, x - tap->dx, row->y - tap->dy));
            sum += one;
            deepest = maximum(deepest, one);
        }
        v_store(rfx_plane_row(post->occlusion, row->y) + x, (vword)without_deepest(sum, deepest));
    }
}

static void blur_occlusion(const rfx_postprocess_row *row)
{
    const rfx_plane found = row->post->occlusion[0];
    const Look look = *row->look;
    float *out = rfx_plane_row(&row->post->occlusion[1], row->y);
    for (int x = 0; x < found.width; x += LANES) {
        real sum = R(0);
        for (int dy = -2; dy <= 2; dy++)
            sum += occlusion_row_weight(dy) *
                   (load_at(&found, x - 1, row->y + dy) + load_at(&found, x, row->y + dy) +
                    load_at(&found, x + 1, row->y + dy));
        v_store(out + x, (vword)occlusion_from(look, sum));
    }
}

/* Also copies the light to planes with room for the taps. */
static void measure_blur(const rfx_postprocess_row *row)
{
    const rfx_postprocess *post = row->post;
    const Look look = *row->look;
    const Lens lens = *row->lens;
    const int width = post->unblurred->width;
    for (int c = 0; c < (post->opaque ? 3 : 4); c++)
        memcpy(rfx_plane_row(&post->unblurred[c], row->y),
               rfx_plane_row(&post->light[RFX_PLANE_LIGHT + c], row->y),
               (size_t)width * sizeof(float));
    float *radii = rfx_plane_row(&post->unblurred[RFX_PLANE_RADIUS], row->y), widest = 0;
    real least = R(0);
    for (int x = 0; x < width; x += LANES) {
        const real radius =
            blur_radius(look, lens, load_at(&post->light[RFX_PLANE_NEARNESS], x, row->y));
        v_store(radii + x, (vword)radius);
        least = minimum(least, choose(v_lane_numbers() < width - x, radius, R(0)));
    }
    for (int lane = 0; lane < LANES; lane++)
        widest = fmaxf(widest, -least[lane]);
    post->near_radii[row->y] = widest;
}

static float widest_blur_over(const rfx_postprocess *post, int y, float most)
{
    const int reach = rfx_focus_reach(fminf(most, RFX_WIDEST_BLUR));
    float widest = 0;
    for (int other = RFX_MAX(y - reach, 0); other <= RFX_MIN(y + reach, post->blurred->height - 1);
         other++)
        if (rfx_focus_reach(post->near_radii[other]) >= abs(other - y))
            widest = fmaxf(widest, post->near_radii[other]);
    return widest;
}

/* A tap that is out of every reach adds exactly 0, so stopping early changes no pixel. */
INLINE void gather_blur_of(const rfx_postprocess_row *row, bool opaque)
{
    const rfx_postprocess *post = row->post;
    const rfx_plane *planes = post->unblurred, *radii = &planes[RFX_PLANE_RADIUS];
    const float near = widest_blur_over(post, row->y, RFX_NEAR_BLUR * row->look->blur);
    for (int x = 0; x < planes->width; x += LANES) {
        const real centre = load_at(radii, x, row->y), reach = maximum(absolute(centre), R(near));
        Gathered sum = nothing_gathered(R(0));
        RFX_EACH (tap, post->focus_taps, RFX_FOCUS_TAPS) {
            if (!v_greater_bits(reach, R(tap->distance - tap->spacing * 1.001f)))
                break;
            const int u = x + tap->dx, v = row->y + tap->dy;
            const Pixel pixel = {vec(load_at(&planes[0], u, v), load_at(&planes[1], u, v),
                                     load_at(&planes[2], u, v)),
                                 opaque ? R(1) : load_at(&planes[3], u, v)};
            sum = gather_tap(sum, centre, *tap, pixel, load_at(radii, u, v));
        }
        const Blurred blurred = finish_gathering(sum, centre);
        const real values[RFX_BLURRED_PLANES] = {
            blurred.pixel.color.x, blurred.pixel.color.y,
            blurred.pixel.color.z, opaque ? R(1) : blurred.pixel.alpha,
            blurred.weight,        blurred.cover};
        for (int c = 0; c < RFX_BLURRED_PLANES; c++)
            v_store(rfx_plane_row(&post->blurred[c], row->y) + x, (vword)values[c]);
    }
}

static void gather_blur(const rfx_postprocess_row *row)
{
    if (row->post->opaque)
        gather_blur_of(row, true);
    else
        gather_blur_of(row, false);
}

static void bloom_prefilter(const rfx_postprocess_row *row)
{
    const rfx_plane *half = row->post->bloom[0];
    const Look look = *row->look;
    for (int x = 0; x < half->width; x += LANES) {
        const Vec source =
            bloom_bright_pass(look, vec(load_at(&half[0], x, row->y), load_at(&half[1], x, row->y),
                                        load_at(&half[2], x, row->y)));
        v_store(rfx_plane_row(&half[0], row->y) + x, (vword)source.x);
        v_store(rfx_plane_row(&half[1], row->y) + x, (vword)source.y);
        v_store(rfx_plane_row(&half[2], row->y) + x, (vword)source.z);
    }
}

static const rfx_gaussian_kernels *const PYRAMID = &RFX_SIMD_NAME(rfx_gaussian_kernels);

static void bloom_downsample(const rfx_postprocess_row *row)
{
    const rfx_plane *level = row->post->bloom[row->level];
    for (int c = 0; c < 3; c++) {
        const float *rows[RFX_DOWNSAMPLE_TAPS];
        for (int tap = 0; tap < RFX_DOWNSAMPLE_TAPS; tap++)
            rows[tap] = rfx_plane_row(&row->post->bloom[row->level - 1][c], 2 * row->y - 2 + tap);
        PYRAMID->downsample(rfx_plane_row(&level[c], row->y), rfx_plane_row(row->scratch, 0), rows,
                            level->width);
    }
}

static void upsample_plane(const rfx_postprocess_row *row, const rfx_plane *smaller, int to_row)
{
    const int near = row->y / 2, far = near + (row->y % 2 ? 1 : -1);
    PYRAMID->upsample(rfx_plane_row(row->scratch, to_row), rfx_plane_row(row->scratch, SPARE_ROW),
                      rfx_plane_row(smaller, near), rfx_plane_row(smaller, far), smaller->width);
}

static void upsample_to_scratch(const rfx_postprocess_row *row, int level)
{
    for (int c = 0; c < 3; c++)
        upsample_plane(row, &row->post->bloom[level][c], c);
}

static void bloom_upsample(const rfx_postprocess_row *row)
{
    const rfx_plane *level = row->post->bloom[row->level];
    upsample_to_scratch(row, row->level + 1);
    for (int c = 0; c < 3; c++)
        for (int x = 0; x < level->width; x += LANES)
            v_store(rfx_plane_row(&level[c], row->y) + x,
                    (vword)bloom_mix(load_at(&level[c], x, row->y), load_at(row->scratch, x, c)));
}

INLINE Blurred load_blurred(const rfx_plane *scratch, int x, bool opaque)
{
    real values[RFX_BLURRED_PLANES];
    for (int c = 0; c < RFX_BLURRED_PLANES; c++)
        values[c] = load_at(scratch, x, FIRST_BLURRED_ROW + c);
    return (Blurred){{vec(values[0], values[1], values[2]), values[opaque ? RFX_PLANE_WEIGHT : 3]},
                     values[RFX_PLANE_WEIGHT],
                     values[RFX_PLANE_COVER]};
}

/* `opaque` is a compile-time constant, so each case is specialized. */
INLINE void encode_row(const rfx_postprocess_row *row, bool opaque)
{
    const bool blooms = row->look->bloom > 0, occludes = row->look->occlusion > 0,
               blurs = row->look->blur > 0;
    const rfx_plane scratch = *row->scratch;
    const float *light[RFX_FULL_PLANES];
    for (int c = 0; c < RFX_FULL_PLANES; c++)
        light[c] = rfx_plane_row(&row->post->light[c], row->y);
    rfx_pixel *out = rfx_picture_row(row->picture, row->y);
    const int width = row->picture->width;
    const real y = R((float)row->y);
    for (int x = 0; x < width; x += LANES) {
        const real red_green = (real)v_load(light[RFX_PLANE_RED_GREEN] + x),
                   rest = (real)v_load(light[RFX_PLANE_BLUE_OCCLUDABLE] + x);
        Pixel pixel = {
            vec(unpack_fraction(red_green, 0), unpack_fraction(red_green, 1),
                unpack_fraction(rest, 0)),
            opaque ? R(1)
                   : unpack_fraction((real)v_load(light[RFX_PLANE_ALPHA_BLURRINESS] + x), 0)};
        if (blurs)
            pixel = with_blur(
                pixel, unpack_fraction((real)v_load(light[RFX_PLANE_ALPHA_BLURRINESS] + x), 1),
                load_blurred(&scratch, x, opaque));
        if (occludes)
            pixel = with_occlusion(pixel,
                                   load_at(&scratch, x, OCCLUSION_ROW) * unpack_fraction(rest, 1));
        if (blooms)
            pixel = with_bloom(pixel, vec(load_at(&scratch, x, 0), load_at(&scratch, x, 1),
                                          load_at(&scratch, x, 2)));
        const real alpha = opaque ? R(1) : alpha_for_light(pixel);
        v_store_some(out + x,
                     encode_pixel(opaque ? pixel.color : unpremultiply(pixel.color, alpha), alpha,
                                  dither_at(v_to_float(v_lane_numbers() + x), y)),
                     width - x);
    }
}

static void encode(const rfx_postprocess_row *row)
{
    if (row->look->bloom > 0)
        upsample_to_scratch(row, 0);
    if (row->look->occlusion > 0)
        upsample_plane(row, &row->post->occlusion[1], OCCLUSION_ROW);
    for (int c = 0; row->look->blur > 0 && c < RFX_BLURRED_PLANES; c++)
        if (c != 3 || !row->post->opaque)
            upsample_plane(row, &row->post->blurred[c], FIRST_BLURRED_ROW + c);
    if (row->post->opaque)
        encode_row(row, true);
    else
        encode_row(row, false);
}

const rfx_postprocess_stages RFX_SIMD_NAME(rfx_postprocess) = {
    resolve,         occlusion,        blur_occlusion, measure_blur, gather_blur,
    bloom_prefilter, bloom_downsample, bloom_upsample, encode};
