/* What an actor does, one step after another: its `do`, or its `path`. */
#ifndef RFX_SCENE_WORLD_SCRIPT_H
#define RFX_SCENE_WORLD_SCRIPT_H

#include "scene/world/route.h"

/* A heading that is known only when the camera is. */
#define RFX_TOWARDS_CAMERA NAN

typedef enum rfx_clip_timing {
    RFX_CLIP_LOOPS,   /* by the scene's clock */
    RFX_CLIP_REPEATS, /* from the step's start */
    RFX_CLIP_ONCE,    /* likewise, and then it holds */
    RFX_CLIP_HELD,    /* at `clip_start` */
    RFX_CLIP_WALKS,   /* from `clip_start`, once for each stride */
} rfx_clip_timing;

typedef struct rfx_step {
    double start, seconds;
    rfx_vec3 position;              /* where it starts */
    double heading_before, heading; /* the second is where it ends */
    double turn_seconds;            /* that it takes to leave the first */
    double course;                  /* the way that it last walked, or will first */
    bool turns_in_place;

    const rfx_animation *clip; /* may be NULL */
    rfx_clip_timing timing;
    double clip_start;

    rfx_route route; /* has no points unless it walks */
    double speed, stride;
    double speeding_up, slowing_down; /* in seconds */
} rfx_step;

/* `count` is 0 for an actor with no script. The last step never ends. */
typedef struct rfx_script {
    rfx_step *steps;
    size_t count;
    const rfx_animation *idle, *walk; /* each may be NULL */
    double seconds;                   /* until it has nothing more to do */
    bool is_path, walks;
} rfx_script;

/* An upright frame whose +Z is the way that it faces. */
rfx_mat4 rfx_script_frame(const rfx_script *script, double seconds, rfx_vec3 eye);

rfx_clip_blend rfx_script_blend(const rfx_script *script, double seconds, rfx_vec3 eye);

/* A smoothed frame for a camera to keep to. Its +Z is the way that it walks, wherever it faces. */
rfx_mat4 rfx_script_tracking_frame(const rfx_script *script, double seconds);

/* Where a step's own clip has got to, so long after the step's start. */
double rfx_step_clip_time(const rfx_step *step, double elapsed);

#endif
