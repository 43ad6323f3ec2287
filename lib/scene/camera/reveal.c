#include "scene/camera/reveal.h"

/* A solid's visible surface lies at about this share of the way from its front to its back. */
#define SURFACE_SHARE 0.3

/* That surface's depth at first, in dissolve distances. It falls evenly to RFX_DISSOLVE_START. */
#define FIRST_DEPTH 1.08

/* The dissolve begins at this share of the surface's depth. The nearer the eye it begins, the less
 * a deep subject's front and back differ. */
#define CLEAR_SHARE 0.05

/* The least share of the dissolve that is left before it ends. Floats would lose a smaller one. */
#define LEAST_REMAINING 0.001

/* The wobble's first amplitude in clip space, for a square frame. */
#define FIRST_AMPLITUDE 1.35

/* The least depth that a sweep gives, since 0 would turn it off. */
#define LEAST_DEPTH 0.001

/* Clip space is stretched across the frame, and a small subject needs small waves. */
double rfx_reveal_first_amplitude(double radius, double aspect)
{
    return FIRST_AMPLITUDE / aspect * fmin(radius / RFX_MODEL_RADIUS, 1);
}

/* The depth at which the wobble begins. It slows as it nears the surface, so that the subject still
 * wavers once most of it is there, and then crosses the rest. */
static double wobble_front(const rfx_reveal *reveal, double surface, double back, double progress)
{
    const double squared = progress * progress;
    return surface - rfx_depth_for_amplitude(reveal->first_amplitude) * (1 - squared) +
           (back - surface) * squared * squared * squared;
}

rfx_mirage_depths rfx_reveal_at(const rfx_reveal *reveal, double start, double target,
                                double progress)
{
    rfx_mirage_depths now = {.start = start};
    if (progress >= 1)
        return now;
    progress = fmax(progress, 0);
    const double front = target + reveal->depths.nearest, back = target + reveal->depths.farthest;
    const double surface = fmax(front + (back - front) * SURFACE_SHARE, start + LEAST_DEPTH);
    if (reveal->sweeps_dissolve) {
        const double clear = start + (surface - start) * CLEAR_SHARE;
        now.dissolve = (surface - clear) /
                       ((FIRST_DEPTH - RFX_DISSOLVE_START) * fmax(1 - progress, LEAST_REMAINING));
        now.start = clear - now.dissolve * RFX_DISSOLVE_START;
    }
    if (reveal->sweeps_wobble)
        now.wobble = fmax(fmax(wobble_front(reveal, surface, back, progress), start) - now.start,
                          LEAST_DEPTH);
    return now;
}

double rfx_reveal_half_formed(void)
{
    return (FIRST_DEPTH - RFX_HALF_FORMED_DEPTH) / (FIRST_DEPTH - RFX_DISSOLVE_START);
}
