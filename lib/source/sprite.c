#include "source/sprite.h"

#include "graph/playback.h"
#include "graph/worker.h"
#include "media/input.h"

#include <stdlib.h>

enum { MOST_PIXELS = 1 << 28 };

/* What a sheet's JSON is taken to hold once it is parsed, for each of its bytes. */
enum { BYTES_PARSED = 16 };

typedef struct sprite_node {
    rfx_input_node base;
    rfx_playback playback;
    const int *order; /* for each frame, which of the asset's pictures it shows */
} sprite_node;

typedef struct sprite_renderer {
    rfx_renderer base;
    rfx_picture picture; /* it borrows a cell's pixels, since a parent keeps this address */
} sprite_renderer;

/* What a layer has chosen from a grid or a sheet. */
typedef struct selection {
    const rfx_input_request *image;
    rfx_size image_size;
    const rfx_sprite_sheet *sheet; /* or NULL for a grid */
    size_t available;              /* cells in that */
    rfx_indices frames;            /* the cells to show, in order */
} selection;

static bool open_sprite(rfx_renderer *base, rfx_error *error)
{
    base->picture = &((sprite_renderer *)base)->picture;
    return rfx_input_acquire(base, error);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)view;
    (void)error;
    const sprite_node *node = (const sprite_node *)base->node;
    const size_t frame = rfx_playback_frame(&node->playback, &base->worker->clip->motion, time);
    ((sprite_renderer *)base)->picture =
        ((const rfx_cells_asset *)base->asset)->pictures[node->order[frame]];
    return true;
}

static const rfx_input_asset *hold(rfx_cells_request *request, const rfx_inherited *in,
                                   rfx_error *error)
{
    rfx_cells_request_finish(request);
    return (const rfx_input_asset *)rfx_graph_hold_asset(in->graph, &request->base.base, error);
}

static rfx_node *shrink(rfx_node *node, rfx_size size, const rfx_inherited *in, rfx_error *error)
{
    const sprite_node *whole = (const sprite_node *)node;
    rfx_cells_request *request =
        rfx_arena_copy(&in->graph->arena, whole->base.request, sizeof *request, error);
    if (!request)
        return NULL;
    request->stored = size;
    const rfx_input_asset *asset = hold(request, in, error);
    rfx_input_node *smaller =
        asset ? rfx_input_node_alloc(asset, &request->base, node->ops, sizeof *smaller, in, error)
              : NULL;
    if (!smaller)
        return NULL;
    /* The node stays where it is, since its layer and its motion point into it. */
    rfx_input_node *own = (rfx_input_node *)node;
    own->request = smaller->request;
    own->shape = smaller->shape;
    node->source = smaller->node.source;
    return node;
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    const sprite_node *node = (const sprite_node *)base;
    const int cell = node->order[rfx_playback_frame(&node->playback, &worker->clip->motion, time)];
    RFX_SUMMARY_ADD(summary, cell);
    summary->movements |= RFX_MOVES_SPRITE;
}

static const rfx_node_ops OPS = {sizeof(sprite_renderer), open_sprite, .seek = seek,
                                 .shrink = shrink, .summarize = summarize};

static rfx_sheet_cell cell_of(const selection *chosen, int index, rfx_size grid)
{
    if (chosen->sheet)
        return chosen->sheet->frames[index].cell;
    const rfx_size size = {chosen->image_size.width / grid.width,
                           chosen->image_size.height / grid.height};
    return (rfx_sheet_cell){.x = index % grid.width * size.width,
                            .y = index / grid.width * size.height,
                            .size = size,
                            .whole = size};
}

/* Lists each chosen cell once, in the sheet's order, and gives each frame's place in that list. */
static bool list_cells(const selection *chosen, rfx_cells_request *request, int *order,
                       const rfx_inherited *in, rfx_error *error)
{
    rfx_sheet_cell *cells = NULL;
    int *places = rfx_alloc(chosen->available, sizeof *places, error);
    bool going = places && RFX_NEW(&in->graph->arena, cells, chosen->frames.count, error);
    RFX_EACH (index, chosen->frames.items, going ? chosen->frames.count : 0)
        places[*index] = true;
    for (size_t i = 0; going && i < chosen->available; i++) {
        if (!places[i])
            continue;
        const rfx_sheet_cell cell = cell_of(chosen, (int)i, in->layer->options->cells);
        places[i] = (int)request->count;
        cells[request->count++] = cell;
        request->cells = cells;
        request->size = (rfx_size){RFX_MAX(request->size.width, cell.whole.width),
                                   RFX_MAX(request->size.height, cell.whole.height)};
        going = !chosen->sheet ||
                rfx_sprite_sheet_check_frame(chosen->sheet, i, chosen->image_size, error);
    }
    for (size_t i = 0; going && i < chosen->frames.count; i++)
        order[i] = places[chosen->frames.items[i]];
    free(places);
    return going;
}

