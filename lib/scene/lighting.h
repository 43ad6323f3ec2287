/* A look's options as the shading takes them, and the sun's view for its shadows. */
#ifndef RFX_SCENE_LIGHTING_H
#define RFX_SCENE_LIGHTING_H

#include "scene/scene.h"

/* With no shadows. */
Look rfx_scene_look(const rfx_scene *scene, const rfx_view *view);

/* Gives the view and unit in which to draw a shadow map of `side` texels, and returns how to read
 * it. */
SunView rfx_scene_sun_view(const rfx_scene *scene, const rfx_view *camera_view, int side,
                           rfx_view *view, double *unit);

#endif
