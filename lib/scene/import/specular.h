/* Converts glTF's older specular and glossiness materials to metal and roughness. */
#ifndef RFX_SCENE_IMPORT_SPECULAR_H
#define RFX_SCENE_IMPORT_SPECULAR_H

#include "scene/maths/vector.h"

#define RFX_DIELECTRIC_SPECULAR 0.04f

/* Turns a linear diffuse `color` into the base colour, keeping its alpha, and returns the metal. */
float rfx_specular_to_metal(rfx_vec4 specular, rfx_vec4 *color);

#endif
