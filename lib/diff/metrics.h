/* How two frames of one size differ. PSNR and SSIM are defined as in FFmpeg's filters. */
#ifndef RFX_DIFF_METRICS_H
#define RFX_DIFF_METRICS_H

#include "diff/regions.h"
#include "media/ffmpeg.h"

/* Both frames have one planar 8-bit format. Planes 1 and 2 may be subsampled by 2 either way. */
typedef struct rfx_metrics_params {
    const AVFrame *frames[2];
    int planes, tolerance;
    const rfx_regions *ignored; /* or NULL. No figure counts them, nor an SSIM window on them. */
} rfx_metrics_params;

typedef struct rfx_metrics {
    /* Converts RGBA to GBRAP, and zeroes transparent pixels. True if the frame is opaque. */
    bool (*split)(AVFrame *planar, const AVFrame *rgba);

    /* Fills in all but the frame's number and time. */
    bool (*measure)(const rfx_metrics_params *task, rfx_difference *difference, rfx_error *error);
} rfx_metrics;

extern const rfx_metrics rfx_metrics_c, rfx_metrics_neon, rfx_metrics_avx2, rfx_metrics_avx512;

#endif
