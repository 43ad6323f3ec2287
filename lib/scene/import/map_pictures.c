#include "scene/import/map_pictures.h"

#include "base/common.h"
#include "base/maths.h"
#include "scene/import/specular.h"

enum { ENCODING_STEPS = 4096 };

typedef struct packer {
    rfx_packing packing;
    const rfx_specular_factors *factors;
    bool opacity_is_alpha;
    float to_linear[256];
    uint8_t to_srgb[ENCODING_STEPS + 1];
} packer;

static void fill_tables(packer *pack)
{
    for (int level = 0; level < 256; level++)
        pack->to_linear[level] = (float)rfx_srgb_to_linear(level / 255.0);
    for (int step = 0, level = 0; step <= ENCODING_STEPS; step++) {
        while (level < 255 && pack->to_linear[level] + pack->to_linear[level + 1] <
                                  2.0f * (float)step / ENCODING_STEPS)
            level++;
        pack->to_srgb[step] = (uint8_t)level;
    }
}

static uint32_t steps_of(float value, int steps)
{
    return value > 0 ? (uint32_t)(RFX_MIN(value, 1) * (float)steps + 0.5f) : 0;
}

static rfx_vec4 decoded(const packer *pack, rfx_pixel pixel)
{
    return (rfx_vec4){pack->to_linear[rfx_channel(pixel, 0)],
                      pack->to_linear[rfx_channel(pixel, 1)],
                      pack->to_linear[rfx_channel(pixel, 2)], (float)rfx_alpha(pixel) / 255};
}

static rfx_pixel pack_specular(const packer *pack, rfx_pixel diffuse_pixel,
                               rfx_pixel specular_pixel)
{
    rfx_vec4 color = decoded(pack, diffuse_pixel) * pack->factors->diffuse;
    const rfx_vec4 specular = decoded(pack, specular_pixel) * pack->factors->specular;
    const float metal = rfx_specular_to_metal(specular, &color);
    if (pack->packing == RFX_PACK_SPECULAR_FINISH)
        return rfx_rgba(255, steps_of(1 - specular[3], 255), steps_of(metal, 255), 255);
    return rfx_rgba(pack->to_srgb[steps_of(color[0], ENCODING_STEPS)],
                    pack->to_srgb[steps_of(color[1], ENCODING_STEPS)],
                    pack->to_srgb[steps_of(color[2], ENCODING_STEPS)],
                    (uint32_t)rfx_alpha(diffuse_pixel));
}

static rfx_pixel pack_pixel(const packer *pack, rfx_pixel first, rfx_pixel second)
{
    switch (pack->packing) {
    case RFX_PACK_OPACITY:
        return (first & rfx_rgba(255, 255, 255, 0)) |
               rfx_rgba(0, 0, 0, (uint32_t)rfx_channel(second, pack->opacity_is_alpha ? 3 : 1));
    case RFX_PACK_METAL_ROUGHNESS:
        /* These channels also suit a picture that was packed for glTF. */
        return rfx_rgba(255, (uint32_t)rfx_channel(first, 1), (uint32_t)rfx_channel(second, 2),
                        255);
    default:
        return pack_specular(pack, first, second);
    }
}

/* The part's pixel under the centre of one of `whole`'s. */
static rfx_pixel pixel_under(const rfx_picture *part, const rfx_picture *whole, int x, int y)
{
    if (!part->pixels)
        return rfx_rgba(255, 255, 255, 255);
    if (part->width != whole->width)
        x = (int)((2 * (int64_t)x + 1) * part->width / (2 * (int64_t)whole->width));
    if (part->height != whole->height)
        y = (int)((2 * (int64_t)y + 1) * part->height / (2 * (int64_t)whole->height));
    return rfx_picture_row(part, y)[x];
}

bool rfx_map_picture_pack(rfx_packing packing, const rfx_picture parts[2],
                          const rfx_specular_factors *factors, rfx_picture *packed,
                          rfx_error *error)
{
    /* A tall part and a wide one would make a huge picture, so the larger one sets the size. */
    const rfx_picture *larger = &parts[rfx_picture_area(&parts[1]) > rfx_picture_area(&parts[0])];
    if (!rfx_picture_alloc(packed, RFX_MAX(larger->width, 1), RFX_MAX(larger->height, 1), error))
        return false;
    packer pack = {.packing = packing, .factors = factors, .opacity_is_alpha = !parts[1].opaque};
    fill_tables(&pack);
    packed->opaque = true;
    for (int y = 0; y < packed->height; y++) {
        rfx_pixel *row = rfx_picture_row(packed, y);
        for (int x = 0; x < packed->width; x++) {
            row[x] = pack_pixel(&pack, pixel_under(&parts[0], packed, x, y),
                                pixel_under(&parts[1], packed, x, y));
            packed->opaque &= rfx_alpha(row[x]) == 255;
        }
    }
    return true;
}

/* Normals average to (0.5, 0.5, 1) or a little less blue, and heights to a grey. Black is often
 * left between the islands, so it is not counted. */
bool rfx_map_picture_is_normals(const rfx_picture *picture)
{
    double sums[3] = {0}, count = 0;
    for (size_t i = 0; i < rfx_picture_area(picture); i++) {
        const rfx_pixel pixel = picture->pixels[i];
        count += rfx_channel(pixel, 0) || rfx_channel(pixel, 1) || rfx_channel(pixel, 2);
        for (int c = 0; c < 3; c++)
            sums[c] += rfx_channel(pixel, c);
    }
    return fabs(sums[0] - 128 * count) < 48 * count && fabs(sums[1] - 128 * count) < 48 * count &&
           sums[2] > 192 * count;
}

/* Cut-outs, such as leaves, have partial alpha only along their edges, and are drawn masked. */
rfx_alpha_mode rfx_map_picture_alpha_mode(const rfx_picture *picture)
{
    if (picture->opaque)
        return RFX_ALPHA_OPAQUE;
    size_t clear = 0, soft = 0;
    for (size_t i = 0; i < rfx_picture_area(picture); i++) {
        const int alpha = rfx_alpha(picture->pixels[i]);
        clear += alpha < 16;
        soft += alpha >= 16 && alpha < 240;
    }
    return soft > clear / 2 ? RFX_ALPHA_BLEND : RFX_ALPHA_MASK;
}
