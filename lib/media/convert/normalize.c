#include "media/convert/normalize.h"

#include "base/common.h"

#include <lcms2.h>
#include <libavutil/csp.h>
#include <stdlib.h>

typedef struct rotation {
    bool transposed, from_right, from_bottom;
} rotation;

/* By EXIF orientation: where in the stored pixels the upright picture begins. */
static const rotation ROTATIONS[9] = {
    [2] = {.from_right = true},
    [3] = {.from_right = true, .from_bottom = true},
    [4] = {.from_bottom = true},
    [5] = {.transposed = true},
    [6] = {.transposed = true, .from_bottom = true},
    [7] = {.transposed = true, .from_right = true, .from_bottom = true},
    [8] = {.transposed = true, .from_right = true},
};

static void copy_rotated(const rfx_picture *stored, rotation how, const rfx_picture *upright)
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

/* Most profiles are sRGB with slightly different rounding. Applying one would shift pixel art's
 * colours by a level or two, so such small changes do not count. */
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

/* Into RGBA in sRGB. NULL if the profile is not for such pixels. */
static cmsHTRANSFORM create_transform(cmsHPROFILE profile, cmsUInt32Number pixel_type)
{
    cmsHPROFILE srgb = profile ? cmsCreate_sRGBProfile() : NULL;
    cmsHTRANSFORM transform =
        srgb ? cmsCreateTransform(profile, pixel_type, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0)
             : NULL;
    cmsCloseProfile(srgb);
    return transform;
}

bool rfx_profile_is_srgb(rfx_bytes icc)
{
    cmsHPROFILE profile = cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size);
    cmsHTRANSFORM transform = create_transform(profile, TYPE_RGBA_8);
    const bool is_srgb = transform && !changes_colors(transform);
    if (transform)
        cmsDeleteTransform(transform);
    cmsCloseProfile(profile);
    return is_srgb;
}

/* The decoder has copied the grey level to all three channels. */
static void convert_grey(const rfx_picture *picture, cmsHTRANSFORM transform)
{
    uint8_t greys[256];
    rfx_pixel colors[256] = {0};
    int largest_change = 0;
    for (int i = 0; i < 256; i++)
        greys[i] = (uint8_t)i;
    cmsDoTransform(transform, greys, colors, 256);
    for (int i = 0; i < 256; i++)
        largest_change = RFX_MAX(largest_change, abs(rfx_channel(colors[i], 1) - i));
    for (size_t i = 0; largest_change > 2 && i < rfx_picture_area(picture); i++)
        picture->pixels[i] =
            (picture->pixels[i] & RFX_BLACK) | (colors[picture->pixels[i] & 0xff] & ~RFX_BLACK);
}

static bool is_grey(const rfx_picture *picture)
{
    bool grey = true;
    for (size_t i = 0; i < rfx_picture_area(picture); i++)
        grey &= ((picture->pixels[i] ^ picture->pixels[i] >> 8) & 0xffff) == 0;
    return grey;
}

/* False if the profile is damaged, or is not for such pixels. */
static bool convert_to_srgb(const rfx_picture *picture, rfx_bytes icc, bool is_cmyk)
{
    cmsHPROFILE profile =
        icc.size ? cmsOpenProfileFromMem(icc.data, (cmsUInt32Number)icc.size) : NULL;
    if (!profile)
        return false;
    const bool grey = !is_cmyk && cmsGetColorSpace(profile) == cmsSigGrayData && is_grey(picture);
    cmsHTRANSFORM transform = create_transform(profile, is_cmyk ? TYPE_CMYK_8
                                                        : grey  ? TYPE_GRAY_8
                                                                : TYPE_RGBA_8);
    if (transform && grey)
        convert_grey(picture, transform);
    else if (transform && (is_cmyk || changes_colors(transform)))
        cmsDoTransform(transform, picture->pixels, picture->pixels,
                       (cmsUInt32Number)rfx_picture_area(picture));
    if (transform)
        cmsDeleteTransform(transform);
    cmsCloseProfile(profile);
    return transform != NULL;
}

/* NULL if the primaries are unknown or are XYZ. */
static const AVColorPrimariesDesc *primaries_of(rfx_cicp cicp)
{
    return cicp.primaries == AVCOL_PRI_SMPTE428 ? NULL
                                                : av_csp_primaries_desc_from_id(cicp.primaries);
}

/* SDR video's transfer functions are treated as sRGB's, as they are for video. */
bool rfx_cicp_fits_profile(rfx_cicp cicp)
{
    const enum AVColorTransferCharacteristic curve = cicp.transfer;
    return primaries_of(cicp) &&
           (curve == AVCOL_TRC_BT709 ||
            (curve >= AVCOL_TRC_GAMMA22 && curve <= AVCOL_TRC_SMPTE240M) ||
            (curve >= AVCOL_TRC_IEC61966_2_4 && curve <= AVCOL_TRC_BT2020_12));
}

