#include "audio/true_peak.h"

#include "base/common.h"

#include <math.h>
#include <sleef.h>

enum {
    REACH = RFX_TRUE_PEAK_REACH,
    VALUES = RFX_TRUE_PEAK_BLOCK * RFX_CHANNELS,
    MARGIN = REACH * RFX_CHANNELS,
};

static double sinc(double x)
{
    return Sleef_cinz_sind1_u10purec(M_PI * x) / (M_PI * x);
}

static double lanczos(double distance)
{
    return sinc(distance) * sinc(distance / REACH);
}

rfx_true_peak_filter rfx_true_peak_filter_init(void)
{
    rfx_true_peak_filter filter;
    for (int i = 0; i < REACH; i++) {
        const double near = lanczos(i + 0.25), far = lanczos(i + 0.75);
        filter.half[i] = (float)lanczos(i + 0.5);
        filter.even[i] = (float)((near + far) / 2);
        filter.odd[i] = (float)((near - far) / 2);
    }
    return filter;
}

double rfx_true_peak_of(const rfx_true_peak_filter *filter, double (*block)[RFX_CHANNELS])
{
    const double *first = (const double *)(block - REACH);
    float values[MARGIN + VALUES + MARGIN], peaks[VALUES];
    for (size_t i = 0; i < RFX_COUNT(values); i++)
        values[i] = (float)first[i];
    for (int i = 0; i < VALUES; i++) {
        float half = 0, even = 0, odd = 0;
#pragma GCC unroll 8
        for (int tap = 0; tap < REACH; tap++) {
            const float before = values[MARGIN + i - tap * RFX_CHANNELS],
                        after = values[MARGIN + i + (tap + 1) * RFX_CHANNELS];
            half += filter->half[tap] * (before + after);
            even += filter->even[tap] * (before + after);
            odd += filter->odd[tap] * (before - after);
        }
        peaks[i] = RFX_MAX(fabsf(half), fabsf(even) + fabsf(odd));
    }
    /* By halves, since a compiler does not vectorize a running maximum. */
    for (int count = VALUES / 2; count > 0; count /= 2)
        for (int i = 0; i < count; i++)
            peaks[i] = RFX_MAX(peaks[i], peaks[count + i]);
    return peaks[0];
}
