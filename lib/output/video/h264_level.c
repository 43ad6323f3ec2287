#include "output/video/h264_level.h"

#include "base/common.h"

enum { LEVEL_1B = 9, RAW_MACROBLOCK_BYTES = 384 };

/* The standard's table A-1: level_idc, MaxMBPS, MaxBR, MaxCPB and MinCR. */
static const struct {
    int idc, macroblock_rate, bit_rate, buffer_size, compression;
} LEVELS[RFX_H264_LEVELS] = {
    {10, 1485, 64, 175, 2},
    {11, 3000, 192, 500, 2},
    {12, 6000, 384, 1000, 2},
    {13, 11880, 768, 2000, 2},
    {20, 11880, 2000, 2000, 2},
    {21, 19800, 4000, 4000, 2},
    {22, 20250, 4000, 4000, 2},
    {30, 40500, 10000, 10000, 2},
    {31, 108000, 14000, 14000, 4},
    {32, 216000, 20000, 20000, 4},
    {40, 245760, 20000, 25000, 4},
    {41, 245760, 50000, 62500, 2},
    {42, 522240, 50000, 62500, 2},
    {50, 589824, 135000, 135000, 2},
    {51, 983040, 240000, 240000, 2},
    {52, 2073600, 240000, 240000, 2},
    {60, 4177920, 240000, 240000, 2},
    {61, 8355840, 480000, 480000, 2},
    {62, 16711680, 800000, 800000, 2},
};

/* The standard's cpbBrVclFactor. */
static int bits_per_unit(int profile_idc)
{
    enum { CAVLC_444 = 44, HIGH = 100, HIGH_10 = 110, HIGH_422 = 122, HIGH_444 = 244 };
    switch (profile_idc) {
    case HIGH:
        return 1250;
    case HIGH_10:
        return 3000;
    case HIGH_422:
    case HIGH_444:
    case CAVLC_444:
        return 4000;
    default:
        return 1000;
    }
}

void rfx_h264_meter_init(rfx_h264_meter *meter, int profile_idc, double fps)
{
    *meter = (rfx_h264_meter){.fps = fps, .bits_per_unit = bits_per_unit(profile_idc)};
}

static double bits_per_frame(const rfx_h264_meter *meter, int level)
{
    return (double)LEVELS[level].bit_rate * meter->bits_per_unit / meter->fps;
}

/* A backlog is the bits that the decoder must have buffered, if they arrive at the level's rate. */
void rfx_h264_meter_add(rfx_h264_meter *meter, int frame_bytes)
{
    if (meter->frames++ > 0)
        meter->largest_later_frame = RFX_MAX(meter->largest_later_frame, frame_bytes);
    meter->bytes += frame_bytes;
    for (int i = 0; i < RFX_H264_LEVELS; i++) {
        const double left = meter->backlogs[i] - bits_per_frame(meter, i);
        meter->backlogs[i] = RFX_MAX(left, 0) + 8.0 * frame_bytes;
        meter->largest_backlogs[i] = RFX_MAX(meter->largest_backlogs[i], meter->backlogs[i]);
    }
}

static bool fits(const rfx_h264_meter *meter, int level, bool counts_mean)
{
    return (!counts_mean ||
            8.0 * (double)meter->bytes <= bits_per_frame(meter, level) * (double)meter->frames) &&
           meter->largest_backlogs[level] <=
               (double)LEVELS[level].buffer_size * meter->bits_per_unit &&
           (double)meter->largest_later_frame * LEVELS[level].compression * meter->fps <=
               (double)LEVELS[level].macroblock_rate * RAW_MACROBLOCK_BYTES;
}

int rfx_h264_meter_level(const rfx_h264_meter *meter, int declared, bool counts_mean)
{
    int level = 0;
    while (level + 1 < RFX_H264_LEVELS &&
           (LEVELS[level].idc < declared || !fits(meter, level, counts_mean)))
        level++;
    /* Level 1b has a lower number than level 1, and higher limits. */
    return declared == LEVEL_1B && level == 0 ? declared : RFX_MAX(LEVELS[level].idc, declared);
}
