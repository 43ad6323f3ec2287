/* What a layer shows: a still, or a scene that is drawn afresh for each frame. Every layer and
 * output that shows it shares one. */
#ifndef RFX_FILM_SOURCE_H
#define RFX_FILM_SOURCE_H

#include "kernel/palette.h"
#include "scene/stagehand.h"

typedef struct rfx_source {
    rfx_picture picture;    /* for a scene, only the size and opacity of its frames */
    const rfx_scene *scene; /* or NULL */
    bool few_colors;        /* they all fit in `palette` */
    rfx_palette palette;
} rfx_source;

typedef enum rfx_axis { RFX_ACROSS, RFX_DOWN } rfx_axis;

/* Whether a line would plainly show where a still wraps along this axis. */
bool rfx_source_has_seam(const rfx_source *source, rfx_axis axis);

#endif
