/* How a value moves from one key to the next. */
#ifndef RFX_PARAM_EASE_H
#define RFX_PARAM_EASE_H

#include "rasterfx.h"

typedef enum rfx_ease {
    RFX_EASE_LINEAR,
    RFX_EASE_SMOOTH,
    RFX_EASE_IN,
    RFX_EASE_OUT,
    RFX_EASE_IN_OUT,
    RFX_EASE_HOLD,
    RFX_EASE_BACK,
    RFX_EASE_BOUNCE,
    RFX_EASE_ELASTIC
} rfx_ease;

extern const rfx_param rfx_ease_param;

/* How much of the way it has gone at `t`, which runs from 0 to 1. */
double rfx_ease_at(rfx_ease ease, double t);

/* No less than the most that it ever goes: over 1 if it overshoots. */
double rfx_ease_peak(rfx_ease ease);

static inline bool rfx_ease_is_cubic(rfx_ease ease)
{
    return ease != RFX_EASE_BOUNCE && ease != RFX_EASE_ELASTIC;
}

/* The integral from 0 to `t` of one that is not cubic. */
double rfx_ease_integral(rfx_ease ease, double t);

#endif
