/* All that moves in a film. */
#ifndef RFX_FILM_MOTION_H
#define RFX_FILM_MOTION_H

#include "base/keyframes.h"
#include "base/list.h"

/* A scene has the last three, in this order. */
typedef enum rfx_cycle_kind {
    RFX_EFFECT_CYCLE,
    RFX_ANIMATION_CYCLE,
    RFX_VIDEO_CYCLE, /* or numbered pictures. It is never retimed. */
    RFX_MIRAGE_CYCLE,
    RFX_ORBIT_CYCLE,
    RFX_CLIP_CYCLE
} rfx_cycle_kind;

/* A motion that repeats. */
typedef struct rfx_cycle {
    rfx_cycle_kind kind;
    const struct rfx_layer *layer; /* of an effect or a reel */
    bool jumps;                    /* a lap ends elsewhere than it began */
    rfx_rational speed;            /* laps per second */
    int laps;                      /* in one loop; 0 if it does not move */
    /* If there are keys, the speed is instead their first two values, each times its weight. */
    rfx_keyframes keys;
    double weights[2];
} rfx_cycle;

typedef struct rfx_motion {
    RFX_LIST(rfx_cycle) cycles;
    bool speed_given;
    bool is_edited;            /* it has several shots, and nothing to show after the last */
    rfx_rational running_time; /* if its shots have durations */
    rfx_rational length;       /* if a scene plays once, as an approach or a walk does */
    rfx_rational reel_end;     /* when the longest reel has played once, if that is known */
    bool has_open_reel;        /* a pipe that has not ended */
    rfx_rational
        tick_rate;     /* at which all animations' frames start on ticks, to keep their delays */
    rfx_rational rate; /* the first video's or sequence's */
    double settles;    /* the time of the last keyframe, entrance or exit; or 0 */
    rfx_rational best_moment; /* for a still, if that is not the start */
} rfx_motion;

bool rfx_add_cycle(rfx_motion *motion, rfx_cycle cycle, rfx_error *error);

/* At a steady speed. */
static inline bool rfx_cycle_moves(const rfx_cycle *cycle)
{
    return cycle->laps > 0 && cycle->speed.num != 0 && cycle->keys.count == 0;
}

static inline bool rfx_motion_plays_once(const rfx_motion *motion)
{
    return rfx_is_given(motion->length) || motion->settles > 0 || motion->is_edited;
}

/* Whether something snaps back at the end of each lap. */
bool rfx_motion_jumps(const rfx_motion *motion);

/* Where a cycle is at a time: from 0 up to its laps. */
double rfx_lap_at(const rfx_cycle *cycle, rfx_rational time);

#endif
