#include "media/video/deinterlace.h"

#include "base/list.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>

/* In 8-bit levels. A smaller difference is noise. */
enum { NOISE_THRESHOLD = 6 };

#ifdef AV_FRAME_FLAG_INTERLACED
#define IS_INTERLACED(frame) ((frame)->flags & AV_FRAME_FLAG_INTERLACED)
#define IS_TOP_FIELD_FIRST(frame) ((frame)->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST)
#else
#define IS_INTERLACED(frame) ((frame)->interlaced_frame)
#define IS_TOP_FIELD_FIRST(frame) ((frame)->top_field_first)
#endif

static void free_frame(void *unused, uint8_t *frame)
{
    (void)unused;
    av_frame_free(&(AVFrame *){(void *)frame});
}

bool rfx_av_frame_link_next(AVFrame *frame, const AVFrame *next, rfx_error *error)
{
    if (!IS_INTERLACED(frame) || next->format != frame->format || next->width != frame->width ||
        next->height != frame->height)
        return true;
    AVFrame *copy = av_frame_clone(next);
    if (copy &&
        (frame->opaque_ref = av_buffer_create((uint8_t *)copy, sizeof *copy, free_frame, NULL, 0)))
        return true;
    av_frame_free(&copy);
    return rfx_out_of_memory(error);
}

/* A row of the second field, and the rows above and below it. */
typedef struct rows {
    uint8_t *above, *own, *below;
} rows;

static rows rows_of(const AVFrame *frame, int plane, int y, int height)
{
    return (rows){rfx_av_frame_row(frame, plane, y > 0 ? y - 1 : 1),
                  rfx_av_frame_row(frame, plane, y),
                  rfx_av_frame_row(frame, plane, y + 1 < height ? y + 1 : y - 1)};
}

static inline int sample_of(const uint8_t *row, int x, bool is_deep)
{
    return is_deep ? ((const uint16_t *)(const void *)row)[x] : row[x];
}

static inline void deinterlace_row(rows now, rows next, int count, bool is_deep, int threshold,
                                   int motion_threshold)
{
    for (int x = 0; x < count; x++) {
        const int above = sample_of(now.above, x, is_deep), own = sample_of(now.own, x, is_deep),
                  below = sample_of(now.below, x, is_deep);
        const bool is_combed =
            own < RFX_MIN(above, below) - threshold || own > RFX_MAX(above, below) + threshold;
        const int changes[] = {abs(above - sample_of(next.above, x, is_deep)),
                               abs(own - sample_of(next.own, x, is_deep)),
                               abs(below - sample_of(next.below, x, is_deep))};
        const bool moves = RFX_MAX(RFX_MAX(changes[0], changes[1]), changes[2]) > motion_threshold;
        const int result = is_combed && moves ? (above + below + 1) / 2 : own;
        if (is_deep)
            ((uint16_t *)(void *)now.own)[x] = (uint16_t)result;
        else
            now.own[x] = (uint8_t)result;
    }
}

bool rfx_av_frame_deinterlace(AVFrame *frame, rfx_error *error)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const int depth = layout->comp[0].depth;
    const bool is_planar = layout->flags & AV_PIX_FMT_FLAG_PLANAR;
    if (!IS_INTERLACED(frame) || frame->height < 4 || (depth != 8 && !is_planar) ||
        layout->flags & (AV_PIX_FMT_FLAG_PAL | AV_PIX_FMT_FLAG_BE | AV_PIX_FMT_FLAG_FLOAT))
        return true;
    if (av_frame_make_writable(frame) < 0)
        return rfx_out_of_memory(error);
    /* Without a next frame, treat every pixel as moving. */
    const AVFrame *next = frame->opaque_ref ? (const void *)frame->opaque_ref->data : frame;
    const int threshold = NOISE_THRESHOLD << (depth - 8),
              motion_threshold = next == frame ? -1 : threshold;
    for (int plane = 0; plane < av_pix_fmt_count_planes(frame->format); plane++) {
        const int bytes = av_image_get_linesize(frame->format, frame->width, plane),
                  height = AV_CEIL_RSHIFT(frame->height,
                                          plane == 1 || plane == 2 ? layout->log2_chroma_h : 0);
        for (int y = IS_TOP_FIELD_FIRST(frame) ? 1 : 0; height > 1 && y < height; y += 2) {
            const rows now = rows_of(frame, plane, y, height),
                       then = rows_of(next, plane, y, height);
            if (depth > 8)
                deinterlace_row(now, then, bytes / 2, true, threshold, motion_threshold);
            else
                deinterlace_row(now, then, bytes, false, threshold, motion_threshold);
        }
    }
    return true;
}
