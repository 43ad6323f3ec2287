/* LZW that may store a near colour where that makes a string longer. Of the strings that could
 * come next, it takes the one whose code and errors cost least for each pixel that it covers. */
#ifndef RFX_OUTPUT_GIF_LOSSY_LZW_H
#define RFX_OUTPUT_GIF_LOSSY_LZW_H

#include "image/palette.h"
#include "output/gif/code_writer.h"

enum { RFX_LOSSY_NEIGHBORS = 3, RFX_COST_FORBIDDEN = 1 << 28 };

/* What each index would cost at one pixel. An opaque one costs `weight` times its squared distance
 * from `color`, less `base`. */
typedef struct rfx_lossy_pixel {
    rfx_pixel color;
    int32_t base;
    int32_t keep_cost; /* of the transparent index */
    uint16_t weight;
    uint8_t index; /* one that costs nothing */
} rfx_lossy_pixel;

typedef struct rfx_lossy_lzw {
    const rfx_palette *palette;
    int transparent;                                          /* as a screen's */
    int32_t code_cost;                                        /* what errors are worth one code */
    int32_t max_cost;                                         /* at any one pixel */
    uint8_t neighbors[RFX_PALETTE_SIZE][RFX_LOSSY_NEIGHBORS]; /* each index's closest others */
} rfx_lossy_lzw;

void rfx_lossy_lzw_init(rfx_lossy_lzw *lzw, const rfx_palette *palette, int transparent,
                        int32_t code_cost, int32_t max_cost);

/* Gives the codes of at least one pixel to a writer whose dictionary is empty, and sets each
 * pixel's `index` to the one that was stored. From any thread. */
void rfx_lossy_lzw_compress(const rfx_lossy_lzw *lzw, rfx_lossy_pixel *pixels, size_t count,
                            rfx_code_writer *writer);

#endif
