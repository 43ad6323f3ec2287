/* An effect says which line through its source each row reads. It never touches a pixel. */
#ifndef RFX_EFFECT_EFFECT_H
#define RFX_EFFECT_EFFECT_H

#include "base/param.h"
#include "kernel/sampler.h"

/* The values of an effect that moves begin with its rfx_speed, so that films can retime any of
 * them. */
#define RFX_SPEED_PARAM(default_speed)                                                          \
    {                                                                                           \
        .name = "speed", .type = RFX_TYPE_SPEED, .placeholder = "N", .unit = "laps per second", \
        .min = -1000, .max = 1000, .initial = (default_speed),                                  \
        .help = "How fast it runs; negative is backwards. What scrolls also takes px/s"         \
    }

typedef struct rfx_box {
    double left, top, width, height;
} rfx_box;

/* What an effect may know besides its values. */
typedef struct rfx_moment {
    double t;        /* laps, from 0 up to 1; or up to 2 when it scrolls along a mirrored axis */
    int source_rows; /* the source's height */
    rfx_box visible; /* the part of the layer's 0..1 square that lies on the frame */
} rfx_moment;

/* What a film must know to plan its loop and its colours. */
typedef struct rfx_traits {
    bool moves;
    bool scrolls_across, scrolls_down;
    bool leaves_gaps; /* some rows may be transparent */
} rfx_traits;

typedef struct rfx_effect {
    rfx_effect_info info;
    size_t values_size;
    rfx_traits (*traits)(const void *values);
    /* The span of the row at height `v`, where u runs from 0 to 1 across the layer and the row
     * reads span->u + u * span->du. False if the row is transparent. */
    bool (*row)(const void *values, const rfx_moment *moment, double v, rfx_span *span);
} rfx_effect;

extern const rfx_effect rfx_still, rfx_scroll, rfx_gradius, rfx_darius, rfx_xexex, rfx_mirage;

const rfx_effect *rfx_effect_named(const char *name, rfx_error *error);

/* The row of an effect that moves nothing. */
bool rfx_unmoved_row(const void *values, const rfx_moment *moment, double v, rfx_span *span);
rfx_traits rfx_no_traits(const void *values);

#endif
