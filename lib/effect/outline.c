/* A line round the picture's alpha: its dilation by a disc or a square, less itself. */
#include "effect/spread.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>

typedef enum corners { CORNERS_AUTO, CORNERS_ROUND, CORNERS_SQUARE } corners;

typedef struct values {
    rfx_length width;
    rfx_color_option color;
    corners corners;
} values;

static const rfx_param PARAMS[] = {
    {.name = "width",
     .type = RFX_TYPE_LENGTH,
     .placeholder = "N",
     .unit = "pixels, or % of the frame's height",
     .max = 250,
     .automatic = "0.5%, and at least a pixel or a texel",
     .help = "How thick it is",
     .offset = offsetof(values, width)},
    RFX_COLOR_PARAM(color, "black", "Its colour and opacity"),
    RFX_CHOICE_PARAM(corners, "auto", "Its shape; auto is square on pixel art", "auto", "round",
                     "square"),
    {0},
};

typedef struct outline_renderer {
    rfx_spread_renderer spread;
    double width;
    bool is_square;

    /* A ring of the last few rows' alphas, and two rows to dilate them in. */
    uint8_t *alphas;
    rfx_held_row *rows;
    size_t stride, capacity;
    int row_count;
} outline_renderer;

static bool is_square(const values *outline, rfx_spread_scale scale)
{
    return outline->corners == CORNERS_AUTO ? scale.texel > 0 : outline->corners == CORNERS_SQUARE;
}

static double usual_width(rfx_spread_scale scale)
{
    const double width = rfx_spread_length(scale, (rfx_length){.share = 0.005}, RFX_DOWN);
    return scale.texel > 0 ? fmax(round(width / scale.texel), 1) * scale.texel : fmax(width, 1);
}

/* On pixel art, a square one is a whole number of pixels. */
static double width_of(const values *outline, rfx_spread_scale scale)
{
    double width = rfx_settings_find(&scale.spec->settings, "width")
                       ? rfx_spread_length(scale, outline->width, RFX_DOWN)
                       : usual_width(scale);
    if (scale.texel > 0 && width > 0 && is_square(outline, scale))
        width = fmax(round(width), 1);
    return fmin(width, scale.frame->canvas.height);
}

static int reach(const void *given, rfx_spread_scale scale)
{
    return (int)ceil(width_of(given, scale));
}

static void close_outline(rfx_spread_renderer *spread)
{
    outline_renderer *renderer = (outline_renderer *)spread;
    free(renderer->alphas);
    free(renderer->rows);
}

static bool start(rfx_spread_renderer *spread, rfx_spread_scale scale, rfx_error *error)
{
    outline_renderer *renderer = (outline_renderer *)spread;
    const int count = 2 * spread->reach + 1;
    renderer->width = width_of(spread->values, scale);
    renderer->is_square = is_square(spread->values, scale);
    renderer->stride = (size_t)(spread->area.right - spread->area.left + count) + RFX_ROW_PADDING;
    const size_t needed = renderer->stride * (size_t)(count + 2);
    if (needed > renderer->capacity || count != renderer->row_count) {
        close_outline(spread);
        renderer->alphas = rfx_alloc(renderer->capacity = needed, 1, error);
        renderer->rows = rfx_alloc((size_t)count, sizeof *renderer->rows, error);
        renderer->row_count = count;
    }
    if (!renderer->alphas || !renderer->rows)
        return false;
    RFX_EACH (row, renderer->rows, (size_t)count)
        row->y = INT_MIN;
    return true;
}

/* From `reach` pixels left of the area; or NULL if the row is all transparent. */
static const uint8_t *alpha_row(outline_renderer *renderer, int y, int count)
{
    rfx_spread_renderer *spread = &renderer->spread;
    const int place = (y + renderer->row_count) % renderer->row_count;
    uint8_t *alphas = renderer->alphas + renderer->stride * (size_t)(place + 2);
    rfx_held_row *row = &renderer->rows[place];
    if (row->y != y) {
        const rfx_pixel *pixels =
            rfx_spread_read(spread, spread->area.left - spread->reach, y, count);
        *row = (rfx_held_row){y, !spread->kernels->to_alphas(alphas, pixels, count)};
    }
    return row->is_blank ? NULL : alphas;
}

