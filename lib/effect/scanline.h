/* A scanline effect says which lines through its source each row reads. It never touches a pixel.
 */
#ifndef RFX_EFFECT_SCANLINE_H
#define RFX_EFFECT_SCANLINE_H

#include "base/maths.h"
#include "graph/layer.h"

#include <math.h>

/* The values of an effect that moves begin with its rfx_speed, so that any can be retimed. */
#define RFX_SPEED_PARAM(default_speed)                                                             \
    {                                                                                              \
        .name = "speed", .type = RFX_TYPE_SPEED, .placeholder = "N", .unit = "laps per second",    \
        .min = -1000, .max = 1000, .initial = (default_speed),                                     \
        .help = "How many times a second the effect repeats; each repeat is a lap. Negative runs " \
                "backwards, and an effect that scrolls also takes 120px/s"                         \
    }

/* What an effect may know besides its values. */
typedef struct rfx_moment {
    double t; /* laps, from 0 up to 1; or up to 2 when it scrolls along a mirrored axis */
    rfx_size source;
    rfx_box visible; /* the part of the layer's 0..1 square that lies on the frame */
} rfx_moment;

/* What the planner must know of an effect, for its loop and its colours. */
typedef struct rfx_scanline_traits {
    bool moves;
    bool scrolls_across, scrolls_down;
    bool never_loops; /* a lap ends elsewhere than it began */
    bool leaves_gaps; /* some of a row may be transparent */
    bool adds_colors; /* that the source lacks */
    bool enlarges;    /* parts of the source, several times */
    int file_colors;  /* how many it needs of the file's own palette, which it then gets in order */
} rfx_scanline_traits;

enum { RFX_MOST_SPANS = 2 };

/* Gives the spans of the row at height `v`, from left to right, and returns how many. In each, u
 * runs from 0 to 1 across the layer, and reads (span.u + u * span.du, span.v + u * span.dv). */
typedef int rfx_row_function(const void *values, const rfx_moment *moment, double v,
                             rfx_span *spans);

typedef struct rfx_scanline {
    rfx_scanline_traits traits;
    rfx_row_function *row;
    bool overflows;    /* past a transparent edge, it may carry the picture out of its rectangle */
    bool keeps_spread; /* it overflows only with a glow or the like, and never at the bottom */
    bool only_slides;  /* along one axis, so it never reads past the edges of the other */
    bool stretches;    /* each row by an amount of its own */

    /* The rest may be NULL. The first stands in for `traits`, where the values decide them. */
    rfx_scanline_traits (*traits_of)(const void *values);
    /* Gives what each of the source's colours becomes. They come from dark to bright. */
    void (*recolor)(const void *values, const rfx_moment *moment, const rfx_pixel *colors,
                    int count, rfx_pixel *out);
} rfx_scanline;

bool rfx_scanline_inherit(const rfx_spec *spec, rfx_inherited *in, rfx_error *error);
rfx_node *rfx_scanline_create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                              rfx_error *error);

/* Completes a node kind with the fields of an rfx_scanline. */
#define RFX_SCANLINE(...)                                                                          \
    .values_size = sizeof(values), .inherit = rfx_scanline_inherit, .create = rfx_scanline_create, \
    .data = &(const rfx_scanline)                                                                  \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

/* An effect's own `edge`, or else its layer's, or else its kind's. */
rfx_edges rfx_effect_edges(const rfx_spec *spec, const rfx_inherited *in);

/* The effect that moves nothing, and its row. */
extern const rfx_node_kind rfx_still_effect;
rfx_row_function rfx_unmoved_row;

/* The node itself if it draws rows; else one that resamples its picture into them. */
rfx_node *rfx_node_as_rows(rfx_node *node, const rfx_inherited *in, rfx_error *error);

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
