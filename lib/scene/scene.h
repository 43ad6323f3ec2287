/* A world with its camera, mirage and look. Load it, then configure it; it is then read-only. */
#ifndef RFX_SCENE_SCENE_H
#define RFX_SCENE_SCENE_H

#include "scene/camera/depths.h"
#include "scene/camera/reveal.h"
#include "scene/water.h"

/* The mirage's period, in the T of docs/mirage.md. */
#define RFX_MIRAGE_PERIOD (4 * M_PI)

typedef enum rfx_scene_origin {
    RFX_FROM_MODEL,
    RFX_FROM_PICTURE,
    RFX_FROM_SCENE_FILE
} rfx_scene_origin;

typedef struct rfx_scene {
    rfx_scene_origin origin;
    rfx_world world;
    rfx_scene_options options;
    const rfx_model *model;    /* NULL for a scene file */
    const rfx_animation *clip; /* that model's, or one that loops with a turntable; or NULL */
    rfx_rational length;       /* given only if the scene plays once */

    rfx_camera camera;
    rfx_bounds bounds;
    double aspect, unit;
    rfx_vec3 shading_origin;               /* near the model, if that is far from the origin */
    double wobble, dissolve, mirage_start; /* in units; a wobble or dissolve of 0 is off */
    double shadow_start; /* the depth, in units, that --shadow-distance counts from */
    /* With neither flag, mirage_start follows the target only while the camera is far. */
    bool is_start_fixed, is_start_fitted;
    bool is_far; /* the camera is far at its first or last key, and so counts as far throughout */
    double fitted_lead; /* a fitted start lies this far before the target, or else at 0 */
    rfx_reveal reveal;
    rfx_water water;
    double focus; /* a depth in units, after a seek */
    bool lit, has_sky, has_moving_shadows;
    bool ends_undistorted; /* the approach's last frame has no wobble or dissolve */
    double half_formed;    /* the approach's progress when the model is half dissolved */
} rfx_scene;

/* What the caller wants the scene for. */
typedef struct rfx_scene_config {
    double aspect;
    bool mirage; /* whether the wobble and the dissolve are on by default */
    bool wants_sky;
    bool has_big_pixels; /* so edges are hard by default */
} rfx_scene_config;

/* The scene must not move afterwards. Free it even after a failure. These two free `file`, and
 * take `color_only` from the look. */
bool rfx_scene_load_model(rfx_scene *scene, rfx_bytes file, const char *path,
                          const rfx_settings *settings, rfx_model_loader loader, rfx_error *error);
bool rfx_scene_load_file(rfx_scene *scene, rfx_bytes file, const char *path,
                         const rfx_settings *settings, rfx_time_base time_base,
                         rfx_model_loader loader, rfx_error *error);
/* The picture is unlit, and fills `rectangle` at z = 0. */
bool rfx_scene_load_picture(rfx_scene *scene, const rfx_picture *picture, rfx_bounds rectangle,
                            rfx_texture_style style, const rfx_settings *settings,
                            rfx_error *error);

bool rfx_path_is_scene_file(const char *path);

bool rfx_scene_configure(rfx_scene *scene, const rfx_scene_config *config, rfx_error *error);
void rfx_scene_free(rfx_scene *scene);

/* Poses the world, and makes `now` a shallow copy of `scene` with that time's values. The pass that
 * it returns has no look yet. */
rfx_render_pass rfx_scene_seek(const rfx_scene *scene, rfx_scene_time time, rfx_posed_world *posed,
                               rfx_scene *now);

#endif
