/* Averages a shaded tile's samples, and writes it to the frame's target. */
#include "scene/raster/block_simd.h"

/* Light before tone mapping, and nearness, by rows. */
typedef float full_size_planes[RFX_LIGHT_PLANES - RFX_FULL_PLANES][RFX_TILE_HEIGHT][RFX_TILE_WIDTH];

INLINE Vec color_at(rfx_tile *tile, uint32_t block, int samples, int sample)
{
    const float *first = channel_at(tile, block, samples, sample, RFX_PLANE_R);
    return vec(load_real(first), load_real(first + LANES), load_real(first + 2 * LANES));
}

/* Equal samples give exactly their value, so splitting a block changes no pixel. */
INLINE real mean_of_four(real a, real b, real c, real d)
{
    return ((a + b) + (c + d)) * 0.25f;
}

INLINE Vec mean_color(const Vec v[RFX_MAX_SAMPLES])
{
    return vec(mean_of_four(v[0].x, v[1].x, v[2].x, v[3].x),
               mean_of_four(v[0].y, v[1].y, v[2].y, v[3].y),
               mean_of_four(v[0].z, v[1].z, v[2].z, v[3].z));
}

INLINE real resolve_channel(rfx_tile *tile, uint32_t block, int samples, bool is_split, int channel)
{
    real values[RFX_MAX_SAMPLES];
    for (int s = 0; s < (is_split ? RFX_MAX_SAMPLES : 1); s++)
        values[s] = load_real(channel_at(tile, block, samples, s, channel));
    return is_split ? mean_of_four(values[0], values[1], values[2], values[3]) : values[0];
}

/* Each sample is tone-mapped first, or the edges of bright things would stay jagged. */
INLINE void resolve_block(const rfx_raster_frame *frame, rfx_tile *tile, int x, int y,
                          bool is_split, full_size_planes halved)
{
    const rfx_render_pass *pass = frame->pass;
    const uint32_t block = block_at(x, y);
    const int samples = frame->samples;
    Vec lights[RFX_MAX_SAMPLES];
    real peak = R(0);
    for (int s = 0; s < (is_split ? RFX_MAX_SAMPLES : 1); s++) {
        lights[s] = color_at(tile, block, samples, s);
        peak = maximum(peak, brightest(lights[s]));
    }
    const Vec light = is_split ? mean_color(lights) : lights[0];
    Vec color = light;
    if (v_greater_bits(peak, R(1))) {
        for (int s = 0; s < (is_split ? RFX_MAX_SAMPLES : 1); s++)
            lights[s] = tone_map(lights[s]);
        color = is_split ? mean_color(lights) : lights[0];
    }

    const rfx_plane *planes = frame->target.planes;
    const ptrdiff_t stride = planes->stride, at = (tile->y + y) * stride + tile->x + x;
    const real colors[] = {color.x, color.y, color.z}, unmapped[] = {light.x, light.y, light.z};
    for (int c = 0; c < 3; c++)
        store_block(planes[c].values + at, stride, colors[c]);
    for (int c = RFX_PLANE_OCCLUDABLE; c <= RFX_PLANE_A; c++)
        if (rfx_plane_is_used(c, &pass->look, pass->has_sky))
            store_block(planes[c].values + at, stride,
                        resolve_channel(tile, block, samples, is_split, c));
    if (pass->look.bloom > 0)
        for (int c = 0; c < 3; c++)
            store_block(&halved[c][y][x], RFX_TILE_WIDTH, unmapped[c]);
    if (pass->look.occlusion > 0)
        store_block(&halved[RFX_PLANE_NEARNESS - RFX_FULL_PLANES][y][x], RFX_TILE_WIDTH,
                    load_real(nearness_at(tile, block, samples, 0)));
}

static void halve(float *restrict out, const float *restrict upper, const float *restrict lower,
                  ptrdiff_t count)
{
    for (ptrdiff_t x = 0; x < count; x++)
        out[x] = ((upper[2 * x] + lower[2 * x]) + (upper[2 * x + 1] + lower[2 * x + 1])) * 0.25f;
}

static void resolve_lit(const rfx_raster_frame *frame, rfx_tile *tile)
{
    _Alignas(64) full_size_planes halved;
    const int width = RFX_CEIL_DIV(tile->width, 2), height = RFX_CEIL_DIV(tile->height, 2);
    for (int y = 0; y < 2 * height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < 2 * width; x += BLOCK_WIDTH) {
            if (tile->is_split[block_at(x, y)])
                resolve_block(frame, tile, x, y, true, halved);
            else
                resolve_block(frame, tile, x, y, false, halved);
        }
    }
    for (int c = RFX_FULL_PLANES; c < RFX_LIGHT_PLANES; c++)
        for (int y = 0; y < height && rfx_plane_is_used(c, &frame->pass->look, true); y++)
            halve(rfx_plane_row(&frame->target.planes[c], tile->y / 2 + y) + tile->x / 2,
                  halved[c - RFX_FULL_PLANES][2 * y], halved[c - RFX_FULL_PLANES][2 * y + 1],
                  width);
}

INLINE vword plain_pixels(rfx_tile *tile, uint32_t block)
{
    if (tile->holds_pixels)
        return (vword)v_choose_bits((unsigned)tile->covered[block],
                                    load_real(channel_at(tile, block, 1, 0, 0)), R(0));
    const real alpha = load_real(channel_at(tile, block, 1, 0, RFX_PLANE_A));
    return encode_pixel(unpremultiply(color_at(tile, block, 1, 0), alpha), alpha, R(0));
}

static void resolve_plain(const rfx_raster_frame *frame, rfx_tile *tile)
{
    const size_t stride = (size_t)frame->width;
    const int width = tile->width, height = tile->height;
    for (int y = 0; y < height; y += BLOCK_HEIGHT) {
        rfx_pixel *out = rfx_picture_row(frame->target.picture, tile->y + y) + tile->x;
        for (int x = 0; x < width; x += BLOCK_WIDTH, out += BLOCK_WIDTH) {
            const vword pixels = plain_pixels(tile, block_at(x, y));
            if (x + BLOCK_WIDTH <= width && y + BLOCK_HEIGHT <= height) {
                for (int row = 0; row < BLOCK_HEIGHT; row++)
                    v_store_four(out + (size_t)row * stride, (real)pixels, row);
                continue;
            }
            for (int lane = 0; lane < LANES; lane++)
                if (x + lane % BLOCK_WIDTH < width && y + lane / BLOCK_WIDTH < height)
                    out[(size_t)(lane / BLOCK_WIDTH) * stride + (size_t)(lane % BLOCK_WIDTH)] =
                        pixels[lane];
        }
    }
}

void rfx_tile_resolve(const rfx_raster_frame *frame, rfx_tile *tile)
{
    (frame->pass->kind == RFX_PASS_LIT ? resolve_lit : resolve_plain)(frame, tile);
}
