/* How long a shot's frames take to draw, and so at what size they can keep up. */
#ifndef PREVIEW_COSTS_H
#define PREVIEW_COSTS_H

#include "revision.h"

/* A shot's first frames also load its inputs, so the least of a few counts. */
enum { TIMINGS = 4 };

/* All zero is unknown. */
typedef struct shot_costs {
    float seconds[DETAIL_COUNT][TIMINGS];
    double last_full; /* when a full frame was last started, by the system's clock */
} shot_costs;

void costs_add(shot_costs *costs, detail size, double seconds);

/* 0 if it is not known yet. */
double costs_estimate(const shot_costs *costs, detail size);

detail costs_choose_size(const shot_costs *costs, double fps, int threads);

#endif
