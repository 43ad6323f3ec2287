/* The peaks of the wave that runs through the samples, found at four times their rate. */
#ifndef RFX_AUDIO_TRUE_PEAK_H
#define RFX_AUDIO_TRUE_PEAK_H

#include "audio/sample.h"

enum { RFX_TRUE_PEAK_REACH = 8, RFX_TRUE_PEAK_BLOCK = 256 };

/* Each pair of samples that lie evenly about the middle of a gap is weighed by its sum and its
 * difference, which gives the points at a half and at both quarters with few products. */
typedef struct rfx_true_peak_filter {
    float half[RFX_TRUE_PEAK_REACH], even[RFX_TRUE_PEAK_REACH], odd[RFX_TRUE_PEAK_REACH];
} rfx_true_peak_filter;

rfx_true_peak_filter rfx_true_peak_filter_init(void);

/* The highest point between a block's samples. It also reads RFX_TRUE_PEAK_REACH samples on each
 * side. */
double rfx_true_peak_of(const rfx_true_peak_filter *filter, double (*block)[RFX_CHANNELS]);

#endif
