/* Redraws a picture in a few colours. */
#include "effect/file_request.h"
#include "effect/palette_colors.h"
#include "effect/palette_match.h"
#include "effect/pixel_filter.h"
#include "graph/colors.h"
#include "graph/worker.h"

#include <stdlib.h>

typedef enum dither { DITHER_NONE, DITHER_BAYER } dither;

typedef struct values {
    char *colors;
    dither dither;
} values;

static const rfx_param PARAMS[] = {
    {.name = "colors",
     .type = RFX_TYPE_PALETTE,
     .placeholder = "PALETTE",
     .initial = "pico-8",
     .help = "A picture, a .gpl or .hex file, a list such as black,red,gold, or one of 1-bit, c64, "
             "cga, ega, gameboy, gameboy-lime, nes, pico-8 and zx-spectrum",
     .offset = offsetof(values, colors)},
    RFX_CHOICE_PARAM(dither, "none", "A pattern that mixes the colours into those between them",
                     "none", "bayer"),
    {0},
};

typedef struct palette_asset {
    rfx_asset base;
    rfx_palette colors;
} palette_asset;

typedef struct palette_node {
    rfx_filter_node base;
    const rfx_match_kernels *kernels;
    rfx_match_palette palette;
    bool dithers;
} palette_node;

typedef struct palette_renderer {
    rfx_filter_renderer base;
    rfx_matcher matcher;
} palette_renderer;

static bool open_palette(rfx_renderer *base, rfx_error *error)
{
    const palette_node *node = (const palette_node *)base->node;
    rfx_matcher *matcher = &((palette_renderer *)base)->matcher;
    matcher->palette = &node->palette;
    if (!(matcher->slots = rfx_alloc(RFX_MATCH_SLOTS, sizeof *matcher->slots, error)))
        return false;
    if (!node->dithers)
        return true;
    if (!(matcher->cell_states = rfx_alloc(RFX_DITHER_CELLS, 1, error)) ||
        !(matcher->patterns = rfx_alloc(RFX_DITHER_CELLS, RFX_DITHER_THRESHOLDS, error)))
        return false;
    node->kernels->init_cells(matcher);
    return true;
}

static void close_palette(rfx_renderer *base)
{
    const rfx_matcher *matcher = &((palette_renderer *)base)->matcher;
    free(matcher->slots);
    free(matcher->cell_states);
    free(matcher->patterns);
    rfx_filter_close(base);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    if (!rfx_filter_seek(base, time, view, error))
        return false;
    ((rfx_filter_renderer *)base)->varies_by_row = ((const palette_node *)base->node)->dithers;
    return true;
}

static void apply(const rfx_filter_renderer *renderer, rfx_pixel *out, const rfx_pixel *below,
                  int x, int y, int count)
{
    ((const palette_node *)renderer->base.node)
        ->kernels->match_row(&((const palette_renderer *)renderer)->matcher, out, below, x, y,
                             count);
}

static const rfx_pixel_filter FILTER = {
    {sizeof(palette_renderer), open_palette, close_palette, seek, .row = rfx_filter_row}, apply};

static void free_nothing(rfx_asset *asset)
{
    (void)asset;
}

static bool read_file(rfx_asset **asset, rfx_input *input, const rfx_monitor *monitor,
                      rfx_error *error)
{
    palette_asset *own = rfx_alloc(1, sizeof *own, error);
    if (!own)
        return false;
    own->base = (rfx_asset){.free_contents = free_nothing, .bytes = sizeof *own};
    *asset = &own->base;
    return rfx_palette_read(&own->colors, input, monitor, error);
}

static bool find_colors(rfx_palette *colors, const char *text, rfx_graph *graph, rfx_error *error)
{
    if (!rfx_param_names_file(PARAMS, text))
        return rfx_palette_parse(colors, text, error) || rfx_error_prefix(error, "--colors");
    const rfx_file_request request = rfx_file_request_init(text, read_file);
    const rfx_asset *asset = rfx_graph_hold_asset(graph, &request.base, error);
    if (asset)
        *colors = ((const palette_asset *)asset)->colors;
    return asset;
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    static const rfx_match_kernels *const kernels[RFX_CPU_COUNT] = {RFX_BY_CPU(rfx_match_kernels)};
    const values *options = spec->values;
    rfx_palette colors = {0};
    palette_node *palette =
        rfx_filter_node_create(spec, &FILTER, sizeof *palette, child, in, error);
    if (!palette || !find_colors(&colors, options->colors, in->graph, error))
        return NULL;
    palette->kernels = kernels[in->graph->cpu];
    palette->kernels->init_palette(&palette->palette, &colors);
    palette->dithers = options->dither == DITHER_BAYER;
    rfx_node *node = &palette->base.node;
    node->traits.is_pixel_art = true;
    node->bytes += RFX_MATCH_SLOTS * sizeof(uint32_t) +
                   (palette->dithers ? (size_t)RFX_DITHER_CELLS * RFX_DITHER_THRESHOLDS : 0);
    return rfx_node_set_colors(node, &colors, in->graph, error) ? node : NULL;
}

const rfx_node_kind rfx_palette_effect = {
    .info = {.name = "palette",
             .summary = "Redraw the picture in a few colours",
             .description = "Gives each pixel the palette's colour that looks closest, or dithers "
                            "between its colours. Each pixel becomes opaque or transparent.",
             .edge = "clamp",
             .params = PARAMS},
    .values_size = sizeof(values),
    .create = create,
    .is_screen_effect = true,
};
