/* An input, loaded once and shared by every layer and output that shows it. */
#ifndef RFX_FILM_SOURCE_H
#define RFX_FILM_SOURCE_H

#include "kernel/palette.h"
#include "kernel/picture.h"

typedef struct rfx_source {
    const char *name;
    rfx_picture picture;
    bool few_colors; /* they all fit in `palette` */
    rfx_palette palette;
} rfx_source;

/* `source` is all zero. `path` must outlive it. */
bool rfx_source_load(rfx_source *source, const char *path, rfx_error *error);
void rfx_source_free(rfx_source *source);

typedef enum rfx_axis { RFX_ACROSS, RFX_DOWN } rfx_axis;

/* Whether a line would plainly show where the picture wraps along this axis. */
bool rfx_source_has_seam(const rfx_source *source, rfx_axis axis);

#endif
