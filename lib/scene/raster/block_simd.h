/* A block has one pixel for each SIMD lane. A tile's values are stored block by block. */
#ifndef RFX_SCENE_RASTER_BLOCK_SIMD_H
#define RFX_SCENE_RASTER_BLOCK_SIMD_H

#include "scene/raster/tile.h"
#include "scene/shading/prelude.h"

enum {
    BLOCK_WIDTH = 4,
    BLOCK_HEIGHT = LANES / BLOCK_WIDTH,
    BLOCKS_ACROSS = RFX_TILE_WIDTH / BLOCK_WIDTH,
    TILE_BLOCKS = RFX_TILE_AREA / LANES,
    ALL_LANES = (1 << LANES) - 1,
    BITS_PER_SAMPLE = 16,
};

/* The tile's stages. Those that return false have run out of memory. */
#define rfx_tile_cover_opaque RFX_SIMD_NAME(rfx_tile_cover_opaque)
#define rfx_tile_cover_translucent RFX_SIMD_NAME(rfx_tile_cover_translucent)
#define rfx_tile_shade_opaque RFX_SIMD_NAME(rfx_tile_shade_opaque)
#define rfx_tile_shade_translucent RFX_SIMD_NAME(rfx_tile_shade_translucent)
#define rfx_tile_resolve RFX_SIMD_NAME(rfx_tile_resolve)

/* Updates the depths, and lists the fragment blocks and the translucent triangles. */
bool rfx_tile_cover_opaque(const rfx_raster_frame *frame, int index, rfx_tile *tile);
/* Lists the fragment blocks of some of those triangles, in order. */
bool rfx_tile_cover_translucent(const rfx_raster_frame *frame, size_t first, size_t count,
                                rfx_tile *tile);
bool rfx_tile_shade_opaque(const rfx_raster_frame *frame, rfx_tile *tile);
void rfx_tile_shade_translucent(const rfx_raster_frame *frame, rfx_tile *tile);
/* Writes the shaded tile to the frame's target. */
void rfx_tile_resolve(const rfx_raster_frame *frame, rfx_tile *tile);

INLINE uint32_t block_at(int x, int y)
{
    return (uint32_t)y / BLOCK_HEIGHT * BLOCKS_ACROSS + (uint32_t)x / BLOCK_WIDTH;
}

INLINE int block_x(uint32_t block)
{
    return (int)(block % BLOCKS_ACROSS * BLOCK_WIDTH);
}

INLINE int block_y(uint32_t block)
{
    return (int)(block / BLOCKS_ACROSS * BLOCK_HEIGHT);
}

INLINE vint lane_x(void)
{
    return v_lane_numbers() & (BLOCK_WIDTH - 1);
}

INLINE vint lane_y(void)
{
    return (vint)((vword)v_lane_numbers() / BLOCK_WIDTH);
}

INLINE real load_real(const float *from)
{
    return (real)v_load(from);
}

INLINE void store_real(float *to, real values)
{
    v_store(to, (vword)values);
}

INLINE bool is_channel_used(const rfx_render_pass *pass, int channel)
{
    return channel == RFX_CHANNEL_A ? !pass->has_sky
                                    : channel != RFX_CHANNEL_OCCLUDABLE || pass->look.occlusion > 0;
}

/* A tile's rows are too short for the CPU to foresee, and a store that misses the cache holds up
 * the rest. So each store fetches the same place in the next tile, `distance` words on. */
INLINE void prefetch_next_tile(const void *written, size_t distance)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the array's end
    __builtin_prefetch((const void *)((uintptr_t)written + distance * sizeof(float)), 1, 2);
}

/* A strip is BLOCK_HEIGHT blocks side by side, so each of its rows is one vector. This copies one
 * into an image whose rows are `stride` apart. */
INLINE void store_strip(float *corner, ptrdiff_t stride, real blocks[BLOCK_HEIGHT])
{
    v_transpose_fours(blocks);
    for (int row = 0; row < BLOCK_HEIGHT; row++) {
        store_real(corner + row * stride, blocks[row]);
        prefetch_next_tile(corner + row * stride, RFX_TILE_WIDTH);
    }
}

INLINE float *nearness_at(rfx_tile *tile, uint32_t block, int samples, int sample)
{
    return tile->nearness + ((size_t)block * (size_t)samples + (size_t)sample) * LANES;
}

INLINE float *channel_at(rfx_tile *tile, uint32_t block, int samples, int sample, int channel)
{
    const size_t index = (size_t)block * (size_t)samples + (size_t)sample;
    return tile->channels + (index * RFX_CHANNELS + (size_t)channel) * LANES;
}

/* In pixels from the centre. */
INLINE float sample_x(int samples, int sample)
{
    return samples > 1 ? (float)RFX_SAMPLE_X(sample) / 8 : 0;
}

INLINE float sample_y(int samples, int sample)
{
    return samples > 1 ? (float)RFX_SAMPLE_Y(sample) / 8 : 0;
}

INLINE unsigned lanes_of_sample(rfx_sample_bits bits, int sample)
{
    return (unsigned)(bits >> (BITS_PER_SAMPLE * sample)) & ALL_LANES;
}

INLINE rfx_sample_bits bits_of_sample(unsigned lanes, int sample)
{
    return (rfx_sample_bits)lanes << (BITS_PER_SAMPLE * sample);
}

INLINE unsigned lanes_with_any(rfx_sample_bits bits)
{
    bits |= bits >> 2 * BITS_PER_SAMPLE;
    return lanes_of_sample(bits | bits >> BITS_PER_SAMPLE, 0);
}

INLINE rfx_sample_bits whole_pixels(unsigned lanes, int samples)
{
    return samples > 1 ? lanes * UINT64_C(0x0001000100010001) : lanes;
}

INLINE bool splits_a_pixel(rfx_sample_bits bits, int samples)
{
    return bits != whole_pixels(lanes_of_sample(bits, 0), samples);
}

/* Sets one channel of the samples in `bits`. Unless the block is split, they are whole pixels. */
INLINE void set_samples(rfx_tile *tile, uint32_t block, int samples, rfx_sample_bits bits,
                        bool is_split, int channel, real values)
{
    for (int s = 0; s < (is_split ? samples : 1); s++)
        v_store_bits(channel_at(tile, block, samples, s, channel), lanes_of_sample(bits, s),
                     values);
}

#endif
