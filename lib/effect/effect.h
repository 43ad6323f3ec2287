/* An effect says which lines through its source each row reads. It never touches a pixel. */
#ifndef RFX_EFFECT_EFFECT_H
#define RFX_EFFECT_EFFECT_H

#include "base/error.h"
#include "base/maths.h"
#include "base/param.h"
#include "kernel/sampler.h"

#include <math.h>

/* The values of an effect that moves begin with its rfx_speed, so that films can retime any of
 * them. */
#define RFX_SPEED_PARAM(default_speed)                                                          \
    {                                                                                           \
        .name = "speed", .type = RFX_TYPE_SPEED, .placeholder = "N", .unit = "laps per second", \
        .min = -1000, .max = 1000, .initial = (default_speed),                                  \
        .help = "How fast it runs, or as 120px/s for what scrolls; negative is backwards"       \
    }

/* Rows for a double and for a colour, named as their field in the file's own `values` struct. */
#define RFX_NUMBER_PARAM(field, usual, low, high, measure, text)                        \
    {                                                                                   \
        .name = #field, .type = RFX_TYPE_NUMBER, .placeholder = "N", .unit = (measure), \
        .min = (low), .max = (high), .initial = #usual, .help = (text),                 \
        .offset = offsetof(values, field)                                               \
    }
#define RFX_COLOR_PARAM(field, usual, text)                                                 \
    {                                                                                       \
        .name = #field, .type = RFX_TYPE_COLOR, .placeholder = "COLOR", .initial = (usual), \
        .help = (text), .offset = offsetof(values, field)                                   \
    }
#define RFX_CHOICE_PARAM(field, usual, text, ...)                                \
    {                                                                            \
        .name = #field, .type = RFX_TYPE_CHOICE, .placeholder = "NAME",          \
        .choices = RFX_CHOICES(__VA_ARGS__), .initial = (usual), .help = (text), \
        .offset = offsetof(values, field)                                        \
    }

typedef struct rfx_box {
    double left, top, width, height;
} rfx_box;

/* What an effect may know besides its values. */
typedef struct rfx_moment {
    double t; /* laps, from 0 up to 1; or up to 2 when it scrolls along a mirrored axis */
    rfx_size source;
    rfx_box visible; /* the part of the layer's 0..1 square that lies on the frame */
} rfx_moment;

/* What a film must know to plan its loop and its colours. */
typedef struct rfx_traits {
    bool moves;
    bool scrolls_across, scrolls_down;
    bool never_loops; /* a lap ends elsewhere than it began */
    bool leaves_gaps; /* some of a row may be transparent */
    bool adds_colors; /* that the source lacks */
    bool enlarges;    /* parts of the source, several times */
    int file_colors;  /* how many it needs of the file's own palette, which it then gets in order */
} rfx_traits;

enum { RFX_MOST_SPANS = 2 };

/* Gives the spans of the row at height `v`, from left to right, and returns how many. In each, u
 * runs from 0 to 1 across the layer, and reads (span.u + u * span.du, span.v + u * span.dv). */
typedef int rfx_row_function(const void *values, const rfx_moment *moment, double v,
                             rfx_span *spans);

typedef struct rfx_effect {
    rfx_effect_info info;
    size_t values_size;
    rfx_traits traits;
    rfx_row_function *row;

    /* The rest may be NULL. The first stands in for `traits`, where the values decide them. */
    rfx_traits (*traits_of)(const void *values);
    bool (*check)(const void *values, rfx_error *error);
    /* Gives what each of the source's colours becomes. They come from dark to bright. */
    void (*recolor)(const void *values, const rfx_moment *moment, const rfx_pixel *colors,
                    int count, rfx_pixel *out);
} rfx_effect;

/* In the order that help lists them. */
#define RFX_EFFECTS(X) \
    X(scroll)          \
    X(gradius)         \
    X(darius)          \
    X(xexex)           \
    X(earthbound)      \
    X(cycle)           \
    X(bands) X(floor) X(water) X(haze) X(mode7) X(road) X(twister) X(custom) X(mirage) X(still)

#define RFX_DECLARE_EFFECT(name) extern const rfx_effect rfx_##name##_effect;
RFX_EFFECTS(RFX_DECLARE_EFFECT)

const rfx_effect *rfx_effect_named(const char *name, rfx_error *error);

static inline rfx_traits rfx_traits_of(const rfx_effect *effect, const void *values)
{
    return effect->traits_of ? effect->traits_of(values) : effect->traits;
}

/* The row of an effect that moves nothing. */
rfx_row_function rfx_unmoved_row;

/* Users give places as shares of what shows. These are the layer's u and v there. */
static inline double rfx_u_at(const rfx_moment *moment, double share)
{
    return moment->visible.left + share * moment->visible.width;
}

static inline double rfx_v_at(const rfx_moment *moment, double share)
{
    return moment->visible.top + share * moment->visible.height;
}

/* The colour, with its alpha times `share`, which is kept within 0 to 1. */
rfx_pixel rfx_faded(rfx_pixel color, double share);

/* A row of a sky that runs from `zenith` at height 0 to `low` at 1. Returns 0 if it is transparent.
 */
int rfx_sky_row(rfx_pixel zenith, rfx_pixel low, double height, rfx_span *span);

#endif