/* How much less than its own alpha a pixel gives to one that is (x, y) away. */
static int loss_at(const outline_renderer *renderer, int x, int y)
{
    const double distance =
        renderer->is_square ? RFX_MAX(x, y) : sqrt((double)x * x + (double)y * y);
    return (int)(255 * fmax(distance - renderer->width, 0) + 0.5);
}

/* How far to each side a pixel gives all its alpha, `y` rows away; or -1. */
static int half_chord(const outline_renderer *renderer, int y)
{
    const double width = renderer->width;
    if (y > width)
        return -1;
    return (int)(renderer->is_square ? width : sqrt(width * width - (double)y * y));
}

/* The greatest alpha within a run of pixels, for each place at which the run may start. */
typedef struct running_maximum {
    uint8_t *values, *spare;
    int length; /* of the run */
    int count;  /* of the pixels */
} running_maximum;

static void lengthen(running_maximum *maximum, int by, const rfx_spread_kernels *kernels)
{
    for (int done = 0, step; done < by; done += step) {
        uint8_t *longer = maximum->spare;
        step = RFX_MIN(done + 1, by - done);
        maximum->length += step;
        kernels->raise(longer, maximum->values, maximum->values + step, 0,
                       maximum->count - maximum->length + 1);
        maximum->spare = maximum->values;
        maximum->values = longer;
    }
}

/* The rows nearest the centre join first, and so are widened most. That makes the work grow with
 * the width, and not with its square. The result starts at the area's left. */
static uint8_t *dilate_solid(outline_renderer *renderer, int y, int count)
{
    const rfx_spread_kernels *kernels = renderer->spread.kernels;
    const int reach = renderer->spread.reach, widest = half_chord(renderer, 0);
    running_maximum maximum = {renderer->alphas, renderer->alphas + renderer->stride, 1,
                               count - 2 * (reach - widest)};
    bool is_blank = true;
    memset(maximum.values, 0, renderer->stride);
    for (int away = 0; away <= widest; away++) {
        const int chord = half_chord(renderer, away),
                  shrinkage = chord - RFX_MAX(half_chord(renderer, away + 1), 0);
        for (int side = away ? -1 : 1; side <= 1; side += 2) {
            const uint8_t *alphas = alpha_row(renderer, y + side * away, count);
            if (alphas)
                kernels->raise(maximum.values, maximum.values, alphas + reach - chord, 0,
                               maximum.count - maximum.length + 1);
            is_blank &= !alphas;
        }
        if (is_blank)
            maximum.length += 2 * shrinkage;
        else
            lengthen(&maximum, 2 * shrinkage, kernels);
    }
    return maximum.values;
}

/* The pixels on the rim give part of their alpha, which makes the edge smooth. */
static void add_rim(outline_renderer *renderer, int y, uint8_t *dilated, int count)
{
    const int reach = renderer->spread.reach, width = count - 2 * reach;
    for (int down = -reach; down <= reach; down++) {
        const uint8_t *alphas = alpha_row(renderer, y + down, count);
        for (int x = half_chord(renderer, abs(down)) + 1, loss;
             alphas && x <= reach && (loss = loss_at(renderer, x, abs(down))) < 255; x++)
            for (int side = x ? -1 : 1; side <= 1; side += 2)
                renderer->spread.kernels->raise(dilated, dilated, alphas + (reach + side * x),
                                                (uint8_t)loss, width);
    }
}

static void row(rfx_spread_renderer *spread, int y, rfx_pixel *out)
{
    outline_renderer *renderer = (outline_renderer *)spread;
    const int width = spread->area.right - spread->area.left, count = width + 2 * spread->reach;
    /* The child draws fastest from the top down. */
    for (int line = y - spread->reach; line <= y + spread->reach; line++)
        alpha_row(renderer, line, count);
    uint8_t *dilated = dilate_solid(renderer, y, count);
    add_rim(renderer, y, dilated, count);
    spread->kernels->over_outline(out, rfx_spread_read(spread, spread->area.left, y, width),
                                  dilated, ((const values *)spread->values)->color.color, width);
}

const rfx_node_kind rfx_outline_effect = {
    .info = {.name = "outline",
             .summary = "Draw a line round the picture's shape",
             .description = "Surrounds a sprite, a title or any other layer with a line. It is "
                            "crisp on pixel art, and round and smooth on anything else.",
             .edge = "transparent",
             .params = PARAMS},
    RFX_SPREAD(sizeof(outline_renderer), reach, start, row, close_outline, .lies_behind = true),
};
