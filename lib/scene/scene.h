/* A world, staged: its camera, its mirage and its look, with every default worked out. */
#ifndef RFX_SCENE_SCENE_H
#define RFX_SCENE_SCENE_H

#include "scene/camera/camera.h"

typedef enum rfx_scene_origin {
    RFX_FROM_MODEL,
    RFX_FROM_PICTURE,
    RFX_FROM_SCENE_FILE
} rfx_scene_origin;

typedef struct rfx_scene {
    rfx_scene_origin origin;
    rfx_world world;
    rfx_scene_options options;
    const rfx_model *model;    /* unless it is from a scene file */
    const rfx_animation *clip; /* that model's; may be NULL */
    rfx_rational length;       /* if it plays once, and does not loop */

    rfx_camera camera;
    rfx_bounds bounds;
    double unit;
    rfx_vec3 shading_origin;               /* what the shading takes as the origin */
    double wobble, dissolve, mirage_start; /* in units; 0 turns either of the first two off */
    bool lit, has_sky;
    bool ends_undistorted; /* an approach leaves nothing wavering or glowing */
    double half_formed;    /* the progress at which an approach looks so */
} rfx_scene;

/* What a scene is staged for. */
typedef struct rfx_scene_config {
    double aspect;
    bool mirage; /* on unless the options turn it off; otherwise off unless they ask */
    bool wants_sky;
} rfx_scene_config;

/* Each fills a scene that is all zero and must not move afterwards; after a failure too, free it.
 * The first two free `file`. */
bool rfx_scene_load_model(rfx_scene *scene, rfx_bytes file, const char *path,
                          const rfx_settings *settings, const rfx_watch *watch, rfx_error *error);
bool rfx_scene_load_file(rfx_scene *scene, rfx_bytes file, const char *path,
                         const rfx_settings *settings, const rfx_watch *watch, rfx_error *error);
/* The picture stands unlit at z = 0, within `rectangle`. */
bool rfx_scene_load_picture(rfx_scene *scene, const rfx_picture *picture, rfx_bounds rectangle,
                            rfx_texture_style style, const rfx_settings *settings,
                            rfx_error *error);

bool rfx_path_is_scene_file(const char *path);

bool rfx_scene_configure(rfx_scene *scene, const rfx_scene_config *config, rfx_error *error);
void rfx_scene_free(rfx_scene *scene);

/* With no shadows. */
Look rfx_scene_look(const rfx_scene *scene, const rfx_raster_view *view);

/* Gives the view and unit in which to draw a shadow map of `side` texels, and returns how to read
 * it. */
SunView rfx_scene_sun_view(const rfx_scene *scene, const rfx_raster_view *camera_view, int side,
                           rfx_raster_view *view, double *unit);

#endif
