/* Measures an H.264 stream against each level's limits on bit rate. */
#ifndef RFX_OUTPUT_VIDEO_H264_LEVEL_H
#define RFX_OUTPUT_VIDEO_H264_LEVEL_H

#include <stdbool.h>
#include <stdint.h>

enum { RFX_H264_LEVELS = 19 };

typedef struct rfx_h264_meter {
    double fps;
    int bits_per_unit; /* the unit of the standard's rates and sizes, in this profile */
    int64_t frames, bytes, largest_later_frame;
    double backlogs[RFX_H264_LEVELS], largest_backlogs[RFX_H264_LEVELS]; /* in bits */
} rfx_h264_meter;

void rfx_h264_meter_init(rfx_h264_meter *meter, int profile_idc, double fps);
void rfx_h264_meter_add(rfx_h264_meter *meter, int frame_bytes);

/* The lowest level_idc, from `declared` up, that the frames fit; or else the highest there is.
 * Without their mean bit rate, part of a stream never needs a higher level than the whole. */
int rfx_h264_meter_level(const rfx_h264_meter *meter, int declared, bool counts_mean);

#endif
