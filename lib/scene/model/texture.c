#include "scene/model/texture.h"

#include "base/common.h"
#include "base/huge_pages.h"
#include "base/maths.h"

#include <string.h>

enum { FULL = UINT16_MAX, SLACK_ROWS = 2 };

static rfx_texel *texel_at(const rfx_texture *texture, int level, int x, int y)
{
    const rfx_mip *mip = &texture->mips[level];
    return texture->texels + (mip->offset + (size_t)y * mip->stride) / sizeof(rfx_texel) + x;
}

/* Fills in the mip table, and returns the number of texels in all levels. */
static size_t lay_out_mips(rfx_texture *texture, int width, int height)
{
    size_t used = 0;
    for (int level = 0;; level++, width = RFX_MAX(width / 2, 1), height = RFX_MAX(height / 2, 1)) {
        const size_t stride = (size_t)width + 2;
        texture->mips[level] =
            (rfx_mip){(float)width, (float)height, (uint32_t)(used * sizeof(rfx_texel)),
                      (uint32_t)(stride * sizeof(rfx_texel))};
        texture->mip_offsets[level] = texture->mips[level].offset;
        used += stride * ((size_t)height + 2);
        if ((width == 1 && height == 1) || level == RFX_MAX_MIPS - 1) {
            texture->sampling.last_mip = (float)level;
            return used + SLACK_ROWS * stride;
        }
    }
}

static void decode_first_level(const rfx_texture *texture, const rfx_picture *picture, bool is_data)
{
    const bool opaque = texture->sampling.opaque;
    uint16_t linear[256];
    for (int i = 0; i < 256; i++)
        linear[i] = (uint16_t)lround((is_data ? i / 255.0 : rfx_srgb_to_linear(i / 255.0)) * FULL);
    for (int y = 0; y < picture->height; y++) {
        const rfx_pixel *row = rfx_picture_row(picture, y);
        rfx_texel *out = texel_at(texture, 0, 1, y + 1);
        for (int x = 0; x < picture->width; x++) {
            rfx_texel texel = {{linear[rfx_channel(row[x], 0)], linear[rfx_channel(row[x], 1)],
                                linear[rfx_channel(row[x], 2)], FULL}};
            const uint32_t alpha = opaque ? 255 : (uint32_t)rfx_alpha(row[x]);
            for (int c = 0; alpha < 255 && c < 4; c++)
                texel.channels[c] = (uint16_t)((texel.channels[c] * alpha + 127) / 255);
            out[x] = texel;
        }
    }
}

/* A texel's centre in the parent level, in 256ths of a texel and counting the border. */
static uint32_t parent_position(int index, float size, float parent_size)
{
    return (uint32_t)((2 * (uint64_t)index + 1) * 128 * (uint64_t)parent_size / (uint64_t)size) +
           128;
}

/* The usual case, in which each texel covers exactly four of its parent's. */
static void halve_row(rfx_texel *restrict out, const rfx_texel *upper, const rfx_texel *lower,
                      size_t width)
{
    for (size_t x = 0; x < width; x++)
        for (int c = 0; c < 4; c++)
            out[x].channels[c] =
                (uint16_t)((upper[2 * x].channels[c] + upper[2 * x + 1].channels[c] +
                            lower[2 * x].channels[c] + lower[2 * x + 1].channels[c] + 2) >>
                           2);
}

static void downsample_level(const rfx_texture *texture, int level)
{
    const rfx_mip *mip = &texture->mips[level], *parent = mip - 1;
    const int width = (int)mip->width;
    for (int y = 0; y < (int)mip->height; y++) {
        const uint32_t down = parent_position(y, mip->height, parent->height), low = down % 256;
        const rfx_texel *upper = texel_at(texture, level - 1, 0, (int)(down / 256));
        const rfx_texel *lower = upper + parent->stride / sizeof *upper;
        rfx_texel *out = texel_at(texture, level, 1, y + 1);
        if (low == 128 && parent->width == 2 * mip->width) {
            halve_row(out, upper + 1, lower + 1, (size_t)width);
            continue;
        }
        for (int x = 0; x < width; x++) {
            const uint32_t across = parent_position(x, mip->width, parent->width);
            const uint32_t i = across / 256, right = across % 256;
            for (int c = 0; c < 4; c++) {
                const uint32_t top =
                    upper[i].channels[c] * (256 - right) + upper[i + 1].channels[c] * right;
                const uint32_t bottom =
                    lower[i].channels[c] * (256 - right) + lower[i + 1].channels[c] * right;
                out[x].channels[c] = (uint16_t)((top * (256 - low) + bottom * low + 32768) >> 16);
            }
        }
    }
}

static void add_border(const rfx_texture *texture, int level)
{
    const rfx_mip *mip = &texture->mips[level];
    const int width = (int)mip->width, height = (int)mip->height;
    const bool wraps_across = texture->sampling.across.wraps;
    const bool wraps_down = texture->sampling.down.wraps;
    for (int y = 1; y <= height; y++) {
        rfx_texel *row = texel_at(texture, level, 0, y);
        row[0] = row[wraps_across ? width : 1];
        row[width + 1] = row[wraps_across ? 1 : width];
    }
    memcpy(texel_at(texture, level, 0, 0), texel_at(texture, level, 0, wraps_down ? height : 1),
           mip->stride);
    memcpy(texel_at(texture, level, 0, height + 1),
           texel_at(texture, level, 0, wraps_down ? 1 : height), mip->stride);
}

static Edge edge_of(rfx_edge edge)
{
    return (Edge){edge == RFX_EDGE_WRAP, edge == RFX_EDGE_MIRROR};
}

const rfx_texture *rfx_texture_create(rfx_arena *arena, const rfx_picture *picture,
                                      rfx_texture_style style, bool opaque, rfx_error *error)
{
    rfx_texture *texture;
    if (!RFX_NEW(arena, texture, 1, error))
        return NULL;
    texture->sampling = (Sampling){edge_of(style.edges.across), edge_of(style.edges.down),
                                   .opaque = opaque || picture->opaque, .blocky = style.blocky,
                                   .sharpening = style.sharpening};
    texture->texel_count = lay_out_mips(texture, picture->width, picture->height);
    if (!RFX_NEW(arena, texture->texels, texture->texel_count, error))
        return NULL;
    rfx_advise_huge_pages(texture->texels, texture->texel_count * sizeof *texture->texels);
    decode_first_level(texture, picture, style.is_data);
    add_border(texture, 0);
    for (int level = 1; level <= (int)texture->sampling.last_mip; level++) {
        downsample_level(texture, level);
        add_border(texture, level);
    }
    return texture;
}
