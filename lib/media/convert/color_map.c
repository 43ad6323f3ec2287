#include "media/convert/color_map.h"

#include "base/maths.h"

#include <libavutil/pixdesc.h>

/* In nits: ITU-R BT.2408's paper white, and the display that HLG is decoded for. */
#define WHITE 203.0
#define HLG_PEAK 1000.0

/* Into BT.709, in linear light. */
static const rfx_color_matrix FROM_BT2020 = {{{1.660491f, -0.587641f, -0.072850f},
                                              {-0.124550f, 1.132900f, -0.008349f},
                                              {-0.018151f, -0.100579f, 1.118730f}}};
static const rfx_color_matrix FROM_P3 = {
    {{1.224940f, -0.224940f, 0}, {-0.042057f, 1.042057f, 0}, {-0.019638f, -0.078636f, 1.098274f}}};
static const rfx_color_matrix IDENTITY = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

static bool is_hdr(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

static bool has_unsupported_curve(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_LOG || frame->color_trc == AVCOL_TRC_LOG_SQRT ||
           frame->color_trc == AVCOL_TRC_SMPTE428;
}

static const rfx_color_matrix *matrix_for(const AVFrame *frame)
{
    if (frame->color_primaries == AVCOL_PRI_BT2020 ||
        (frame->color_primaries == AVCOL_PRI_UNSPECIFIED && is_hdr(frame)))
        return &FROM_BT2020;
    return frame->color_primaries == AVCOL_PRI_SMPTE431 ||
                   frame->color_primaries == AVCOL_PRI_SMPTE432
               ? &FROM_P3
               : &IDENTITY;
}

bool rfx_color_map_is_needed(const AVFrame *frame)
{
    return is_hdr(frame) || has_unsupported_curve(frame) || frame->color_trc == AVCOL_TRC_LINEAR ||
           matrix_for(frame) != &IDENTITY;
}

static double power(double base, double exponent)
{
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

/* The transfer functions of ITU-R BT.2100 and IEC 61966-2-1. */
static double to_linear(enum AVColorTransferCharacteristic transfer, double value)
{
    if (transfer == AVCOL_TRC_SMPTE2084) {
        const double root = power(value, 32.0 / 2523);
        return 10000 / WHITE *
               power(fmax(root - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * root),
                     8192.0 / 1305);
    }
    if (transfer == AVCOL_TRC_ARIB_STD_B67)
        return value <= 0.5
                   ? value * value / 3
                   : (Sleef_cinz_expd1_u10purec((value - 0.55991073) / 0.17883277) + 0.28466892) /
                         12;
    if (transfer == AVCOL_TRC_LINEAR)
        return value;
    return rfx_srgb_to_linear(value);
}

static void fill_tables(rfx_color_map *map, enum AVColorTransferCharacteristic transfer)
{
    map->transfer = transfer;
    for (int i = 0; i < RFX_CODED_LEVELS; i++)
        map->light[i] = (float)to_linear(transfer, i / (RFX_CODED_LEVELS - 1.0));
    for (int i = 0, level = 0; i < RFX_LIGHT_LEVELS; i++) {
        const double light = i / (RFX_LIGHT_LEVELS - 1.0);
        while (level < 255 && to_linear(AVCOL_TRC_IEC61966_2_1, (level + 0.5) / 255) < light)
            level++;
        map->encoded[i] = (uint8_t)level;
        map->hlg_gain[i] = (float)(HLG_PEAK / WHITE * power(light, 0.2));
    }
}

bool rfx_color_map_prepare(rfx_color_map **map, const AVFrame *frame, rfx_error *error)
{
    if (has_unsupported_curve(frame))
        return rfx_fail(error,
                        "its colours use the unsupported transfer curve %s; convert it to BT.709",
                        av_color_transfer_name(frame->color_trc));
    const bool fresh = !*map;
    if (fresh && !(*map = rfx_alloc(1, sizeof **map, error)))
        return false;
    if (fresh || (*map)->transfer != frame->color_trc)
        fill_tables(*map, frame->color_trc);
    (*map)->to_bt709 = *matrix_for(frame);
    (*map)->is_hdr = is_hdr(frame);
    return true;
}
