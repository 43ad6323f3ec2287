#include "diff/pair.h"

#include "diff/measure.h"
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

/* Two YUV frames are measured in their own planes, which loses nothing, and all others as RGBA. */
static bool compare_pixels(rfx_pair *pair, int tolerance, rfx_cpu cpu, rfx_error *error)
{
    static const rfx_measurer *const builds[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_measurer)};
    rfx_measuring task = {{pair->takes[0].frame, pair->takes[1].frame}, 3, tolerance};
    const AVFrame **frames = task.frames;
    const bool coded_alike = are_coded_alike(frames[0], frames[1]);
    if (coded_alike && have_same_bytes(frames[0], frames[1]))
        return true;
    pair->difference.in_yuv = coded_alike && is_plain_yuv(frames[0]);
    if (!pair->difference.in_yuv) {
        for (int i = 0; i < RFX_SIDES; i++)
            if (!(frames[i] =
                      rfx_scaler_convert_to_rgba(&pair->takes[i].converter, frames[i], error)))
                return false;
        if (have_same_bytes(frames[0], frames[1]))
            return true;
        for (int i = 0; i < RFX_SIDES; i++) {
            if (!rfx_av_frame_prepare(&pair->planar[i], AV_PIX_FMT_GBRAP, frames[i]->width,
                                      frames[i]->height, error))
                return false;
            if (!builds[cpu]->split(pair->planar[i], frames[i]))
                task.planes = 4;
            frames[i] = pair->planar[i];
        }
    }
    if (!builds[cpu]->measure(&task, &pair->difference, error))
        return false;
    pair->likeness = pair->difference.largest_error ? RFX_OTHER_PIXELS : RFX_IDENTICAL;
    return true;
}

/* Our lists have nothing under zero alpha, where a GIF decodes to white. */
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

/* The digest of `take`, by the list's algorithm. */
static bool digest_of(const rfx_side *side, rfx_take *take, rfx_worker *worker,
                      const rfx_hash_list *list, const rfx_digest *hoped, rfx_digest *digest,
                      rfx_error *error)
{
    if (side->kind == RFX_DRAWN_SIDE)
        return rfx_frame_hash_draw(list->algorithm, worker, take->number, digest, error);
    if (side->kind == RFX_HASHES_SIDE) {
        *digest = take->listed.digest;
        return strcasecmp(list->algorithm, side->list.algorithm) == 0 ||
               rfx_fail(error, "%s holds %s hashes and %s holds %s ones, which cannot be compared",
                        list->path, list->algorithm, side->name, side->list.algorithm);
    }
    const AVFrame *rgba = rfx_scaler_convert_to_rgba(&take->converter, take->frame, error);
    if (!rgba || !rfx_frame_hash_compute(list->algorithm, rgba, digest, error))
        return false;
    if (strcmp(digest->hex, hoped->hex) == 0)
        return true;
    if (rfx_av_frame_is_yuv(take->frame))
        return rfx_fail(error,
                        "%s: it is YUV, whose RGBA differs from converter to converter, so hashes "
                        "cannot judge it; compare it with a video",
                        side->name);
    return hash_without_hidden_colors(list->algorithm, rgba, digest, error);
}

static bool compare_hashes(rfx_pair *pair, const rfx_side sides[RFX_SIDES], rfx_worker *worker,
                           rfx_error *error)
{
    const int lister = sides[RFX_REFERENCE].kind == RFX_HASHES_SIDE ? RFX_REFERENCE : RFX_CANDIDATE;
    const rfx_hash_list_entry *listed = &pair->takes[lister].listed;
    const rfx_side *side = &sides[!lister];
    rfx_take *take = &pair->takes[!lister];
    const int64_t rgba_bytes = (int64_t)sizeof(rfx_pixel) * take->size.width * take->size.height;
    if (listed->bytes != (side->kind == RFX_HASHES_SIDE ? take->listed.bytes : rgba_bytes))
        return rfx_fail(error, "%s: these are not hashes of RGBA frames; give ffmpeg -pix_fmt rgba",
                        sides[listed->bytes == rgba_bytes ? !lister : lister].name);
    rfx_digest digest;
    if (!digest_of(side, take, worker, &sides[lister].list, &listed->digest, &digest, error))
        return false;
    pair->likeness = strcmp(digest.hex, listed->digest.hex) == 0 ? RFX_IDENTICAL : RFX_OTHER_HASH;
    return true;
}

/* Against 4:2:0 like our own, the render is converted as its encoder's input was. So a y4m is
 * matched exactly, and an MP4 shows only its codec's loss. */
static bool load_drawn(rfx_pair *pair, const rfx_side *side, rfx_worker *worker, rfx_error *error)
{
    const AVFrame *reference = pair->takes[RFX_REFERENCE].frame;
    rfx_take *take = &pair->takes[RFX_CANDIDATE];
    take->size = (rfx_size){side->clip->width, side->clip->height};
    if (!reference)
        return true;
    const bool like_ours = reference->format == AV_PIX_FMT_YUV420P &&
                           reference->colorspace == AVCOL_SPC_BT709 &&
                           reference->color_range != AVCOL_RANGE_JPEG;
    if (!rfx_side_load(side, worker, like_ours ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_RGBA, take, error))
        return false;
    /* A y4m keeps an odd size. */
    if (reference->width == side->clip->width && reference->height == side->clip->height) {
        take->size = (rfx_size){reference->width, reference->height};
        take->frame->width = reference->width;
        take->frame->height = reference->height;
    }
    return true;
}

bool rfx_compare_pair(rfx_pair *pair, const rfx_side sides[RFX_SIDES], rfx_worker *worker,
                      int tolerance, rfx_cpu cpu, rfx_error *error)
{
    rfx_take *takes = pair->takes;
    for (int i = 0; i < RFX_SIDES; i++)
        if (!(sides[i].clip ? load_drawn(pair, &sides[i], worker, error)
                            : rfx_side_load(&sides[i], NULL, AV_PIX_FMT_NONE, &takes[i], error)))
            return false;
    pair->difference = (rfx_difference){.frame = pair->number};
    pair->likeness =
        takes[0].size.width == takes[1].size.width && takes[0].size.height == takes[1].size.height
            ? RFX_IDENTICAL
            : RFX_OTHER_SIZE;
    if (pair->likeness == RFX_OTHER_SIZE)
        return true;
    pair->difference.measured = takes[0].frame && takes[1].frame;
    return pair->difference.measured ? compare_pixels(pair, tolerance, cpu, error)
                                     : compare_hashes(pair, sides, worker, error);
}

void rfx_pair_free(void *pair)
{
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_take_free(&((rfx_pair *)pair)->takes[i]);
        av_frame_free(&((rfx_pair *)pair)->planar[i]);
    }
}
