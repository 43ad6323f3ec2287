#include "input/develop.h"

#include "base/common.h"

#include <lcms2.h>
#include <stdlib.h>

typedef struct turn {
    bool transposed, from_right, from_bottom;
} turn;

/* By EXIF orientation: where in the stored pixels the upright picture begins. */
static const turn TURNS[9] = {
    [2] = {.from_right = true},
    [3] = {.from_right = true, .from_bottom = true},
    [4] = {.from_bottom = true},
    [5] = {.transposed = true},
    [6] = {.transposed = true, .from_bottom = true},
    [7] = {.transposed = true, .from_right = true, .from_bottom = true},
    [8] = {.transposed = true, .from_right = true},
};

static void copy_turned(const rfx_picture *stored, turn how, const rfx_picture *upright)
{
    const rfx_pixel *origin = rfx_picture_row(stored, how.from_bottom ? stored->height - 1 : 0) +
                              (how.from_right ? stored->width - 1 : 0);
    const ptrdiff_t along_row = how.from_right ? -1 : 1;
    const ptrdiff_t along_column = how.from_bottom ? -stored->width : stored->width;
    const ptrdiff_t across = how.transposed ? along_column : along_row;
    const ptrdiff_t down = how.transposed ? along_row : along_column;
    /* Narrow strips keep the stored rows in cache while their columns are read. */
    const int strip = how.transposed ? 64 : upright->width;
    for (int left = 0; left < upright->width; left += strip) {
        const int right = RFX_MIN(left + strip, upright->width);
        for (int y = 0; y < upright->height; y++) {
            rfx_pixel *row = rfx_picture_row(upright, y);
            for (int x = left; x < right; x++)
                row[x] = origin[y * down + x * across];
        }
    }
}

/* Most profiles are sRGB with rounding of their own, which must not nudge pixel art's colours. */
static bool changes_colors(cmsHTRANSFORM transform)
{
    enum { LEVELS = 6, PROBES = LEVELS * LEVELS * LEVELS, LEVEL_STEP = 255 / (LEVELS - 1) };
    for (uint32_t i = 0; i < PROBES; i++) {
        const rfx_pixel probe = rfx_rgba(i % LEVELS * LEVEL_STEP, i / LEVELS % LEVELS * LEVEL_STEP,
                                         i / LEVELS / LEVELS * LEVEL_STEP, 255);
        rfx_pixel converted = probe;
        cmsDoTransform(transform, &probe, &converted, 1);
        for (int c = 0; c < 3; c++)
            if (abs(rfx_channel(converted, c) - rfx_channel(probe, c)) > 2)
                return true;
    }
    return false;
}

/* Only RGB profiles apply: the decoder has already turned grey and CMYK into RGB. */
static void convert_to_srgb(const rfx_picture *picture, rfx_bytes icc)
{
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size);
    if (!profile)
        return;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        srgb && cmsGetColorSpace(profile) == cmsSigRgbData
            ? cmsCreateTransform(profile, TYPE_RGBA_8, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0)
            : NULL;
    if (transform) {
        if (changes_colors(transform))
            cmsDoTransform(transform, picture->pixels, picture->pixels,
                           (cmsUInt32Number)rfx_picture_area(picture));
        cmsDeleteTransform(transform);
    }
    cmsCloseProfile(srgb);
    cmsCloseProfile(profile);
}

static void settle_alpha(rfx_picture *picture, bool keep_hidden_color)
{
    const size_t area = rfx_picture_area(picture);
    rfx_pixel common_bits = RFX_BLACK;
    for (size_t i = 0; i < area; i++) {
        const rfx_pixel pixel = picture->pixels[i];
        common_bits &= pixel;
        picture->pixels[i] = rfx_alpha(pixel) || keep_hidden_color ? pixel : RFX_TRANSPARENT;
    }
    picture->opaque = common_bits == RFX_BLACK;
}

bool rfx_develop(const rfx_picture *stored, const rfx_metadata *metadata, bool keep_hidden_color,
                 rfx_picture *picture, rfx_error *error)
{
    const turn how = TURNS[metadata->orientation];
    if (!rfx_picture_alloc(picture, how.transposed ? stored->height : stored->width,
                           how.transposed ? stored->width : stored->height, error))
        return false;
    copy_turned(stored, how, picture);
    if (metadata->profile.size > 0)
        convert_to_srgb(picture, metadata->profile);
    settle_alpha(picture, keep_hidden_color);
    return true;
}
