/* Sums are integers, so every build gives the same figures. The plain loops are left for the
 * compiler to vectorize. */
#include "diff/metrics.h"
#include "image/simd.h"

#include <libavutil/pixdesc.h>
#include <sleef.h>

enum { BLOCK = 4, WINDOW = 2 * BLOCK, MOST_PLANES = 4, SSIM_ONE = 1 << 24 };

/* SSIM's two constants, (0.01 * 255)² and (0.03 * 255)², scaled for sums over a window of 64. */
enum { SSIM_C1 = 416, SSIM_C2 = 235963 };

static uint32_t split_row(uint8_t *restrict green, uint8_t *restrict blue, uint8_t *restrict red,
                          uint8_t *restrict alpha, const rfx_pixel *restrict pixels, int count)
{
    uint32_t common_bits = UINT32_MAX;
    for (int x = 0; x < count; x++) {
        const rfx_pixel pixel = pixels[x] >> 24 ? pixels[x] : 0;
        red[x] = (uint8_t)pixel;
        green[x] = (uint8_t)(pixel >> 8);
        blue[x] = (uint8_t)(pixel >> 16);
        alpha[x] = (uint8_t)(pixel >> 24);
        common_bits &= pixel;
    }
    return common_bits;
}

static bool split(AVFrame *planar, const AVFrame *rgba)
{
    uint32_t common_bits = UINT32_MAX;
    for (int y = 0; y < rgba->height; y++)
        common_bits &= split_row(rfx_av_frame_row(planar, 0, y), rfx_av_frame_row(planar, 1, y),
                                 rfx_av_frame_row(planar, 2, y), rfx_av_frame_row(planar, 3, y),
                                 rfx_av_frame_row(rgba, 0, y), rgba->width);
    return rfx_alpha(common_bits) == 255;
}

/* Gives the sum of the errors' squares. `ignored` may be NULL. */
static uint32_t subtract(uint8_t *restrict errors, const uint8_t *restrict a,
                         const uint8_t *restrict b, const uint8_t *restrict ignored, int count)
{
    uint32_t squares = 0;
    for (int x = 0; x < count; x++)
        errors[x] = (uint8_t)(RFX_MAX(a[x], b[x]) - RFX_MIN(a[x], b[x]));
    for (int x = 0; ignored && x < count; x++)
        errors[x] = ignored[x] ? 0 : errors[x];
    for (int x = 0; x < count; x++)
        squares += (uint32_t)((int16_t)errors[x] * (int16_t)errors[x]);
    return squares;
}

/* Keeps each pixel's largest error over the planes. `worst` has room for an even count. */
static void keep_worst(uint8_t *restrict worst, const uint8_t *restrict errors, ptrdiff_t count,
                       bool halved)
{
    for (ptrdiff_t x = 0; !halved && x < count; x++)
        worst[x] = RFX_MAX(worst[x], errors[x]);
    for (ptrdiff_t x = 0; halved && x < count; x++) {
        worst[2 * x] = RFX_MAX(worst[2 * x], errors[x]);
        worst[2 * x + 1] = RFX_MAX(worst[2 * x + 1], errors[x]);
    }
}

static void count_errors(rfx_difference *difference, const uint8_t *restrict errors, int width,
                         int y, uint8_t tolerance)
{
    uint16_t count = 0;
    uint8_t largest = 0;
    for (int x = 0; x < width; x++) {
        count = (uint16_t)(count + (errors[x] > tolerance));
        largest = RFX_MAX(largest, errors[x]);
    }
    difference->largest_error = RFX_MAX(difference->largest_error, largest);
    if (count == 0)
        return;
    rfx_rectangle *box = &difference->box;
    const int top = difference->pixels ? box->y : y,
              known_left = difference->pixels ? box->x : width;
    int left = 0, right = width;
    while (left < known_left && errors[left] <= tolerance)
        left++;
    while (right > box->x + box->width && errors[right - 1] <= tolerance)
        right--;
    *box = (rfx_rectangle){left, top, right - left, y + 1 - top};
    difference->pixels += count;
}

/* Sums over each 4x4 block, for one row of blocks. */
typedef struct block_sums {
    int32_t *a, *b, *squares, *products;
} block_sums;

