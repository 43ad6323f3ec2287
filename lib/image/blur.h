/* A Gaussian blur whose cost does not grow with its radius: three box filters along each axis. A
 * box has fractional ends, so the blur changes smoothly with sigma. The picture's edges are
 * clamped. */
#ifndef RFX_IMAGE_BLUR_H
#define RFX_IMAGE_BLUR_H

#include "image/picture.h"

/* Lines are filtered this many at a time, side by side. */
enum { RFX_BLUR_LINES = 8, RFX_BLUR_LANES = 4 * RFX_BLUR_LINES };

/* Each of the `radius` entries on either side has a weight of 1, and the next has `end_weight`. */
typedef struct rfx_box_filter {
    int radius;
    float end_weight, scale;
} rfx_box_filter;

/* One step along those lines: premultiplied channels, each the product of two bytes. */
typedef struct rfx_blur_entry {
    uint16_t lanes[RFX_BLUR_LANES];
} rfx_blur_entry;

typedef struct rfx_blur_kernels {
    void (*premultiply)(uint16_t *out, const rfx_pixel *pixels, int count);
    void (*unpremultiply)(rfx_pixel *out, const uint16_t *channels, int count);
    void (*box)(rfx_blur_entry *out, const rfx_blur_entry *in, int length, rfx_box_filter filter);
} rfx_blur_kernels;

extern const rfx_blur_kernels rfx_blur_kernels_c, rfx_blur_kernels_neon, rfx_blur_kernels_avx2,
    rfx_blur_kernels_avx512;

/* All zero is one that has not started. It keeps its memory from picture to picture. */
typedef struct rfx_blur {
    const rfx_blur_kernels *kernels;
    rfx_box_filter filter;
    int width, height, strips;
    rfx_blur_entry *columns; /* strips of RFX_BLUR_LINES columns, each from top to bottom */
    rfx_blur_entry *lines[2];
    uint16_t *row;
    rfx_blur_entry *memory;
    size_t capacity;
} rfx_blur;

/* How many pixels a blur can carry a colour. */
int rfx_blur_reach(double sigma);
size_t rfx_blur_bytes(int width, int height);

/* Start, put every row from the top down, finish, and then get any rows. */
bool rfx_blur_start(rfx_blur *blur, int width, int height, double sigma, rfx_cpu cpu,
                    rfx_error *error);
void rfx_blur_put_row(rfx_blur *blur, int y, const rfx_pixel *pixels);
void rfx_blur_finish(rfx_blur *blur);
void rfx_blur_get_row(const rfx_blur *blur, int y, rfx_pixel *out);

void rfx_blur_free(rfx_blur *blur);

#endif
