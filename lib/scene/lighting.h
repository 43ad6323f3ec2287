/* Turns a look's options into shader uniforms. */
#ifndef RFX_SCENE_LIGHTING_H
#define RFX_SCENE_LIGHTING_H

#include "scene/scene.h"

/* All but the shadow maps' uniforms. */
Look rfx_scene_look(const rfx_scene *scene, int height);

rfx_vec3 rfx_look_to_sun(const rfx_look_options *look);

#endif
