/* The clips, and the pose at any moment of one. */
#ifndef WALKER_MOTION_H
#define WALKER_MOTION_H

#include "walker/footsteps.h"

/* Lengths are metres and angles radians. A bob, swing or the like is its reach to either side. */
typedef struct clip {
    const char *name;
    double seconds;
    footing (*foot)(enum side side, double phase);
    double crouch, bob, sway; /* of the hips */
    double lean, glance;      /* of the chest, and of the head */
    double vigour;            /* scales every twist, swing and bounce; 1 is a walk */
    double droop, flutter;    /* of the scarf; both grow from link to link */
    int gusts;                /* waves down the scarf in one loop */
} clip;

typedef struct pose {
    vec3 hips;
    rotation turns[JOINTS]; /* each within its parent */
} pose;

extern const clip WALK, IDLE;

/* `phase` runs from 0 to 1. */
pose pose_at(const clip *motion, double phase);

#endif