static bool check_size(const rfx_cells_request *request, const char *name, rfx_error *error)
{
    const rfx_size size = request->size;
    return rfx_input_check_dimensions(size.width, size.height, name, error) &&
           ((int64_t)size.width * size.height * (int64_t)request->count <= MOST_PIXELS ||
            rfx_fail(error, "%s: %zu cells of %dx%d are over the limit of %d megapixels", name,
                     request->count, size.width, size.height, MOST_PIXELS / 1000000));
}

static bool has_durations(const selection *chosen)
{
    RFX_EACH (index, chosen->frames.items, chosen->frames.count)
        if (!chosen->sheet || chosen->sheet->frames[*index].seconds.num == 0)
            return false;
    return true;
}

static const rfx_rational *own_frame_times(const selection *chosen, rfx_arena *arena,
                                           rfx_error *error)
{
    rfx_rational *times;
    if (!RFX_NEW(arena, times, chosen->frames.count + 1, error))
        return NULL;
    times[0] = rfx_rational_int(0);
    for (size_t i = 0; i < chosen->frames.count; i++)
        times[i + 1] = rfx_rational_limit(
            rfx_rational_add(times[i], chosen->sheet->frames[chosen->frames.items[i]].seconds));
    return times;
}

static bool plan_motion(sprite_node *sprite, const selection *chosen, const rfx_inherited *in,
                        rfx_error *error)
{
    const bool is_retimed = rfx_rational_is_set(in->layer->options->sequence_fps),
               keeps_durations = !is_retimed && has_durations(chosen);
    const rfx_rational fps =
        is_retimed ? in->layer->options->sequence_fps : in->graph->sequence_fps;
    rfx_arena *arena = &in->graph->arena;
    const rfx_playback_source source = {
        .kind = RFX_ANIMATION_CYCLE,
        .frame_times = keeps_durations
                           ? own_frame_times(chosen, arena, error)
                           : rfx_even_frame_times(chosen->frames.count, fps, arena, error),
        .frame_count = chosen->frames.count,
        .has_usual_rate = !is_retimed && !keeps_durations,
    };
    return source.frame_times &&
           rfx_playback_plan(&sprite->playback, &source, &sprite->base.node, in, error);
}

/* A grid of 1x1 marks a plain picture among sprites, so a `cell` that is given to all skips it. */
static bool has_cells(const selection *chosen)
{
    return chosen->sheet || chosen->available > 1;
}

static rfx_node *create_sprite(const selection *chosen, const rfx_inherited *in, rfx_error *error)
{
    rfx_layer *layer = in->layer;
    rfx_arena *arena = &in->graph->arena;
    rfx_cells_request *request;
    int *order;
    if (!RFX_NEW(arena, request, 1, error) || !RFX_NEW(arena, order, chosen->frames.count, error) ||
        !list_cells(chosen, request, order, in, error) || !check_size(request, layer->name, error))
        return NULL;
    request->image = chosen->image;
    request->cache = in->graph->cache;
    request->stored = request->size;
    request->is_still =
        chosen->available == 1 || (request->count == 1 && layer->options->play != RFX_PLAY_ONCE);
    layer->features[RFX_FEATURE_CELLS] = has_cells(chosen);
    layer->features[RFX_FEATURE_FIT] = true;
    const rfx_input_asset *asset = hold(request, in, error);
    if (!asset || request->is_still)
        return asset ? asset->create_node(asset, &request->base, in, error) : NULL;

    sprite_node *sprite =
        rfx_input_node_alloc(asset, &request->base, &OPS, sizeof *sprite, in, error);
    if (!sprite)
        return NULL;
    sprite->order = order;
    sprite->base.node.traits.is_pixel_art = ((const rfx_cells_asset *)asset)->is_pixel_art;
    layer->features[RFX_FEATURE_SEQUENCE] = true;
    return plan_motion(sprite, chosen, in, error) ? &sprite->base.node : NULL;
}

