/* Averages a shaded tile's samples, and writes it to the frame's target. */
#include "scene/raster/block_simd.h"

INLINE Vec color_at(rfx_tile *tile, uint32_t block, int samples, int sample)
{
    const float *first = channel_at(tile, block, samples, sample, RFX_CHANNEL_R);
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

/* By the nearest sample, so that the smoothed edge of a sharp thing stays whole. */
INLINE real blurriness_at(const rfx_raster_frame *frame, rfx_tile *tile, uint32_t block)
{
    real nearness = R(0);
    for (int s = 0; s < frame->samples; s++)
        nearness = maximum(nearness, load_real(nearness_at(tile, block, frame->samples, s)));
    return blurriness_of(blur_radius(frame->pass->look, frame->lens, nearness));
}

/* One strip of each of the frame's planes, all still at full size. */
typedef real strips[RFX_LIGHT_PLANES][BLOCK_HEIGHT];

/* Each sample is tone-mapped first, or the edges of bright things would stay jagged. */
INLINE void resolve_block(const rfx_raster_frame *frame, rfx_tile *tile, uint32_t block,
                          bool is_split, strips out)
{
    const rfx_render_pass *pass = frame->pass;
    const int samples = frame->samples;
    Vec lights[RFX_MAX_SAMPLES];
    real peak = R(0);
    for (int s = 0; s < (is_split ? RFX_MAX_SAMPLES : 1); s++) {
        lights[s] = color_at(tile, block, samples, s);
        peak = maximum(peak, brightest(lights[s]));
    }
    Vec light = is_split ? mean_color(lights) : lights[0];
    Vec color = light;
    if (v_greater_bits(peak, R(1))) {
        for (int s = 0; s < (is_split ? RFX_MAX_SAMPLES : 1); s++)
            lights[s] = tone_map(lights[s]);
        color = is_split ? mean_color(lights) : lights[0];
    }

    real alpha = R(1);
    if (!pass->has_sky) {
        alpha = resolve_channel(tile, block, samples, is_split, RFX_CHANNEL_A);
        color = without_backdrop(color, alpha);
        light = without_backdrop(light, alpha);
    }

    const uint32_t i = block % BLOCK_HEIGHT;
    const real occludable =
        is_channel_used(pass, RFX_CHANNEL_OCCLUDABLE)
            ? resolve_channel(tile, block, samples, is_split, RFX_CHANNEL_OCCLUDABLE)
            : R(0);
    out[RFX_PLANE_RED_GREEN][i] = pack_fractions(color.x, color.y);
    out[RFX_PLANE_BLUE_OCCLUDABLE][i] = pack_fractions(color.z, occludable);
    out[RFX_PLANE_ALPHA_BLURRINESS][i] =
        pack_fractions(alpha, pass->look.blur > 0 ? blurriness_at(frame, tile, block) : R(0));
    out[RFX_PLANE_LIGHT][i] = light.x;
    out[RFX_PLANE_LIGHT + 1][i] = light.y;
    out[RFX_PLANE_LIGHT + 2][i] = light.z;
    out[RFX_PLANE_LIGHT_ALPHA][i] = alpha;
    out[RFX_PLANE_NEARNESS][i] = load_real(nearness_at(tile, block, samples, 0));
}

INLINE void resolve_strip(const rfx_raster_frame *frame, rfx_tile *tile, uint32_t first, strips out)
{
    for (uint32_t block = first; block < first + BLOCK_HEIGHT; block++) {
        if (tile->is_split[block])
            resolve_block(frame, tile, block, true, out);
        else
            resolve_block(frame, tile, block, false, out);
    }
}

INLINE real combine(real a, real b, bool is_nearness)
{
    return is_nearness ? maximum(a, b) : (a + b) * 0.5f;
}

/* Merges 2x2 pixels, from two rows of the tile. A mean of depths would lie on no surface. */
INLINE void halve(float *out, const float *upper, const float *lower, bool is_nearness)
{
    const vword evens = (vword)v_lane_numbers() * 2;
    for (int x = 0; x < RFX_TILE_WIDTH; x += 2 * LANES) {
        const vword left = (vword)combine(load_real(upper + x), load_real(lower + x), is_nearness),
                    right = (vword)combine(load_real(upper + x + LANES),
                                           load_real(lower + x + LANES), is_nearness);
        prefetch_next_tile(out + x / 2, RFX_TILE_WIDTH / 2);
        store_real(out + x / 2, combine((real)v_permute2(left, right, evens),
                                        (real)v_permute2(left, right, evens + 1), is_nearness));
    }
}

/* Whole tiles are written, into the planes' margins if need be. */
static void resolve_lit(const rfx_raster_frame *frame, rfx_tile *tile)
{
    enum { ROWS = 4 };
    const rfx_plane *planes = frame->target.planes;
    bool is_used[RFX_LIGHT_PLANES];
    for (int c = 0; c < RFX_LIGHT_PLANES; c++)
        is_used[c] = rfx_plane_is_used(c, &frame->pass->look, frame->pass->has_sky);
    _Alignas(64) float rows[RFX_LIGHT_PLANES][ROWS][RFX_TILE_WIDTH];
    for (int top = 0; top < tile->height; top += ROWS) {
        for (uint32_t first = block_at(0, top); first < block_at(0, top + ROWS);
             first += BLOCK_HEIGHT) {
            strips resolved;
            resolve_strip(frame, tile, first, resolved);
            const int x = block_x(first), y = block_y(first);
            for (int c = 0; c < RFX_LIGHT_PLANES; c++) {
                if (is_used[c] && c < RFX_FULL_PLANES)
                    store_strip(rfx_plane_row(&planes[c], tile->y + y) + tile->x + x,
                                planes[c].stride, resolved[c]);
                else if (is_used[c])
                    store_strip(&rows[c][y - top][x], RFX_TILE_WIDTH, resolved[c]);
            }
        }
        for (int c = RFX_FULL_PLANES; c < RFX_LIGHT_PLANES; c++)
            for (int y = 0; is_used[c] && y < RFX_MIN(ROWS, tile->height - top); y += 2)
                halve(rfx_plane_row(&planes[c], (tile->y + top + y) / 2) + tile->x / 2, rows[c][y],
                      rows[c][y + 1], c == RFX_PLANE_NEARNESS);
    }
}

/* It keeps the light as it is, since the water that shows it is tone-mapped later. */
static void resolve_mirror(const rfx_raster_frame *frame, rfx_tile *tile)
{
    for (int y = 0; y < tile->height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < tile->width; x += LANES) {
            real strip[3][BLOCK_HEIGHT];
            for (int c = 0; c < 3; c++) {
                for (uint32_t i = 0, block = block_at(x, y); i < BLOCK_HEIGHT; i++, block++)
                    strip[c][i] =
                        resolve_channel(tile, block, frame->samples, tile->is_split[block], c);
                v_transpose_fours(strip[c]);
            }
            for (int row = 0; row < BLOCK_HEIGHT; row++)
                v_store_records(
                    rfx_plane_row(frame->target.mirror, tile->y + y + row) + 4 * (tile->x + x),
                    4 * sizeof(float), strip[0][row], strip[1][row], strip[2][row], R(0));
        }
    }
}

