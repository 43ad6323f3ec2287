/* How two frames of one size differ. PSNR and SSIM are defined as in FFmpeg's filters. */
#ifndef RFX_DIFF_MEASURE_H
#define RFX_DIFF_MEASURE_H

#include "base/color.h"
#include "codec/ffmpeg.h"

/* Two frames in one format of byte planes, whose second and third may be halved either way. */
typedef struct rfx_measuring {
    const AVFrame *frames[2];
    int planes, tolerance;
} rfx_measuring;

typedef struct rfx_measurer {
    /* Fills a GBRAP frame from an RGBA one, with nothing under zero alpha. True if it is opaque. */
    bool (*split)(AVFrame *planar, const AVFrame *rgba);

    /* Fills in all but the frame's number and time. */
    bool (*measure)(const rfx_measuring *task, rfx_difference *difference, rfx_error *error);
} rfx_measurer;

extern const rfx_measurer rfx_measurer_c, rfx_measurer_neon, rfx_measurer_avx2, rfx_measurer_avx512;

#endif
