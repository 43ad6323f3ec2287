#include "costs.h"

#include <math.h>
#include <string.h>

/* Showing frames takes some of the time too. */
#define SHARE_FOR_DRAWING 0.9

/* A smaller frame that saves less, as when a video's decoding is what is slow, is not worth it. */
#define WORTHWHILE_SHARE 0.75

/* The rate under which each size gives way to the next. A quarter is ugly, so it comes late. */
static const double LEAST_RATES[] = {60, 20};

void costs_add(shot_costs *costs, detail size, double seconds)
{
    float *timings = costs->seconds[size];
    memmove(timings + 1, timings, (TIMINGS - 1) * sizeof *timings);
    timings[0] = (float)seconds;
}

double costs_estimate(const shot_costs *costs, detail size)
{
    float least = INFINITY;
    for (int i = 0; i < TIMINGS; i++)
        least = fminf(least, costs->seconds[size][i]);
    return least;
}

detail costs_choose_size(const shot_costs *costs, double fps, int threads)
{
    detail size = FULL_SIZE;
    while (size < QUARTER_SIZE &&
           costs_estimate(costs, size) * fmin(fps, LEAST_RATES[size]) >
               SHARE_FOR_DRAWING * threads &&
           costs_estimate(costs, size + 1) < WORTHWHILE_SHARE * costs_estimate(costs, size))
        size++;
    return size;
}