/* A lane is one row of one block. FFmpeg pads its frames for reads past a row's end. */
static void sum_blocks(block_sums sums, const rfx_metrics_params *params, int plane, int top,
                       int blocks)
{
    const vword ones = v_splat(0x00010001);
    for (int x = 0; x < blocks; x += LANES) {
        vword a_sum = {0}, b_sum = {0}, squares = {0}, products = {0};
        for (int y = top; y < top + BLOCK; y++) {
            const vword a_row = v_load(
                            (const uint32_t *)rfx_av_frame_row(params->frames[0], plane, y) + x),
                        b_row = v_load(
                            (const uint32_t *)rfx_av_frame_row(params->frames[1], plane, y) + x);
            for (int shift = 0; shift <= 8; shift += 8) {
                const vword a = a_row >> shift & 0x00ff00ff, b = b_row >> shift & 0x00ff00ff;
                a_sum += a;
                b_sum += b;
                squares += (vword)v_dot(a, a) + (vword)v_dot(b, b);
                products += (vword)v_dot(a, b);
            }
        }
        v_store(sums.a + x, (vword)v_dot(a_sum, ones));
        v_store(sums.b + x, (vword)v_dot(b_sum, ones));
        v_store(sums.squares + x, squares);
        v_store(sums.products + x, products);
    }
}

RFX_INLINE int32_t in_window(const int32_t *upper, const int32_t *lower, int x)
{
    return upper[x] + upper[x + 1] + lower[x] + lower[x + 1];
}

/* The sum of 1 - SSIM over a run of overlapping 8x8 windows, in units of 1 / SSIM_ONE. */
static int64_t dissimilarity(block_sums upper, block_sums lower, int first, int end)
{
    int64_t total = 0;
    for (int x = first; x < end; x++) {
        const int32_t a = in_window(upper.a, lower.a, x), b = in_window(upper.b, lower.b, x);
        const int32_t variances = 64 * in_window(upper.squares, lower.squares, x) - a * a - b * b;
        const int32_t covariance = 64 * in_window(upper.products, lower.products, x) - a * b;
        const float ssim = (float)(2 * a * b + SSIM_C1) * (float)(2 * covariance + SSIM_C2) /
                           ((float)(a * a + b * b + SSIM_C1) * (float)(variances + SSIM_C2));
        total += SSIM_ONE - (int32_t)(ssim * SSIM_ONE);
    }
    return total;
}

typedef struct plane_state {
    uint8_t *errors; /* of the current row */
    uint8_t *marks;  /* scratch for a row of ignored samples */
    int64_t ignored_samples;
    int width, height;
    rfx_subsampling subsampling;
    uint32_t row_squares;
    int first_error_row,
        last_error_row; /* the rows with errors; the last is -1 if there are none */
} plane_state;

typedef struct window_sum {
    int64_t dissimilarity, ignored;
} window_sum;

/* Adds one row of windows. `sums` is NULL if they have no errors. */
static void add_windows(window_sum *total, const rfx_metrics_params *params,
                        const plane_state *plane, int row, const block_sums *sums)
{
    const int across = plane->width / BLOCK - 1;
    const bool has_ignored =
        params->ignored &&
        rfx_regions_mark(params->ignored, plane->subsampling, row * BLOCK, WINDOW, plane->marks);
    int first = 0;
    for (int x = 0; has_ignored && x < across; x++) {
        if (!memchr(plane->marks + (ptrdiff_t)x * BLOCK, 1, WINDOW))
            continue;
        total->dissimilarity += sums ? dissimilarity(sums[0], sums[1], first, x) : 0;
        total->ignored++;
        first = x + 1;
    }
    total->dissimilarity += sums ? dissimilarity(sums[0], sums[1], first, across) : 0;
}

/* Windows that touch no row with errors have an SSIM of 1, and are not summed. */
static double plane_ssim(const rfx_metrics_params *params, int index, const plane_state *plane,
                         const block_sums sums[2])
{
    const int across = plane->width / BLOCK - 1, down = plane->height / BLOCK - 1;
    if (plane->last_error_row < 0)
        return 1;
    if (across < 1 || down < 1)
        return NAN;
    const int first = RFX_MAX(plane->first_error_row / BLOCK - 1, 0),
              last = RFX_MIN(plane->last_error_row / BLOCK + 1, down);
    window_sum total = {0};
    for (int y = 0; y <= down; y++) {
        if (y >= first && y <= last)
            sum_blocks(sums[y % 2], params, index, y * BLOCK, across + 1);
        if (y > 0)
            add_windows(&total, params, plane, y - 1, y > first && y <= last ? sums : NULL);
    }
    const int64_t windows = (int64_t)across * down - total.ignored;
    return windows ? 1 - (double)total.dissimilarity / SSIM_ONE / (double)windows : NAN;
}

