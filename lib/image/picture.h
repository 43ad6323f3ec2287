/* An RGBA picture with straight alpha, allocated as the kernels need it. */
#ifndef RFX_IMAGE_PICTURE_H
#define RFX_IMAGE_PICTURE_H

#include "image/kernels.h"
#include "rasterfx.h"

/* Rows are packed. Fully transparent pixels are all zero. */
typedef struct rfx_picture {
    rfx_pixel *pixels;
    int width, height;
    bool opaque;
    int blank_above, blank_below; /* rows at each end that are known to be transparent */
} rfx_picture;

/* Uninitialised words, for free(): aligned to a cache line, and followed by RFX_ROW_PADDING. */
uint32_t *rfx_pixels_alloc(size_t count, rfx_error *error);
/* The same, but all zero, for pixels, sums or floats. */
void *rfx_words_alloc_zeroed(size_t count, rfx_error *error);

bool rfx_picture_alloc(rfx_picture *picture, int width, int height, rfx_error *error);
void rfx_picture_free(rfx_picture *picture);

void rfx_picture_find_blank_rows(rfx_picture *picture);

static inline size_t rfx_picture_area(const rfx_picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

static inline rfx_pixel *rfx_picture_row(const rfx_picture *picture, int y)
{
    return picture->pixels + (size_t)y * (size_t)picture->width;
}

static inline void rfx_pixels_fill(rfx_pixel *out, int count, rfx_pixel color)
{
    for (int i = 0; i < count; i++)
        out[i] = color;
}

typedef enum rfx_axis { RFX_ACROSS, RFX_DOWN } rfx_axis;

/* Whether a seam would show if the picture were tiled along that axis. */
bool rfx_picture_has_seam(const rfx_picture *picture, rfx_axis axis);

#endif
