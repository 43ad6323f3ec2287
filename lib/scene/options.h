/* The options of a 3D scene and its mirage. */
#ifndef RFX_SCENE_OPTIONS_H
#define RFX_SCENE_OPTIONS_H

#include "base/param.h"

typedef enum rfx_look_name { RFX_LOOK_LIT, RFX_LOOK_PLAIN } rfx_look_name;
typedef enum rfx_up_axis { RFX_UP_AUTO, RFX_UP_Y, RFX_UP_Z } rfx_up_axis;

typedef struct rfx_scene_options {
    rfx_rational wobble, dissolve, unit, mirage_start, speed;
    char *camera;
    rfx_rational camera_time, fov;
    rfx_point_option eye, target;
    rfx_look_name look;
    char *animation;
    rfx_up_axis up;
} rfx_scene_options;

#endif
