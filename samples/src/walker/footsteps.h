/* Where the feet go. The figure walks in place, so the ground slides back under it. */
#ifndef WALKER_FOOTSTEPS_H
#define WALKER_FOOTSTEPS_H

#include "walker/skeleton.h"

/* The metres that one cycle of two steps covers. */
#define STRIDE 1.1

typedef struct footing {
    vec3 ankle;
    double pitch, toe_bend; /* radians: the heel up, and the toes up from the line of the sole */
} footing;

/* `phase` runs from 0 to 1, and starts as the left heel strikes. */
footing walking_foot(enum side side, double phase);
footing standing_foot(enum side side, double phase);

#endif
