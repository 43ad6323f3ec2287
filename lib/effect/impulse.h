/* What `shake` and `flash` share: a level that jumps to 1 at given times, and then dies away. */
#ifndef RFX_EFFECT_IMPULSE_H
#define RFX_EFFECT_IMPULSE_H

#include "base/maths.h"
#include "graph/rounding.h"

typedef struct rfx_impulses {
    rfx_time_list at;
    rfx_rational decay;
} rfx_impulses;

/* Table rows for the field `impulses` of the including file's `values`. */
#define RFX_IMPULSE_PARAMS(usual_decay)                                                  \
    {.name = "at",                                                                       \
     .type = RFX_TYPE_TIMES,                                                             \
     .placeholder = "TIMES",                                                             \
     .unit = "seconds",                                                                  \
     .max = RFX_MAX_SECONDS,                                                             \
     .initial = "0",                                                                     \
     .help = "When each hit happens: a time, or a list such as 1,2.5",                   \
     .offset = offsetof(values, impulses.at)},                                           \
    {                                                                                    \
        RFX_TIME_PARAM("decay"),                                                         \
            .min = 0.001, .initial = (usual_decay),                                      \
            .help = "How long a hit takes to fade to 37%; it ends after six times this", \
            .offset = offsetof(values, impulses.decay)                                   \
    }

enum { RFX_DECAYS_TO_REST = 6 };

/* `age` is the seconds since the last one. */
static inline double rfx_impulse_level(const rfx_impulses *impulses, double age)
{
    const double decays = age / rfx_rational_to_double(impulses->decay);
    return decays < RFX_DECAYS_TO_REST - 1e-9 ? Sleef_cinz_expd1_u10purec(-decays) : 0;
}

/* They count as keyframes, until the last has died away. */
static inline rfx_node *rfx_impulse_add_motion(const rfx_impulses *impulses, rfx_node *node,
                                               const rfx_inherited *in, rfx_error *error)
{
    const double end = impulses->at.items[impulses->at.count - 1] +
                       RFX_DECAYS_TO_REST * rfx_rational_to_double(impulses->decay);
    node->traits.is_still = false;
    return rfx_node_add_motion(node, end, in, error) ? node : NULL;
}

#endif
