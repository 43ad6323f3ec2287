/* How a node changes over time. Gathered from a tree, it gives that tree's length and period. */
#ifndef RFX_GRAPH_MOTION_H
#define RFX_GRAPH_MOTION_H

#include "base/map.h"
#include "param/value.h"

typedef enum rfx_cycle_kind {
    RFX_EFFECT_CYCLE,
    RFX_ANIMATION_CYCLE,
    RFX_VIDEO_CYCLE, /* or numbered pictures. It is never retimed. */
    RFX_SCENE_CYCLE, /* retimed to fit the others, since its length is arbitrary */
    RFX_ORBIT_CYCLE, /* likewise, but with a note */
} rfx_cycle_kind;

typedef enum rfx_slide_axis {
    RFX_DOES_NOT_SLIDE,
    RFX_SLIDES_ACROSS,
    RFX_SLIDES_DOWN
} rfx_slide_axis;

/* A motion that repeats. */
typedef struct rfx_cycle {
    rfx_cycle_kind kind;
    const struct rfx_layer *layer;
    rfx_rational speed; /* laps per second */
    int laps;           /* in one loop; 0 if it does not move */
    bool jumps;         /* a lap ends elsewhere than it began */
    /* If this has keys, the speed is instead its first two numbers, each times its weight. */
    rfx_value keyed_speed;
    double weights[2];
    rfx_slide_axis slide; /* if the whole picture does, as a layer of a parallax */
    double lap_pixels;    /* how far a lap scrolls it, in the film's pixels */
    bool is_in_pixels;    /* its speed was given in px/s */
    int64_t whole_loops;  /* set by the planner: how many it would make in a length that is tried */
} rfx_cycle;

typedef struct rfx_motion {
    rfx_cycle *cycles;
    size_t cycle_count;
    bool speed_given;
    bool has_formula;          /* so it may never repeat, nor come to rest */
    bool has_noise;            /* such as grain, which fits into any loop */
    bool has_several_shots;    /* so it has nothing to show after the last */
    rfx_rational running_time; /* if its shots have durations */
    rfx_rational scene_length; /* if a scene plays once, as an approach or a walk does */
    rfx_rational video_end;    /* when the longest video or animation has played once */
    rfx_rational play_end;     /* when the last source that does not repeat has played */
    bool has_open_pipe;        /* whose length is not known yet */
    rfx_rational rate;         /* the first video's or sequence's */
    rfx_rational tick_rate;    /* set by the planner, to keep animations' own delays */
    double last_key_time;      /* the time of the last keyframe, entrance or exit; or 0 */
    rfx_rational best_moment;  /* for a still, if that is not the start */
    rfx_map copies;            /* once gathered: its cycles, by the nodes' own */
} rfx_motion;

struct rfx_node;

/* Fills the motion, which is all zero, with that of a whole tree. Its cycles are copies, so they
 * can be retimed for one output. After a failure too, free it. */
bool rfx_motion_gather(rfx_motion *motion, const struct rfx_node *root, rfx_error *error);
void rfx_motion_free(rfx_motion *motion);

/* A gathered motion's copy of a node's cycle. */
const rfx_cycle *rfx_motion_find(const rfx_motion *motion, const rfx_cycle *own);

/* Whether something snaps back at the end of each lap. */
bool rfx_motion_jumps(const rfx_motion *motion);

/* Names what stops it from ever repeating; or NULL. */
const char *rfx_motion_what_does_not_loop(const rfx_motion *motion);

/* Whether a change of speeds, as by --seamless, can close its loop at any length. */
bool rfx_motion_can_close(const rfx_motion *motion);

static inline bool rfx_motion_plays_once(const rfx_motion *motion)
{
    return rfx_rational_is_set(motion->scene_length) || motion->last_key_time > 0 ||
           motion->has_formula || motion->has_several_shots;
}

/* At a steady speed. */
static inline bool rfx_cycle_moves(const rfx_cycle *cycle)
{
    return cycle->laps > 0 && cycle->speed.num != 0 && cycle->keyed_speed.count == 0;
}

/* Of one that moves. */
double rfx_cycle_loops_in(const rfx_cycle *cycle, double seconds);

/* Where a cycle is at a time: from 0 up to its laps. */
double rfx_cycle_lap_at(const rfx_cycle *cycle, rfx_rational time);

#endif
