/* One sRGB pixel with straight (not premultiplied) alpha. */
#ifndef RFX_BASE_COLOR_H
#define RFX_BASE_COLOR_H

#include <stdbool.h>
#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "pixels must lie in memory as R, G, B, A");

typedef uint32_t rfx_pixel;

#define RFX_TRANSPARENT 0x00000000u
#define RFX_BLACK 0xff000000u

static inline rfx_pixel rfx_rgba(uint32_t red, uint32_t green, uint32_t blue, uint32_t alpha)
{
    return red | green << 8 | blue << 16 | alpha << 24;
}

/* Channels 0 to 3 are red, green, blue and alpha. */
static inline int rfx_channel(rfx_pixel pixel, int channel)
{
    return (int)(pixel >> 8 * channel & 0xff);
}

static inline int rfx_alpha(rfx_pixel pixel)
{
    return rfx_channel(pixel, 3);
}

/* Swaps red and blue, for FFmpeg's BGRA frames and palettes. */
static inline uint32_t rfx_pixel_to_bgra(rfx_pixel pixel)
{
    return (pixel & 0xff00ff00) | (pixel & 0xff) << 16 | (pixel >> 16 & 0xff);
}

bool rfx_color_parse(const char *text, rfx_pixel *color);

/* The colour name that `typed` was probably meant to be, or NULL. */
const char *rfx_color_suggest(const char *typed);

#endif