/* `cell` counts within the tag's frames, if there is one. */
static bool select_frames(selection *chosen, const rfx_layer *layer, rfx_error *error)
{
    const char *tag = chosen->sheet ? layer->options->tag : NULL,
               *cell = has_cells(chosen) ? layer->options->cell : NULL;
    rfx_indices tagged = {0};
    bool going = (!tag || rfx_sprite_sheet_find_tag(chosen->sheet, tag, &tagged, error)) &&
                 (!cell || rfx_indices_parse(cell, &chosen->frames, error));
    const size_t count = tag ? tagged.count : chosen->available;
    for (size_t i = 0; going && !cell && i < count; i++)
        going = RFX_APPEND(chosen->frames, (int)i) || rfx_out_of_memory(error);
    RFX_EACH (index, chosen->frames.items, chosen->frames.count) {
        going = going && ((size_t)*index < count ||
                          rfx_fail(error, "%s has no cell %d: %s run from 0 to %zu", layer->name,
                                   *index, tag ? "those of this tag" : "they", count - 1));
        if (going && tag)
            *index = tagged.items[*index];
    }
    free(tagged.items);
    return going;
}

static rfx_node *create_from(const rfx_input_asset *image, const rfx_input_request *request,
                             const rfx_sprite_sheet *sheet, size_t available,
                             const rfx_inherited *in, rfx_error *error)
{
    const rfx_picture *picture = &image->source.picture;
    selection chosen = {request, {picture->width, picture->height}, sheet, .available = available};
    rfx_node *node =
        select_frames(&chosen, in->layer, error) ? create_sprite(&chosen, in, error) : NULL;
    free(chosen.frames.items);
    return node;
}

rfx_node *rfx_grid_sprite_create(const rfx_input_asset *image, const rfx_input_request *request,
                                 const rfx_inherited *in, rfx_error *error)
{
    const rfx_picture *picture = &image->source.picture;
    const rfx_size grid = in->layer->options->cells;
    const int64_t count = (int64_t)grid.width * grid.height;
    in->layer->features[RFX_FEATURE_GRID] = true;
    if (picture->width % grid.width || picture->height % grid.height)
        rfx_error_set(
            error,
            "%s: its %dx%d pixels do not divide into %d columns and %d rows; `cells` "
            "counts cells, and is not their size%s",
            in->layer->name, picture->width, picture->height, grid.width, grid.height,
            in->layer->spec->place
                ? ""
                : ". Among several inputs, give --cells for each, with 1x1 for a plain picture");
    else if (count > RFX_MAX_INDICES)
        rfx_error_set(error, "%s: %dx%d cells are over the limit of %d", in->layer->name,
                      grid.width, grid.height, RFX_MAX_INDICES);
    else
        return create_from(image, request, NULL, (size_t)count, in, error);
    return NULL;
}

typedef struct sheet_asset {
    rfx_input_asset base;
    rfx_sprite_sheet sheet;
} sheet_asset;

static rfx_node *create_sheet_node(const rfx_input_asset *asset, const rfx_input_request *request,
                                   const rfx_inherited *in, rfx_error *error)
{
    (void)request;
    const rfx_sprite_sheet *sheet = &((const sheet_asset *)asset)->sheet;
    const char *path =
        rfx_arena_strdup(&in->graph->arena, rfx_sprite_sheet_image(&sheet->json).text, error);
    const rfx_input_request *image_request;
    const rfx_input_asset *image =
        path ? rfx_input_hold(path, (rfx_rational){0}, &image_request, in, error) : NULL;
    if (!image || !(rfx_input_asset_is_picture(image) ||
                    rfx_fail(error, "its image, %s, is not a still picture", path))) {
        rfx_error_prefix(error, sheet->name);
        return NULL;
    }
    in->layer->features[RFX_FEATURE_SHEET] = true;
    return create_from(image, image_request, sheet, sheet->frame_count, in, error);
}

const rfx_sprite_sheet *rfx_input_asset_get_sheet(const rfx_input_asset *asset)
{
    return asset->create_node == create_sheet_node ? &((const sheet_asset *)asset)->sheet : NULL;
}

static void free_sheet(rfx_asset *asset)
{
    rfx_sprite_sheet_free(&((sheet_asset *)asset)->sheet);
}

bool rfx_sheet_asset_load(rfx_asset **asset, rfx_bytes file, const char *path, rfx_error *error)
{
    sheet_asset *sheet = rfx_alloc(1, sizeof *sheet, error);
    if (!sheet)
        return false;
    sheet->base.base =
        (rfx_asset){.free_contents = free_sheet, .bytes = sizeof *sheet + BYTES_PARSED * file.size};
    sheet->base.create_node = create_sheet_node;
    *asset = &sheet->base.base;
    return rfx_sprite_sheet_init(&sheet->sheet, file, path, error);
}
