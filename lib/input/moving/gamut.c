#include "input/moving/gamut.h"

#include "base/maths.h"

#include <libavutil/pixdesc.h>

enum { TABLE_BITS = 12, TABLE_SIZE = 1 << TABLE_BITS, OUT_SIZE = 1 << 14 };

/* In nits: ITU-R BT.2408's paper white, and the display that HLG is decoded for. */
#define WHITE 203.0
#define HLG_PEAK 1000.0

/* HDR light is kept as it is up to this much of white. Above it, ever less is kept. */
#define KNEE 0.5f

typedef struct primaries {
    float rows[3][3];
} primaries;

/* Into BT.709, in linear light. */
static const primaries FROM_BT2020 = {{{1.660491f, -0.587641f, -0.072850f},
                                       {-0.124550f, 1.132900f, -0.008349f},
                                       {-0.018151f, -0.100579f, 1.118730f}}};
static const primaries FROM_P3 = {
    {{1.224940f, -0.224940f, 0}, {-0.042057f, 1.042057f, 0}, {-0.019638f, -0.078636f, 1.098274f}}};
static const primaries UNCHANGED = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};

struct rfx_gamut {
    enum AVColorTransferCharacteristic transfer;
    float light[TABLE_SIZE];
    float hlg_gain[OUT_SIZE]; /* by luminance */
    uint8_t encoded[OUT_SIZE];
};

static bool is_hdr(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_SMPTE2084 || frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

static bool is_unreadable(const AVFrame *frame)
{
    return frame->color_trc == AVCOL_TRC_LOG || frame->color_trc == AVCOL_TRC_LOG_SQRT ||
           frame->color_trc == AVCOL_TRC_SMPTE428;
}

static const primaries *primaries_of(const AVFrame *frame)
{
    if (frame->color_primaries == AVCOL_PRI_BT2020 ||
        (frame->color_primaries == AVCOL_PRI_UNSPECIFIED && is_hdr(frame)))
        return &FROM_BT2020;
    return frame->color_primaries == AVCOL_PRI_SMPTE431 ||
                   frame->color_primaries == AVCOL_PRI_SMPTE432
               ? &FROM_P3
               : &UNCHANGED;
}

bool rfx_needs_mapping(const AVFrame *frame)
{
    return is_hdr(frame) || is_unreadable(frame) || frame->color_trc == AVCOL_TRC_LINEAR ||
           primaries_of(frame) != &UNCHANGED;
}

static double power(double base, double exponent)
{
    return Sleef_cinz_powd1_u10purec(base, exponent);
}

/* As ITU-R BT.2100 and IEC 61966-2-1 give them. */
static double light_of(enum AVColorTransferCharacteristic transfer, double value)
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

static void fill_tables(rfx_gamut *gamut, enum AVColorTransferCharacteristic transfer)
{
    gamut->transfer = transfer;
    for (int i = 0; i < TABLE_SIZE; i++)
        gamut->light[i] = (float)light_of(transfer, i / (TABLE_SIZE - 1.0));
    for (int i = 0, level = 0; i < OUT_SIZE; i++) {
        const double light = i / (OUT_SIZE - 1.0);
        while (level < 255 && light_of(AVCOL_TRC_IEC61966_2_1, (level + 0.5) / 255) < light)
            level++;
        gamut->encoded[i] = (uint8_t)level;
        gamut->hlg_gain[i] = (float)(HLG_PEAK / WHITE * power(light, 0.2));
    }
}

static int place_of(float light)
{
    return (int)(RFX_CLAMP(light, 0, 1) * (OUT_SIZE - 1) + 0.5f);
}

/* One gain for all three channels, so that a highlight keeps its hue. */
static rfx_pixel mapped(const rfx_gamut *gamut, const primaries *from, bool hdr,
                        const uint16_t deep[4])
{
    float in[3], out[3];
    for (int c = 0; c < 3; c++)
        in[c] = gamut->light[deep[c] >> (16 - TABLE_BITS)];
    float gain =
        gamut->transfer == AVCOL_TRC_ARIB_STD_B67
            ? gamut->hlg_gain[place_of(0.2627f * in[0] + 0.6780f * in[1] + 0.0593f * in[2])]
            : 1;
    for (int c = 0; c < 3; c++)
        out[c] = from->rows[c][0] * in[0] + from->rows[c][1] * in[1] + from->rows[c][2] * in[2];
    const float brightest = gain * RFX_MAX(RFX_MAX(out[0], out[1]), out[2]),
                excess = brightest - KNEE;
    if (hdr && excess > 0)
        gain *= (KNEE + (1 - KNEE) * excess / (excess + 1 - KNEE)) / brightest;
    return rfx_rgba(gamut->encoded[place_of(gain * out[0])],
                    gamut->encoded[place_of(gain * out[1])],
                    gamut->encoded[place_of(gain * out[2])], deep[3] >> 8);
}

bool rfx_map_to_srgb(rfx_gamut **gamut, const AVFrame *tagged, const AVFrame *deep,
                     const rfx_picture *picture, rfx_error *error)
{
    if (is_unreadable(tagged))
        return rfx_fail(error, "its colours use the rare curve %s; convert it to BT.709",
                        av_color_transfer_name(tagged->color_trc));
    const bool fresh = !*gamut;
    if (fresh && !(*gamut = rfx_alloc(1, sizeof **gamut, error)))
        return false;
    if (fresh || (*gamut)->transfer != tagged->color_trc)
        fill_tables(*gamut, tagged->color_trc);
    const primaries *from = primaries_of(tagged);
    const bool hdr = is_hdr(tagged);
    for (int y = 0; y < picture->height; y++) {
        const uint16_t *in = rfx_av_row(deep, 0, y);
        rfx_pixel *out = rfx_picture_row(picture, y);
        for (int x = 0; x < picture->width; x++)
            out[x] = mapped(*gamut, from, hdr, in + 4 * x);
    }
    return true;
}
