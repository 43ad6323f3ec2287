/* Ambient motion: wind, water and flame. Each is a function of the place in one loop, so its
 * frequencies are rounded to whole cycles of that. */
#ifndef RFX_SCENE_MODEL_AMBIENT_MOTION_H
#define RFX_SCENE_MODEL_AMBIENT_MOTION_H

#include "scene/maths/trs.h"
#include "scene/shading/uniforms.h"

/* The loop's length, unless the scene or the clip gives another. */
enum { RFX_AMBIENT_SECONDS = 12 };

typedef struct rfx_ambient_loop {
    double lap;     /* from 0 up to 1 */
    double seconds; /* of the loop */
    rfx_vec3 wind;  /* level, with length 1 */
} rfx_ambient_loop;

/* In each of these, another `seed` gives another phase. */

/* Where the wind has pushed the top of something, as a share of the most. Gusts travel downwind. */
rfx_vec3 rfx_ambient_sway(const rfx_ambient_loop *loop, rfx_vec3 root, double hertz, uint32_t seed);

/* From -1 to 1. */
double rfx_ambient_bob(const rfx_ambient_loop *loop, uint32_t seed);

/* From 0 to 1. */
double rfx_ambient_flicker(const rfx_ambient_loop *loop, uint32_t seed);

/* For lengths in that unit. */
void rfx_ambient_waves(const rfx_ambient_loop *loop, double unit, Wave waves[RFX_WAVES]);

/* How a scatter's copies are carried through their area. */
typedef struct rfx_drift {
    rfx_mat4 to_world, from_world; /* the area is centred on its own origin */
    rfx_vec3 area;
    double clear;      /* the width of its empty strip */
    rfx_vec3 velocity; /* in the world */
    double downwind;   /* more speed, along the wind */
    double tumble;     /* in turns, either way */
    double size;       /* of a copy */
} rfx_drift;

/* A copy lasts for one loop. It grows from nothing and shrinks away, there and at the area's sides.
 */
rfx_trs rfx_ambient_drift(const rfx_ambient_loop *loop, const rfx_drift *drift, rfx_trs rest);

/* A seed that follows from where something is put, so that edits elsewhere leave it alone. */
uint32_t rfx_trs_seed(const rfx_trs *transform);

#endif
