/* Sums a band's columns, and then each block's. */
#include "effect/mosaic_rows.h"
#include "image/pixels_simd.h"

typedef float channels __attribute__((vector_size(16)));

RFX_INLINE void add_to(uint32_t *sums, vword more)
{
    v_store(sums, v_load(sums) + more);
}

static void add_row(const rfx_mosaic *mosaic, bool is_packed)
{
    const rfx_pixel *row = mosaic->drawn + mosaic->area.left;
    const ptrdiff_t count = mosaic->area.right - mosaic->area.left, stride = mosaic->stride;
    uint32_t *sums = mosaic->sums;
    for (ptrdiff_t x = 0; is_packed && x < count; x += LANES) {
        const vword pixels = v_load(row + x);
        add_to(sums + x, (vword)even_bytes(pixels));
        add_to(sums + stride + x, (vword)odd_bytes(pixels));
    }
    for (ptrdiff_t x = 0; !is_packed && x < count; x += LANES) {
        const vword pixels = v_load(row + x), alpha = pixels >> 24;
        const vword red_blue = (vword)(even_bytes(pixels) * both_halves(alpha));
        add_to(sums + x, red_blue & 0xffff);
        add_to(sums + stride + x, (vword)(odd_bytes(pixels) * (vhalves)alpha));
        add_to(sums + 2 * stride + x, red_blue >> 16);
        add_to(sums + 3 * stride + x, alpha);
    }
}

RFX_INLINE vword take(uint32_t *sums)
{
    const vword taken = v_load(sums);
    v_store(sums, v_splat(0));
    return taken;
}

static void gather_columns(const rfx_mosaic *mosaic, bool is_packed)
{
    const ptrdiff_t count = mosaic->area.right - mosaic->area.left, stride = mosaic->stride;
    for (ptrdiff_t x = 0; x < count; x += LANES) {
        uint32_t *sums = mosaic->sums + x;
        const vword first = take(sums), second = take(sums + stride);
        if (is_packed)
            v_store_records(mosaic->columns + 4 * x, sizeof(channels),
                            255 * to_float(first & 0xffff), 255 * to_float(second & 0xffff),
                            255 * to_float(first >> 16), to_float(second >> 16));
        else
            v_store_records(mosaic->columns + 4 * x, sizeof(channels), to_float(first),
                            to_float(second), to_float(take(sums + 2 * stride)),
                            to_float(take(sums + 3 * stride)));
    }
}

/* Adds up each block's columns, in the place of one of the first. */
static void sum_blocks(const rfx_mosaic *mosaic)
{
    channels *columns = (channels *)mosaic->columns;
    const int *borders = mosaic->borders;
    for (int block = 0, count = mosaic->block_count; block < count; block++) {
        channels sum = columns[borders[block]];
        for (int x = borders[block] + 1; x < borders[block + 1]; x++)
            sum += columns[x];
        columns[block] = sum;
    }
}

static void finish_band(const rfx_mosaic *mosaic, bool is_packed)
{
    gather_columns(mosaic, is_packed);
    sum_blocks(mosaic);
    const int count = mosaic->block_count;
    const float height = (float)(mosaic->bottom - mosaic->top);
    rfx_pixel *out = mosaic->means;
    for (int first = 0; first < count; first += LANES) {
        const int *borders = mosaic->borders + first;
        vfloat sums[4];
        v_load_records(mosaic->columns,
                       (vword)(v_lane_numbers() + first) * (uint32_t)sizeof(channels), sums);
        const vfloat area =
                         v_max(to_float(v_load(borders + 1) - v_load(borders)), v_real(1)) * height,
                     gain = 1 / v_max(sums[3], v_real(1));
        const vword alpha = nearest_whole(sums[3] / area);
        uint32_t means[LANES];
        v_store(means, (nearest_whole(sums[0] * gain) | nearest_whole(sums[1] * gain) << 8 |
                        nearest_whole(sums[2] * gain) << 16 | alpha << 24) &
                           (vword)(alpha != 0));
        /* What a block draws past its end, the next draws over. */
        for (int i = 0; i < RFX_MIN(count - first, LANES); i++)
            for (int x = borders[i]; x < borders[i + 1]; x += LANES)
                v_store(out + x, v_splat(means[i]));
    }
}

const rfx_mosaic_kernels RFX_SIMD_NAME(rfx_mosaic_kernels) = {add_row, finish_band};
