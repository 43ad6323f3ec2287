/* Chooses the depths of a scene's mirage where its options do not. */
#ifndef RFX_SCENE_MIRAGE_PLAN_H
#define RFX_SCENE_MIRAGE_PLAN_H

#include "scene/scene.h"

/* Depths in units, in an approach's last view or any other camera's first. */
typedef struct rfx_subject_depths {
    double target, centre;
    rfx_depth_range range;
} rfx_subject_depths;

/* The camera and the unit must be set. `wanted` turns the wobble and the dissolve on by default. */
void rfx_scene_plan_mirage(rfx_scene *scene, bool wanted, const rfx_subject_depths *depths);

#endif
