/* Makes a script a step at a time. It times the steps, and adds the turns between them. */
#ifndef RFX_SCENE_WORLD_SCRIPT_PLANNER_H
#define RFX_SCENE_WORLD_SCRIPT_PLANNER_H

#include "scene/world/actor.h"

/* In metres. A point as near as this gives no direction. */
#define RFX_SAME_PLACE 1e-4

/* What is measured in a clip that walks. */
typedef struct rfx_gait {
    const rfx_animation *clip;
    double stride;
    rfx_soles soles;
} rfx_gait;

/* The caller sets all but the last two fields before the first step. */
typedef struct rfx_script_planner {
    rfx_actor *actor;         /* its script has its clips, and room for the steps */
    const rfx_ground *ground; /* NULL if it does not stand on that */
    rfx_vec3 start;           /* before the ground raises it */
    double heading, course;   /* the first of each */
    bool has_heading;         /* the object gives one */
    bool holds;               /* it keeps the last step's pose when it stands */
    rfx_gait gait;            /* the last that was measured */
} rfx_script_planner;

/* Each walk may need a turn before it, and the last step is a wait. */
static inline size_t rfx_script_planner_most_steps(size_t added)
{
    return 2 * added + 1;
}

typedef struct rfx_walk {
    rfx_route route;
    const rfx_animation *clip; /* may be NULL */
    double speed, stride;      /* 0 to derive them from the clip */
} rfx_walk;

bool rfx_script_planner_walk(rfx_script_planner *planner, const rfx_walk *walk, rfx_error *error);

/* A NULL point is the camera. False if it stands at the point. Any `duration` may be absent. */
bool rfx_script_planner_face(rfx_script_planner *planner, const rfx_vec3 *point,
                             rfx_rational duration);
void rfx_script_planner_play(rfx_script_planner *planner, const rfx_animation *clip,
                             rfx_rational duration, bool holds);
void rfx_script_planner_wait(rfx_script_planner *planner, double seconds);

/* Adds the wait that never ends, and sets the script's length. */
void rfx_script_planner_finish(rfx_script_planner *planner);

#endif
