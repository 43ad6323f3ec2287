/* x264's settings when the user names no preset. They follow from how a segment moves. */
#ifndef RFX_OUTPUT_VIDEO_X264_TUNING_H
#define RFX_OUTPUT_VIDEO_X264_TUNING_H

#include "graph/clip.h"

/* The rows below a block that its motion search may reach, and so how far each of x264's threads
 * trails the one before. */
enum { RFX_X264_USUAL_REACH = 64 };

/* All tunings give one SPS, PPS and reorder delay, so they can share a track. */
typedef struct rfx_x264_tuning {
    const char *options; /* FFmpeg's, as KEY=VALUE:KEY=VALUE */
    const char *params;  /* x264's own, each after a colon */
    int b_frames;
    int reach;
    double crf_offset; /* makes one CRF give about one quality under every tuning */
    bool looks_ahead;
} rfx_x264_tuning;

/* Depends only on what the segment's key covers, and the frame rate. With no segment, it gives the
 * quickest tuning. */
rfx_x264_tuning rfx_x264_tuning_choose(const rfx_clip *clip, const rfx_segment *segment);

/* Adds the segment's tuning to a hash. */
uint64_t rfx_x264_tuning_hash(uint64_t hash, const rfx_clip *clip, const rfx_segment *segment);

/* x264's CRF for the user's, which may be unset. */
double rfx_x264_tuning_crf(const rfx_x264_tuning *tuning, rfx_rational crf);

#endif
