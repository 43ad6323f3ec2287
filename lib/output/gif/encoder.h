/* Encodes a GIF's header and frames. A frame stores only the rectangle that changes on screen. */
#ifndef RFX_OUTPUT_GIF_ENCODER_H
#define RFX_OUTPUT_GIF_ENCODER_H

#include "base/atomic_file.h"
#include "graph/node.h"
#include "image/palette.h"
#include "media/ffmpeg.h"

rfx_rect rfx_gif_rect_union(rfx_rect a, rfx_rect b);

typedef struct rfx_gif_screen {
    int width, height;
    const rfx_palette *palette;
    int depth;       /* the bits of an index */
    int transparent; /* the index that draws nothing, or -1 if there is no room for one */
    bool has_alpha;  /* pictures may hold that index */
    bool is_local;   /* the palette is not the header's, so each frame carries it */
} rfx_gif_screen;

/* A picture is one index for each pixel of the screen. */
typedef struct rfx_gif_frame {
    AVBufferRef *picture;
    AVBufferRef *previous; /* NULL for the first frame */
    rfx_rect erased;       /* what was cleared of the previous picture after it showed */
    rfx_rect area;         /* what is stored */
    bool erases;           /* its area is cleared after it shows */
} rfx_gif_frame;

/* Each of the palette's entries is opaque, or all zero. */
void rfx_gif_screen_init(rfx_gif_screen *screen, int width, int height, const rfx_palette *palette,
                         bool may_have_alpha);
bool rfx_gif_screen_write_header(const rfx_gif_screen *screen, rfx_atomic_file *file,
                                 rfx_error *error);

/* A row of what is on screen before the frame is drawn. It may be built in `scratch`. */
const uint8_t *rfx_gif_frame_row_before(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                                        int y, uint8_t *scratch);

/* Sets the frame's area to what differs from the screen. */
void rfx_gif_frame_crop(rfx_gif_frame *frame, const rfx_gif_screen *screen);

/* The bounds of the pixels that become transparent in `next`. Drawing cannot make a pixel
 * transparent, so this frame has to erase them. */
rfx_rect rfx_gif_frame_rect_to_erase(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                                     const uint8_t *next);

/* Unless `area` is empty, grows the frame over it and makes the frame erase after it shows. */
void rfx_gif_frame_erase(rfx_gif_frame *frame, rfx_rect area);

/* After an erasure there may be nothing to draw, but a frame needs at least one pixel. */
rfx_rect rfx_gif_frame_stored_area(const rfx_gif_frame *frame);

/* Fills an empty packet from the compressed area. If the frame `keeps_pixels`, it has the
 * transparent index where the screen stays as it is. */
bool rfx_gif_frame_pack(const rfx_gif_frame *frame, const rfx_gif_screen *screen, bool keeps_pixels,
                        const uint8_t *data, size_t size, AVPacket *packet, rfx_error *error);

/* Without loss, from any thread. */
bool rfx_gif_frame_encode(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                          AVPacket *packet, rfx_error *error);

/* Releases its pictures, and leaves it all zero. */
void rfx_gif_frame_free(rfx_gif_frame *frame);

/* `delay` is in hundredths of a second. If the packet `repeats` next, it erases nothing yet. */
bool rfx_gif_packet_write(AVPacket *packet, int delay, bool repeats, rfx_atomic_file *file,
                          rfx_error *error);

#endif