static cmsToneCurve *curve_for(enum AVColorTransferCharacteristic transfer)
{
    if (transfer == AVCOL_TRC_GAMMA22 || transfer == AVCOL_TRC_GAMMA28)
        return cmsBuildGamma(NULL, transfer == AVCOL_TRC_GAMMA22 ? 2.2 : 2.8);
    return cmsBuildParametricToneCurve(
        NULL, 4, (const double[]){2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045});
}

rfx_bytes rfx_cicp_make_profile(rfx_cicp cicp)
{
    rfx_bytes icc = {0};
    const AVColorPrimariesDesc *known = primaries_of(cicp);
    if (!known)
        return icc;
    const AVCIExy places[] = {known->wp, known->prim.r, known->prim.g, known->prim.b};
    cmsCIExyY at[RFX_COUNT(places)];
    for (size_t i = 0; i < RFX_COUNT(places); i++)
        at[i] = (cmsCIExyY){av_q2d(places[i].x), av_q2d(places[i].y), 1};
    cmsToneCurve *curve = curve_for(cicp.transfer);
    cmsHPROFILE profile = curve ? cmsCreateRGBProfile(at, &(cmsCIExyYTRIPLE){at[1], at[2], at[3]},
                                                      (cmsToneCurve *[]){curve, curve, curve})
                                : NULL;
    cmsUInt32Number size = 0;
    if (profile && cmsSaveProfileToMem(profile, NULL, &size) && (icc.data = malloc(size)) &&
        cmsSaveProfileToMem(profile, icc.data, &size))
        icc.size = size;
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return icc;
}

static rfx_pixel from_cmyk(rfx_pixel cmyk)
{
    rfx_pixel pixel = RFX_BLACK;
    for (int c = 0; c < 3; c++)
        pixel |= (rfx_pixel)((rfx_channel(~cmyk, c) * rfx_alpha(~cmyk) + 127) / 255) << 8 * c;
    return pixel;
}

static rfx_pixel unpremultiplied(rfx_pixel premultiplied)
{
    const int alpha = rfx_alpha(premultiplied);
    rfx_pixel pixel = premultiplied & RFX_BLACK;
    for (int c = 0; alpha && c < 3; c++)
        pixel |= (rfx_pixel)RFX_MIN((rfx_channel(premultiplied, c) * 255 + alpha / 2) / alpha, 255)
                 << 8 * c;
    return pixel;
}

static rfx_pixel with_full_range(rfx_pixel narrow)
{
    rfx_pixel pixel = narrow & RFX_BLACK;
    for (int c = 0; c < 3; c++)
        pixel |= (rfx_pixel)RFX_CLAMP(((rfx_channel(narrow, c) - 16) * 255 + 219 / 2) / 219, 0, 255)
                 << 8 * c;
    return pixel;
}

static bool lacks_alpha(const rfx_picture *picture, rfx_channel_layout channels)
{
    rfx_pixel any = 0;
    for (size_t i = 0; channels == RFX_ALPHA_IF_ANY && i < rfx_picture_area(picture); i++)
        any |= picture->pixels[i];
    return channels == RFX_NO_ALPHA || channels == RFX_CMYK ||
           (channels == RFX_ALPHA_IF_ANY && rfx_alpha(any) == 0);
}

void rfx_normalize_colors(rfx_picture *picture, const rfx_metadata *metadata,
                          bool keep_hidden_color)
{
    const size_t area = rfx_picture_area(picture);
    rfx_pixel *const pixels = picture->pixels;
    for (size_t i = 0; metadata->is_bgr && i < area; i++)
        pixels[i] = rfx_pixel_to_bgra(pixels[i]);
    for (size_t i = 0; metadata->cicp.is_narrow && i < area; i++)
        pixels[i] = with_full_range(pixels[i]);
    for (size_t i = 0; metadata->channels == RFX_PREMULTIPLIED && i < area; i++)
        pixels[i] = unpremultiplied(pixels[i]);
    const bool is_cmyk = metadata->channels == RFX_CMYK;
    const bool converted = convert_to_srgb(picture, metadata->profile, is_cmyk);
    for (size_t i = 0; is_cmyk && !converted && i < area; i++)
        pixels[i] = from_cmyk(pixels[i]);

    const rfx_pixel added = lacks_alpha(picture, metadata->channels) ? RFX_BLACK : 0;
    rfx_pixel common_bits = RFX_BLACK;
    for (size_t i = 0; i < area; i++) {
        const rfx_pixel pixel = pixels[i] | added;
        common_bits &= pixel;
        pixels[i] = rfx_alpha(pixel) || keep_hidden_color ? pixel : RFX_TRANSPARENT;
    }
    picture->opaque = common_bits == RFX_BLACK;
}

bool rfx_normalize_orientation(const rfx_picture *stored, int orientation, rfx_picture *upright,
                               rfx_error *error)
{
    const rotation how = ROTATIONS[orientation];
    if (!upright->pixels &&
        !rfx_picture_alloc(upright, how.transposed ? stored->height : stored->width,
                           how.transposed ? stored->width : stored->height, error))
        return false;
    copy_rotated(stored, how, upright);
    upright->opaque = stored->opaque;
    return true;
}
