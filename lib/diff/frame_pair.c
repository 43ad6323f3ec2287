#include "diff/frame_pair.h"

#include "diff/metrics.h"
#include "output/raw/frame_hash.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <strings.h>

static bool is_plain_yuv(const AVFrame *frame)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    return rfx_av_frame_is_yuv(frame) && layout->comp[0].depth == 8 && layout->nb_components == 3 &&
           av_pix_fmt_count_planes(frame->format) == 3 && layout->log2_chroma_w <= 1 &&
           layout->log2_chroma_h <= 1;
}

/* Whether equal bytes mean equal colours. */
static bool are_coded_alike(const AVFrame *a, const AVFrame *b)
{
    const bool either_untagged =
        a->colorspace == AVCOL_SPC_UNSPECIFIED || b->colorspace == AVCOL_SPC_UNSPECIFIED;
    return a->format == b->format &&
           (a->color_range == AVCOL_RANGE_JPEG) == (b->color_range == AVCOL_RANGE_JPEG) &&
           (either_untagged || a->colorspace == b->colorspace);
}

static bool have_same_bytes(const AVFrame *a, const AVFrame *b)
{
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(a->format);
    if (layout->flags & AV_PIX_FMT_FLAG_PAL && memcmp(a->data[1], b->data[1], AVPALETTE_SIZE) != 0)
        return false;
    for (int plane = 0; plane < av_pix_fmt_count_planes(a->format); plane++) {
        const size_t row_size = (size_t)av_image_get_linesize(a->format, a->width, plane);
        const int rows = plane == 1 || plane == 2
                             ? RFX_CEIL_DIV(a->height, 1 << layout->log2_chroma_h)
                             : a->height;
        for (int y = 0; y < rows; y++)
            if (memcmp(rfx_av_frame_row(a, plane, y), rfx_av_frame_row(b, plane, y), row_size) != 0)
                return false;
    }
    return true;
}

/* Alpha in an ignored region must not add a plane to the mean error, so it is overwritten. */
static bool has_compared_alpha(const AVFrame *planar, const rfx_regions *ignored)
{
    enum { ALPHA = 3 };
    RFX_EACH (rect, ignored->rects.items, ignored->rects.count)
        for (int y = rect->top; y < rect->bottom; y++)
            memset((uint8_t *)rfx_av_frame_row(planar, ALPHA, y) + rect->left, UINT8_MAX,
                   (size_t)(rect->right - rect->left));
    uint8_t common_bits = UINT8_MAX;
    for (int y = 0; y < planar->height && common_bits == UINT8_MAX; y++)
        for (int x = 0; x < planar->width; x++)
            common_bits &= ((const uint8_t *)rfx_av_frame_row(planar, ALPHA, y))[x];
    return common_bits != UINT8_MAX;
}

/* Two YUV frames are measured in their own planes, which loses nothing, and all others as RGBA. */
static bool compare_pixels(rfx_frame_pair *pair, int tolerance, rfx_cpu cpu, rfx_error *error)
{
    static const rfx_metrics *const kernels[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_metrics)};
    rfx_metrics_params params = {{pair->frames[0].image, pair->frames[1].image},
                                 3,
                                 tolerance,
                                 pair->ignored.rects.count ? &pair->ignored : NULL};
    const AVFrame **images = params.frames;
    const bool coded_alike = are_coded_alike(images[0], images[1]);
    if (coded_alike && have_same_bytes(images[0], images[1]))
        return true;
    pair->difference.in_yuv = coded_alike && is_plain_yuv(images[0]);
    if (!pair->difference.in_yuv) {
        for (int i = 0; i < RFX_SIDES; i++)
            if (!(images[i] =
                      rfx_scaler_convert_to_rgba(&pair->frames[i].converter, images[i], error)))
                return false;
        if (have_same_bytes(images[0], images[1]))
            return true;
        for (int i = 0; i < RFX_SIDES; i++) {
            if (!rfx_av_frame_prepare(&pair->planar[i], AV_PIX_FMT_GBRAP, images[i]->width,
                                      images[i]->height, error))
                return false;
            if (!kernels[cpu]->split(pair->planar[i], images[i]) &&
                (!params.ignored || has_compared_alpha(pair->planar[i], params.ignored)))
                params.planes = 4;
            images[i] = pair->planar[i];
        }
    }
    if (!kernels[cpu]->measure(&params, &pair->difference, error))
        return false;
    pair->result = pair->difference.largest_error ? RFX_PAIR_PIXELS_DIFFER : RFX_PAIR_SAME;
    return true;
}

