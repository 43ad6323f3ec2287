/* The joints. Lengths are metres; Y is up, the figure faces +Z, and its left is +X. */
#ifndef WALKER_SKELETON_H
#define WALKER_SKELETON_H

#include "walker/maths.h"

#define LEG_BONE 0.37 /* thigh and shin alike */
#define ANKLE_HEIGHT 0.08
#define HEEL_BEHIND_ANKLE 0.055
#define BALL_AHEAD_OF_ANKLE 0.105
#define SCARF_LINK 0.125

enum side { LEFT, RIGHT, SIDES };

/* Parents come before their children. Those from THIGH on are the left ones of pairs. */
enum joint {
    NO_JOINT = -1,
    HIPS,
    HEM_FRONT,
    HEM_BACK,
    CHEST,
    PACK,
    HEAD,
    HAT,
    THIGH,
    SHIN,
    FOOT,
    TOES,
    ARM,
    FOREARM,
    SLEEVE,
    SCARF,
    SCARF_TIP = SCARF + 4,
    PAIRS = SCARF_TIP + 1 - THIGH,
    JOINTS = THIGH + SIDES * PAIRS,
};

/* At rest no joint is turned. */
typedef struct bone {
    const char *name, *suffix;
    int parent;
    vec3 offset; /* from the parent */
} bone;

/* The joint's twin on that side, if it has one. */
static inline int on_side(enum side side, int joint)
{
    return side == RIGHT && joint >= THIGH ? joint + PAIRS : joint;
}

/* The sign of X on that side. */
static inline double outward(enum side side)
{
    return side == LEFT ? 1 : -1;
}

/* Takes a point described for the left to that side. */
static inline vec3 mirrored(enum side side, vec3 left)
{
    return (vec3){left.x * outward(side), left.y, left.z};
}

bone bone_of(int joint);
vec3 rest_position(int joint);

#endif