static void subtract_row(const rfx_metrics_params *params, int index, plane_state *plane, int row)
{
    const int ignored = params->ignored ? rfx_regions_mark(params->ignored, plane->subsampling, row,
                                                           1, plane->marks)
                                        : 0;
    plane->ignored_samples += ignored;
    plane->row_squares = subtract(plane->errors, rfx_av_frame_row(params->frames[0], index, row),
                                  rfx_av_frame_row(params->frames[1], index, row),
                                  ignored ? plane->marks : NULL, plane->width);
}

/* Gives the sum of the errors' squares. */
static uint64_t compare_rows(const rfx_metrics_params *params, plane_state *planes, uint8_t *worst,
                             rfx_difference *difference)
{
    const int width = planes[0].width;
    uint64_t squares = 0;
    for (int y = 0; y < planes[0].height; y++) {
        bool has_errors = false;
        for (int i = 0; i < params->planes; i++) {
            plane_state *plane = &planes[i];
            const int row = y >> plane->subsampling.half_height;
            if (!plane->subsampling.half_height || y % 2 == 0) {
                subtract_row(params, i, plane, row);
                squares += plane->row_squares;
            }
            if (plane->row_squares == 0)
                continue;
            if (!has_errors)
                memset(worst, 0, (size_t)width + 1);
            has_errors = true;
            keep_worst(worst, plane->errors, plane->width, plane->subsampling.half_width);
            plane->first_error_row = plane->last_error_row < 0 ? row : plane->first_error_row;
            plane->last_error_row = row;
        }
        if (has_errors)
            count_errors(difference, worst, width, y, (uint8_t)params->tolerance);
    }
    return squares;
}

static bool measure(const rfx_metrics_params *params, rfx_difference *difference, rfx_error *error)
{
    const AVFrame *frame = params->frames[0];
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(frame->format);
    const size_t stride = (size_t)frame->width / BLOCK + 2 * (size_t)LANES;
    int32_t *scratch = rfx_alloc(9 * stride, sizeof *scratch, error);
    if (!scratch)
        return false;
    plane_state planes[MOST_PLANES];
    for (int i = 0; i < MOST_PLANES; i++) {
        const bool is_chroma = i == 1 || i == 2, half_width = is_chroma && layout->log2_chroma_w,
                   half_height = is_chroma && layout->log2_chroma_h;
        planes[i] = (plane_state){.width = (frame->width + half_width) >> half_width,
                                  .height = (frame->height + half_height) >> half_height,
                                  .subsampling = {half_width, half_height},
                                  .marks = (uint8_t *)(scratch + 8 * stride),
                                  .errors = (uint8_t *)(scratch + (size_t)i * stride),
                                  .last_error_row = -1};
    }
    const uint64_t squares =
        compare_rows(params, planes, (uint8_t *)(scratch + MOST_PLANES * stride), difference);

    block_sums sums[2];
    for (size_t i = 0; i < RFX_COUNT(sums); i++) {
        int32_t *rows = scratch + 4 * i * stride;
        sums[i] = (block_sums){rows, rows + stride, rows + 2 * stride, rows + 3 * stride};
    }
    double samples = 0, ssim = 0;
    for (int i = 0; i < params->planes; i++) {
        const double area =
            (double)planes[i].width * planes[i].height - (double)planes[i].ignored_samples;
        samples += area;
        ssim += area * plane_ssim(params, i, &planes[i], sums);
    }
    difference->psnr = squares
                           ? 10 * Sleef_cinz_log10d1_u10purec(255 * 255 * samples / (double)squares)
                           : INFINITY;
    difference->ssim = ssim / samples;
    free(scratch);
    return true;
}

const rfx_metrics RFX_SIMD_NAME(rfx_metrics) = {split, measure};