/* rasterfx hashes transparent pixels as all zero, but a GIF decodes them to white. */
static bool hash_without_hidden_colors(const char *algorithm, const AVFrame *rgba,
                                       rfx_digest *digest, rfx_error *error)
{
    AVFrame *clean = NULL;
    bool hashed = rfx_av_frame_prepare(&clean, AV_PIX_FMT_RGBA, rgba->width, rgba->height, error);
    for (int y = 0; hashed && y < rgba->height; y++) {
        const rfx_pixel *in = rfx_av_frame_row(rgba, 0, y);
        rfx_pixel *out = rfx_av_frame_row(clean, 0, y);
        for (int x = 0; x < rgba->width; x++)
            out[x] = rfx_alpha(in[x]) ? in[x] : RFX_TRANSPARENT;
    }
    hashed = hashed && rfx_frame_hash_compute(algorithm, clean, digest, error);
    av_frame_free(&clean);
    return hashed;
}

/* Hashes a frame with the list's algorithm. */
static bool digest_of(const rfx_side *side, rfx_side_frame *frame, rfx_worker *worker,
                      const rfx_hash_list *list, const rfx_digest *expected, rfx_digest *digest,
                      rfx_error *error)
{
    if (side->kind == RFX_SIDE_RENDER)
        return rfx_frame_hash_draw(list->algorithm, worker, frame->number, digest, error);
    if (side->kind == RFX_SIDE_HASH_LIST) {
        *digest = frame->hash.digest;
        return strcasecmp(list->algorithm, side->list.algorithm) == 0 ||
               rfx_fail(error, "%s holds %s hashes and %s holds %s ones, which cannot be compared",
                        list->path, list->algorithm, side->name, side->list.algorithm);
    }
    const AVFrame *rgba = rfx_scaler_convert_to_rgba(&frame->converter, frame->image, error);
    if (!rgba || !rfx_frame_hash_compute(list->algorithm, rgba, digest, error))
        return false;
    if (strcmp(digest->hex, expected->hex) == 0)
        return true;
    if (rfx_av_frame_is_yuv(frame->image))
        return rfx_fail(error,
                        "%s: it is YUV, whose RGBA differs from converter to converter, so hashes "
                        "cannot judge it; compare it with a video",
                        side->name);
    return hash_without_hidden_colors(list->algorithm, rgba, digest, error);
}

static bool compare_hashes(rfx_frame_pair *pair, const rfx_side sides[RFX_SIDES],
                           rfx_worker *worker, rfx_error *error)
{
    const int list_side =
        sides[RFX_REFERENCE].kind == RFX_SIDE_HASH_LIST ? RFX_REFERENCE : RFX_CANDIDATE;
    const rfx_hash_list_entry *hash = &pair->frames[list_side].hash;
    const rfx_side *side = &sides[!list_side];
    rfx_side_frame *frame = &pair->frames[!list_side];
    const int64_t rgba_bytes = (int64_t)sizeof(rfx_pixel) * frame->size.width * frame->size.height;
    if (hash->bytes != (side->kind == RFX_SIDE_HASH_LIST ? frame->hash.bytes : rgba_bytes))
        return rfx_fail(error, "%s: these are not hashes of RGBA frames; give ffmpeg -pix_fmt rgba",
                        sides[hash->bytes == rgba_bytes ? !list_side : list_side].name);
    rfx_digest digest;
    if (!digest_of(side, frame, worker, &sides[list_side].list, &hash->digest, &digest, error))
        return false;
    pair->result =
        strcmp(digest.hex, hash->digest.hex) == 0 ? RFX_PAIR_SAME : RFX_PAIR_HASHES_DIFFER;
    return true;
}

