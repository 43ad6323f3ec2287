/* Redraws a picture in a few colours. */
#include "base/hash.h"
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
    RFX_CHOICE_PARAM(dither, "none",
                     "A pattern of dots that imitates colours which the palette lacks", "none",
                     "bayer"),
    {0},
};

typedef struct palette_asset {
    rfx_asset base;
    rfx_palette colors;
} palette_asset;

typedef struct palette_node {
    rfx_filter_node base;
    const rfx_match_kernels *kernels;
    bool dithers;
} palette_node;

/* A matcher is large, so a worker has one for each palette, however many layers use it. */
typedef struct matcher_asset {
    rfx_asset base;
    rfx_match_palette palette;
    rfx_matcher matcher;
} matcher_asset;

typedef struct matcher_request {
    rfx_asset_request base;
    const palette_node *node;
} matcher_request;

static size_t matcher_bytes(const palette_node *node)
{
    return RFX_MATCH_SLOTS * sizeof(uint32_t) +
           (node->dithers ? (size_t)RFX_DITHER_CELLS * RFX_DITHER_THRESHOLDS : 0);
}

static void free_matcher(rfx_asset *asset)
{
    const rfx_matcher *matcher = &((matcher_asset *)asset)->matcher;
    free(matcher->slots);
    free(matcher->cell_states);
    free(matcher->patterns);
}

static bool load_matcher(const rfx_asset_request *request, rfx_asset **asset,
                         const rfx_monitor *monitor, rfx_error *error)
{
    (void)monitor;
    const palette_node *node = ((const matcher_request *)request)->node;
    matcher_asset *own = rfx_alloc(1, sizeof *own, error);
    if (!own)
        return false;
    own->base = (rfx_asset){.free_contents = free_matcher, .bytes = matcher_bytes(node)};
    *asset = &own->base;
    node->kernels->init_palette(&own->palette, node->base.node.colors);
    rfx_matcher *matcher = &own->matcher;
    matcher->palette = &own->palette;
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

static bool open_palette(rfx_renderer *base, rfx_error *error)
{
    const palette_node *node = (const palette_node *)base->node;
    const rfx_palette *colors = base->node->colors;
    const rfx_graph *graph = base->worker->clip->graph;
    const uint64_t key = rfx_hash_bytes(rfx_hash_number((uintptr_t)base->worker, node->dithers),
                                        colors->colors, (size_t)colors->count * sizeof(rfx_pixel));
    const matcher_request request = {{.key = key, .load = load_matcher}, node};
    return (base->asset = rfx_asset_acquire(graph->cache, &request.base, graph->monitor, error));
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
        ->kernels->match_row(&((const matcher_asset *)renderer->base.asset)->matcher, out, below, x,
                             y, count);
}

static const rfx_pixel_filter FILTER = {{sizeof(rfx_filter_renderer), open_palette,
                                         rfx_filter_close, seek, .row = rfx_filter_row,
                                         .summarize = rfx_node_summarize_child},
                                        apply};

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
    palette->dithers = options->dither == DITHER_BAYER;
    rfx_node *node = &palette->base.node;
    node->traits.is_pixel_art = true;
    node->bytes += matcher_bytes(palette);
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
