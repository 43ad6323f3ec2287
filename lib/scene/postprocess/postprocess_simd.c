/* The postprocessing stages. The scalar loops are left for the compiler to vectorize. */
#include "image/gaussian.h"
#include "scene/postprocess/postprocess.h"
#include "scene/shading/prelude.h"

INLINE real load_at(const rfx_plane *plane, int x, int y)
{
    return (real)v_load(rfx_plane_row(plane, y) + x);
}

static void resolve(const rfx_postprocess_row *row)
{
    const rfx_postprocess *post = row->post;
    const int side = post->antialias, width = post->light->width;
    float *restrict sums = rfx_plane_row(row->scratch, 0);
    for (int c = RFX_PLANE_R; c <= (post->opaque ? RFX_PLANE_B : RFX_PLANE_A); c++) {
        for (int x = 0; x < width * side; x += LANES) {
            real sum = R(0);
            for (int i = 0; i < side; i++)
                sum += load_at(&post->samples[c], x, row->y * side + i);
            v_store(sums + x, (vword)(sum / (float)(side * side)));
        }
        float *restrict out = rfx_plane_row(&post->light[c], row->y);
        for (int x = 0; x < width; x++)
            out[x] = sums[x * side] + sums[x * side + 1];
        for (int i = 2; i < side; i++)
            for (int x = 0; x < width; x++)
                out[x] += sums[x * side + i];
    }
}

static void average_blocks(float *restrict out, const float *restrict upper,
                           const float *restrict lower, ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x++)
        out[x] = ((upper[2 * x] + lower[2 * x]) + (upper[2 * x + 1] + lower[2 * x + 1])) * 0.25f;
}

static void bloom_prefilter(const rfx_postprocess_row *row)
{
    const rfx_plane *light = row->post->light, *half = row->post->bloom[0];
    const Look look = *row->look;
    for (int c = 0; c < 3; c++)
        average_blocks(rfx_plane_row(&half[c], row->y), rfx_plane_row(&light[c], 2 * row->y),
                       rfx_plane_row(&light[c], 2 * row->y + 1), half->width);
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

/* Writes red, green and blue to scratch rows 0 to 2. */
static void upsample_to_scratch(const rfx_postprocess_row *row, int level)
{
    const rfx_plane *smaller = row->post->bloom[level];
    const int near = row->y / 2, far = near + (row->y % 2 ? 1 : -1);
    for (int c = 0; c < 3; c++)
        PYRAMID->upsample(rfx_plane_row(row->scratch, c), rfx_plane_row(row->scratch, 3),
                          rfx_plane_row(&smaller[c], near), rfx_plane_row(&smaller[c], far),
                          smaller->width);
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

/* Clamps to white before blending, or the edges of bright lights would stay jagged. */
INLINE void smooth_edges(const rfx_postprocess *post, int x, int y, int channels, real values[4])
{
    const LumaCursor cursor = {rfx_plane_row(&post->light[RFX_PLANE_LUMA], y) + x,
                               post->light->stride};
    if (!v_any(is_on_edge(cursor)))
        return;
    const EdgeBlend edge = edge_blend_at(cursor);
    for (int c = 0; c < channels; c++) {
        const rfx_plane *plane = &post->light[c];
        const real before =
            choose(edge.horizontal, load_at(plane, x, y - 1), load_at(plane, x - 1, y));
        const real after =
            choose(edge.horizontal, load_at(plane, x, y + 1), load_at(plane, x + 1, y));
        values[c] = lerp(values[c], saturate(choose(edge.before, before, after)), edge.weight);
    }
}

/* `opaque` is a compile-time constant, so each case is specialized. */
INLINE vword encode_pixels(const rfx_postprocess_row *row, int x, bool blooms, bool opaque)
{
    const int channels = opaque ? 3 : 4;
    real values[4] = {[RFX_PLANE_A] = R(1)};
    for (int c = 0; c < channels; c++)
        values[c] = saturate(load_at(&row->post->light[c], x, row->y));
    if (row->post->antialias == 1)
        smooth_edges(row->post, x, row->y, channels, values);
    for (int c = 0; blooms && c < 3; c++) {
        values[c] += load_at(row->scratch, x, c);
        if (!opaque)
            values[RFX_PLANE_A] = bloom_alpha(values[RFX_PLANE_A], values[c]);
    }
    const Vec color = vec(values[0], values[1], values[2]);
    return encode_pixel(opaque ? color : unpremultiply(color, values[RFX_PLANE_A]),
                        values[RFX_PLANE_A],
                        dither_at(v_to_float(v_lane_numbers() + x), R((float)row->y)));
}

static void encode(const rfx_postprocess_row *row)
{
    const bool blooms = row->look->bloom > 0;
    if (blooms)
        upsample_to_scratch(row, 0);
    rfx_pixel *out = rfx_picture_row(row->picture, row->y);
    const int width = row->picture->width;
    for (int x = 0; x < width; x += LANES) {
        const vword pixels = row->post->opaque ? encode_pixels(row, x, blooms, true)
                                               : encode_pixels(row, x, blooms, false);
        if (x + LANES <= width)
            v_store(out + x, pixels);
        else
            for (int lane = 0; x + lane < width; lane++)
                out[x + lane] = pixels[lane];
    }
}

const rfx_postprocess_stages RFX_SIMD_NAME(rfx_postprocess) = {
    resolve, bloom_prefilter, bloom_downsample, bloom_upsample, encode};
