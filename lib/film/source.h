/* What a layer shows: a still, a reel of moving pictures, or a scene that is drawn afresh for each
 * frame. */
#ifndef RFX_FILM_SOURCE_H
#define RFX_FILM_SOURCE_H

#include "effect/effect.h"
#include "input/convert/metadata.h"
#include "input/playback/video_source.h"
#include "job/dependencies.h"
#include "kernel/palette.h"
#include "scene/renderer.h"

/* All that decides what is loaded. A still depends only on its path. */
typedef struct rfx_order {
    const char *path;
    const rfx_dependencies *files;
    int threads;             /* for a video's decoder */
    rfx_rational still_rate; /* for a reel whose frames have no times */
    rfx_settings scene_settings;
    rfx_size canvas;
    bool mirage, wants_sky;
    /* To make a scene of a still, which stands where its own layer would lie. */
    bool stood_up, blocky;
    rfx_box place;
    rfx_size shrunk_to; /* or instead, to make a smaller still of it */
} rfx_order;

typedef struct rfx_source {
    rfx_picture picture;    /* for a scene, only the size and opacity of its frames */
    rfx_scene *scene;       /* or NULL */
    rfx_video_source *reel; /* or NULL; then `picture` is its first, but opaque only if all are */
    bool few_colors;        /* they all fit in `palette` */
    bool is_pixel_art;      /* a still has few colours; or each frame of a reel seems to */
    rfx_palette palette;
    rfx_stored_palette stored_palette;
    rfx_texts notes; /* for each job that uses it */
} rfx_source;

/* Each fills a source that is all zero. After a failure too, free it. */
bool rfx_load_source(rfx_source *source, const rfx_order *order, const rfx_watch *watch,
                     rfx_error *error);
bool rfx_stand_picture_up(rfx_source *source, const rfx_picture *picture, const rfx_order *order,
                          rfx_error *error);
bool rfx_shrink_picture(rfx_source *source, const rfx_picture *picture, const rfx_order *order,
                        rfx_error *error);
void rfx_source_free(rfx_source *source);

typedef enum rfx_axis { RFX_ACROSS, RFX_DOWN } rfx_axis;

/* Whether a line would plainly show where a still wraps along this axis. */
bool rfx_source_has_seam(const rfx_source *source, rfx_axis axis);

#endif