static void set_size(rfx_side_frame *frame, rfx_size size)
{
    frame->size = size;
    frame->image->width = size.width;
    frame->image->height = size.height;
}

/* If the reference is 4:2:0 as rasterfx encodes it, the render is converted the same way. Then a
 * y4m matches exactly, and an MP4 shows only its codec's loss. */
static bool load_render(rfx_frame_pair *pair, const rfx_side *side, rfx_worker *worker,
                        rfx_error *error)
{
    const AVFrame *reference = pair->frames[RFX_REFERENCE].image;
    rfx_side_frame *frame = &pair->frames[RFX_CANDIDATE];
    frame->size = (rfx_size){side->clip->width, side->clip->height};
    if (!reference)
        return true;
    const bool is_bt709_420 = reference->format == AV_PIX_FMT_YUV420P &&
                              reference->colorspace == AVCOL_SPC_BT709 &&
                              reference->color_range != AVCOL_RANGE_JPEG;
    const rfx_size exact = frame->size,
                   padded = is_bt709_420 ? (rfx_size){rfx_even(exact.width), rfx_even(exact.height)}
                                         : exact;
    /* Undo the crop below, so that the buffer is reused. */
    if (frame->image)
        set_size(frame, padded);
    if (!rfx_av_frame_prepare(&frame->image, is_bt709_420 ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_RGBA,
                              padded.width, padded.height, error))
        return false;
    /* A y4m may have an odd size, so crop the padding. */
    set_size(frame,
             reference->width == exact.width && reference->height == exact.height ? exact : padded);
    AVFrame *image = frame->image;
    image->colorspace = is_bt709_420 ? AVCOL_SPC_BT709 : AVCOL_SPC_RGB;
    return is_bt709_420
               ? rfx_worker_draw_yuv(worker, frame->number, image->data, image->linesize, error)
               : rfx_worker_draw_rgba(worker, frame->number, rfx_av_frame_row(image, 0, 0),
                                      (size_t)image->linesize[0] / sizeof(rfx_pixel), error);
}

bool rfx_frame_pair_compare(rfx_frame_pair *pair, const rfx_side sides[RFX_SIDES],
                            rfx_worker *worker, const rfx_pair_params *params, rfx_error *error)
{
    rfx_side_frame *frames = pair->frames;
    for (int i = 0; i < RFX_SIDES; i++)
        if (!(sides[i].clip ? load_render(pair, &sides[i], worker, error)
                            : rfx_side_load(&sides[i], &frames[i], error)))
            return false;
    pair->difference = (rfx_difference){.frame = pair->number};
    pair->result = frames[0].size.width == frames[1].size.width &&
                           frames[0].size.height == frames[1].size.height
                       ? RFX_PAIR_SAME
                       : RFX_PAIR_SIZES_DIFFER;
    if (pair->result == RFX_PAIR_SIZES_DIFFER)
        return true;
    pair->difference.measured = frames[0].image && frames[1].image;
    if (!pair->difference.measured)
        return compare_hashes(pair, sides, worker, error);
    return rfx_regions_resolve(&pair->ignored, params->ignored, frames[0].size, error) &&
           compare_pixels(pair, params->tolerance, params->cpu, error);
}

void rfx_frame_pair_free(void *pair)
{
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_side_frame_free(&((rfx_frame_pair *)pair)->frames[i]);
        av_frame_free(&((rfx_frame_pair *)pair)->planar[i]);
    }
    rfx_regions_free(&((rfx_frame_pair *)pair)->ignored);
}
