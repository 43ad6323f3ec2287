/* A model, staged: its camera, its mirage and its look, with every default worked out. */
#ifndef RFX_SCENE_SCENE_H
#define RFX_SCENE_SCENE_H

#include "scene/camera.h"

typedef struct rfx_scene {
    rfx_model model;
    const rfx_clip *clip; /* or NULL */
    rfx_camera camera;
    rfx_rational camera_time;
    double unit;
    double wobble, dissolve, mirage_start; /* in units; 0 turns either of the first two off */
    bool lit, has_sky;
    bool ends_whole;    /* an approach leaves nothing wavering or glowing */
    double half_formed; /* the progress at which an approach looks so */
} rfx_scene;

/* What a scene is staged for. */
typedef struct rfx_staging {
    const rfx_scene_options *options;
    double aspect;
    bool mirage;    /* on unless the options turn it off; otherwise off unless they ask */
    bool billboard; /* the model is a picture, to be met head on */
    bool wants_sky;
} rfx_staging;

/* The scene holds its model, and is otherwise all zero. After a failure too, free it. */
bool rfx_stage_scene(rfx_scene *scene, const rfx_staging *staging, rfx_error *error);
void rfx_scene_free(rfx_scene *scene);

/* Where a scene is in each of its motions. All but `seconds` are laps, from 0 up to 1. */
typedef struct rfx_scene_moment {
    double seconds, mirage, orbit, clip;
} rfx_scene_moment;

/* The mirage's motion repeats when its T has grown by this. */
#define RFX_MIRAGE_LAP (4 * M_PI)

/* Draws one scene's frames, for one thread and its helpers. */
typedef struct rfx_stagehand {
    const rfx_scene *scene;
    rfx_pose pose;
    rfx_rasterizer *rasterizer;
} rfx_stagehand;

/* `hand` is all zero. After a failure too, free it. */
bool rfx_stagehand_init(rfx_stagehand *hand, const rfx_scene *scene, rfx_cpu cpu, int threads,
                        rfx_error *error);
void rfx_stagehand_free(rfx_stagehand *hand);

bool rfx_draw_scene(rfx_stagehand *hand, rfx_scene_moment moment, const rfx_picture *picture,
                    rfx_error *error);

/* About the most that a stagehand holds. */
size_t rfx_stagehand_bytes(const rfx_scene *scene);

#endif