INLINE vword plain_pixels(rfx_tile *tile, uint32_t block)
{
    if (tile->holds_pixels)
        return (vword)v_choose_bits((unsigned)tile->covered[block],
                                    load_real(channel_at(tile, block, 1, 0, 0)), R(0));
    const real alpha = load_real(channel_at(tile, block, 1, 0, RFX_CHANNEL_A));
    return encode_pixel(unpremultiply(without_backdrop(color_at(tile, block, 1, 0), alpha), alpha),
                        alpha, R(0));
}

static void resolve_plain(const rfx_raster_frame *frame, rfx_tile *tile)
{
    const rfx_picture picture = *frame->target.picture;
    const int left = tile->x, top = tile->y, width = tile->width, height = tile->height;
    for (int y = 0; y < height; y += BLOCK_HEIGHT) {
        for (int x = 0; x < width; x += LANES) {
            real strip[BLOCK_HEIGHT];
            for (uint32_t i = 0; i < BLOCK_HEIGHT; i++)
                strip[i] = (real)plain_pixels(tile, block_at(x, y) + i);
            v_transpose_fours(strip);
            for (int row = 0; row < BLOCK_HEIGHT && y + row < height; row++) {
                rfx_pixel *out = rfx_picture_row(&picture, top + y + row) + left + x;
                v_store_some(out, (vword)strip[row], width - x);
                prefetch_next_tile(out, RFX_TILE_WIDTH);
            }
        }
    }
}

void rfx_tile_resolve(const rfx_raster_frame *frame, rfx_tile *tile)
{
    (frame->target.mirror                ? resolve_mirror
     : frame->pass->kind == RFX_PASS_LIT ? resolve_lit
                                         : resolve_plain)(frame, tile);
}
