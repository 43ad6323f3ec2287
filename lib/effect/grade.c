/* A colour grade: one matrix for all the adjustments, and then a LUT. */
#include "effect/grade.h"
#include "base/maths.h"
#include "effect/file_request.h"
#include "effect/pixel_filter.h"
#include "graph/colors.h"
#include "graph/worker.h"

#include <math.h>

typedef struct values {
    double brightness, contrast, saturation, hue;
    rfx_color_option tint;
    char *lut;
} values;

static const rfx_param PARAMS[] = {
    RFX_NUMBER_PARAM(brightness, 1, 0, 16, NULL, "Multiplies each colour; 0 is black"),
    RFX_NUMBER_PARAM(contrast, 1, 0, 16, NULL,
                     "Multiplies each colour's distance from mid grey; 0 is all grey"),
    RFX_NUMBER_PARAM(saturation, 1, 0, 16, NULL, "How vivid the colours are; 0 is grey"),
    RFX_NUMBER_PARAM(hue, 0, -1000000, 1000000, "degrees",
                     "Turns each hue; 120 takes red to green"),
    RFX_COLOR_PARAM(tint, "white", "Multiplies each colour, as a lens filter would"),
    {.name = "lut",
     .type = RFX_TYPE_PATH,
     .placeholder = "FILE",
     .help = "A 1D or 3D look-up table in a .cube file, which is applied last",
     .offset = offsetof(values, lut)},
    {0},
};

typedef struct lut_asset {
    rfx_asset base;
    rfx_lut lut;
} lut_asset;

typedef struct grade_node {
    rfx_filter_node base;
    rfx_file_request lut; /* all zero if there is none */
} grade_node;

typedef struct grade_renderer {
    rfx_filter_renderer base;
    rfx_grade grade;
} grade_renderer;

static rfx_grade_kernel *const KERNELS[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_grade_row)};

static void free_lut(rfx_asset *asset)
{
    rfx_lut_free(&((lut_asset *)asset)->lut);
}

static bool read_lut(rfx_asset **asset, rfx_input *input, const rfx_monitor *monitor,
                     rfx_error *error)
{
    lut_asset *own = rfx_alloc(1, sizeof *own, error);
    if (!own)
        return false;
    *asset = &own->base;
    const bool is_read = rfx_lut_read(&own->lut, input, monitor, error);
    own->base.free_contents = free_lut;
    own->base.bytes = (own->lut.curves.count + own->lut.cube.count) * sizeof *own->lut.cube.points;
    return is_read;
}

/* The hue turns about the grey axis, and the luma is then put back as it was. */
static rfx_grade grade_of(const values *now, const rfx_asset *lut)
{
    static const double luma[3] = {0.2126, 0.7152, 0.0722};
    const double cosine = rfx_cos(now->hue / 360), sine = rfx_sin(now->hue / 360) / sqrt(3);
    const double turn[3][3] = {{cosine, -sine, sine}, {sine, cosine, -sine}, {-sine, sine, cosine}};
    const double strength = rfx_alpha(now->tint.color) / 255.0;
    rfx_grade grade = {.lut = lut ? &((const lut_asset *)lut)->lut : NULL};
    for (int to = 0; to < 3; to++) {
        const double tint = 1 + strength * (rfx_channel(now->tint.color, to) / 255.0 - 1);
        for (int from = 0; from < 3; from++) {
            const double chroma = turn[to][from] - luma[0] * turn[0][from] -
                                  luma[1] * turn[1][from] - luma[2] * turn[2][from];
            grade.matrix[to][from] = (float)((luma[from] + now->saturation * chroma) * tint *
                                             now->brightness * now->contrast);
        }
        grade.matrix[to][3] = (float)(127.5 * (1 - now->contrast));
    }
    return grade;
}

static bool open_grade(rfx_renderer *base, rfx_error *error)
{
    const rfx_file_request *lut = &((const grade_node *)base->node)->lut;
    const rfx_graph *graph = base->worker->clip->graph;
    return !lut->path ||
           (base->asset = rfx_asset_acquire(graph->cache, &lut->base, graph->monitor, error));
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    grade_renderer *renderer = (grade_renderer *)base;
    if (!rfx_filter_seek(base, time, view, error))
        return false;
    values now;
    rfx_spec_values_at(base->node->spec, time, &now);
    renderer->grade = grade_of(&now, base->asset);
    renderer->base.is_idle = now.brightness == 1 && now.contrast == 1 && now.saturation == 1 &&
                             now.hue == 0 && now.tint.color == UINT32_MAX && !now.lut;
    return true;
}

static void apply(const rfx_filter_renderer *renderer, rfx_pixel *out, const rfx_pixel *below,
                  int x, int y, int count)
{
    (void)x;
    (void)y;
    KERNELS[renderer->base.worker->clip->graph->cpu](&((const grade_renderer *)renderer)->grade,
                                                     out, below, count);
}

static const rfx_pixel_filter FILTER = {{sizeof(grade_renderer), open_grade, rfx_filter_close, seek,
                                         .row = rfx_filter_row,
                                         .summarize = rfx_node_summarize_child},
                                        apply};

/* A steady grade of a few colours gives a few colours. */
static bool plan_colors(rfx_node *node, const rfx_spec *spec, const rfx_asset *lut,
                        rfx_graph *graph, rfx_error *error)
{
    rfx_palette below = {0}, graded = {0};
    /* An output with no alpha puts black behind a stack. */
    const bool may_have_matte = node->child->traits.fits_frame && !node->traits.opaque;
    if (!rfx_settings_are_constant(&spec->settings) || !rfx_node_list_colors(node->child, &below) ||
        !rfx_palette_add(&below, &(rfx_pixel){RFX_BLACK}, may_have_matte))
        return true;
    rfx_pixel colors[RFX_PALETTE_SIZE];
    const rfx_grade grade = grade_of(spec->values, lut);
    rfx_grade_row_c(&grade, colors, below.colors, below.count);
    rfx_palette_add(&graded, colors, (size_t)below.count);
    return rfx_node_set_colors(node, &graded, graph, error);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    grade_node *grade = rfx_filter_node_create(spec, &FILTER, sizeof *grade, child, in, error);
    if (!grade)
        return NULL;
    const char *path = ((const values *)spec->values)->lut;
    const rfx_asset *lut = NULL;
    if (path) {
        grade->lut = rfx_file_request_init(path, read_lut);
        if (!(lut = rfx_graph_hold_asset(in->graph, &grade->lut.base, error)))
            return NULL;
    }
    return plan_colors(&grade->base.node, spec, lut, in->graph, error) ? &grade->base.node : NULL;
}

const rfx_node_kind rfx_grade_effect = {
    .info = {.name = "grade",
             .summary = "Adjust the colours, or apply a LUT",
             .description = "Changes the hue, saturation, tint, brightness and contrast, in that "
                            "order, and then applies a LUT. With no options it changes nothing.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
