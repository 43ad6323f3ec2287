/* Planning a scanline effect: its filter, its edges, its speed and the picture that it reads. */
#include "effect/scanline_node.h"

#include <stdlib.h>

enum { PARTS_OF_A_PIXEL = 1024, TEXELS_TO_A_PIXEL = 2, MOST_ENLARGEMENT = 4 };

/* A value's keys are its extremes, so they show all that the effect will do. */
static bool find_traits(const rfx_spec *spec, rfx_scanline_traits *all, rfx_error *error)
{
    const rfx_scanline *effect = spec->kind->data;
    *all = effect->traits_of ? effect->traits_of(spec->values) : effect->traits;
    void *values = rfx_alloc(1, spec->kind->values_size, error);
    if (!values)
        return false;
    memcpy(values, spec->values, spec->kind->values_size);
    RFX_EACH_SETTING (setting, &spec->settings) {
        RFX_EACH (key, setting->value.keys, effect->traits_of ? setting->value.count : 0) {
            rfx_settings_store_at(&spec->settings, values, key->seconds);
            rfx_param_store_components(setting->param, key->values, values);
            const rfx_scanline_traits now = effect->traits_of(values);
            all->moves |= now.moves;
            all->scrolls_across |= now.scrolls_across;
            all->scrolls_down |= now.scrolls_down;
            all->never_loops |= now.never_loops;
            all->leaves_gaps |= now.leaves_gaps;
            all->adds_colors |= now.adds_colors;
            all->enlarges |= now.enlarges;
            all->file_colors = RFX_MAX(all->file_colors, now.file_colors);
        }
    }
    free(values);
    return true;
}

static bool has_own_edges(const rfx_spec *spec, const rfx_inherited *in)
{
    return spec->other_settings.count || in->layer->options->edge.given;
}

rfx_edges rfx_effect_edges(const rfx_spec *spec, const rfx_inherited *in)
{
    rfx_layer_options options = *in->layer->options;
    rfx_error cannot_fail;
    if (!options.edge.given)
        rfx_param_store(rfx_param_find(rfx_layer_params, "edge"), spec->kind->info.edge, &options,
                        &cannot_fail);
    rfx_settings_store(&spec->other_settings, &options, &cannot_fail);
    return (rfx_edges){(rfx_edge)options.edge.across, (rfx_edge)options.edge.down};
}

/* A tiled layer's last effect wraps, so that its picture repeats. */
static rfx_tiling tiled_axes(const rfx_spec *spec, const rfx_inherited *in)
{
    return in->scanline_depth == 1 && !has_own_edges(spec, in) ? in->layer->options->tile : 0;
}

bool rfx_scanline_inherit(const rfx_spec *spec, rfx_inherited *in, rfx_error *error)
{
    rfx_scanline_traits traits;
    if (!find_traits(spec, &traits, error))
        return false;
    in->scanline_depth++;
    in->enlargement *= traits.enlarges ? MOST_ENLARGEMENT : 1;
    const rfx_edges edges = rfx_effect_edges(spec, in);
    in->wrapped_axes =
        tiled_axes(spec, in) |
        (traits.scrolls_across && edges.across == RFX_EDGE_WRAP ? RFX_TILE_ACROSS : 0) |
        (traits.scrolls_down && edges.down == RFX_EDGE_WRAP ? RFX_TILE_DOWN : 0);
    return true;
}

static bool may_overflow(const rfx_scanline *effect, const rfx_node *child)
{
    const rfx_size spread = child->traits.spread;
    return effect->overflows || (effect->keeps_spread && (spread.width || spread.height));
}

/* A title, a glow or the like ends in transparency, unless it wraps round. */
static rfx_edges choose_edges(const rfx_spec *spec, const rfx_node *child, const rfx_inherited *in)
{
    const rfx_scanline *effect = spec->kind->data;
    rfx_edges edges = rfx_effect_edges(spec, in);
    if (may_overflow(effect, child) && !has_own_edges(spec, in)) {
        const bool is_open = edges.across != RFX_EDGE_WRAP;
        const bool is_cut_out = is_open && child->traits.is_cut_out;
        const rfx_tiling open = is_open || effect->only_slides ? ~in->wrapped_axes : 0;
        if (is_cut_out || (child->traits.spread.width && open & RFX_TILE_ACROSS))
            edges.across = RFX_EDGE_TRANSPARENT;
        if (is_cut_out || (child->traits.spread.height && open & RFX_TILE_DOWN))
            edges.down = RFX_EDGE_TRANSPARENT;
    }
    const rfx_tiling tile = tiled_axes(spec, in);
    return (rfx_edges){tile & RFX_TILE_ACROSS ? RFX_EDGE_WRAP : edges.across,
                       tile & RFX_TILE_DOWN ? RFX_EDGE_WRAP : edges.down};
}

/* Across the way that it scrolls, a strip of scenery has nothing to wrap to: a filter would blend
 * its ground into its clear sky, as a hairline. */
static void clamp_idle_edge(rfx_scanline_node *scanline, const rfx_node *child,
                            const rfx_inherited *in)
{
    const rfx_scanline_traits *traits = &scanline->traits;
    const rfx_axis idle = traits->scrolls_across ? RFX_DOWN : RFX_ACROSS;
    rfx_edge *edge = idle == RFX_DOWN ? &scanline->edges.down : &scanline->edges.across;
    if (*edge == RFX_EDGE_WRAP && scanline->effect->only_slides && !child->traits.opaque &&
        !has_own_edges(scanline->node.spec, in) &&
        !(in->layer->options->tile & (idle == RFX_DOWN ? RFX_TILE_DOWN : RFX_TILE_ACROSS)) &&
        !child->ops->row && child->source && rfx_picture_has_seam(&child->source->picture, idle))
        *edge = RFX_EDGE_CLAMP;
}

static rfx_filter choose_filter(const rfx_scanline *effect, const rfx_node *child,
                                const rfx_inherited *in)
{
    const bool texel_to_pixel = child->traits.fits_frame && !child->ops->row &&
                                in->scanline_depth == 1 && effect->row == rfx_unmoved_row &&
                                !rfx_settings_find(&in->layer->spec->settings, "zoom") &&
                                !in->layer->options->offset.given;
    return texel_to_pixel ? RFX_FILTER_NEAREST : rfx_layer_filter(in, child);
}

/* Keeps the pictures between effects sharp, but no larger than is useful. */
static int side_between(double drawn, int source, int canvas)
{
    const int most = RFX_MAX(2 * canvas / source, 1) * source;
    return (int)fmax(round(drawn > 2 * canvas ? fmin(drawn, most) : drawn), 1);
}

/* The pixels on each side of a picture of `side` for what spreads past a transparent edge. */
static int border_for(rfx_edge edge, int spread, int side, double drawn, int canvas)
{
    return edge == RFX_EDGE_TRANSPARENT ? (int)fmin(ceil(spread * side / fmax(drawn, 1)), canvas)
                                        : 0;
}

/* A photo that is much larger than it shows is shrunk once, so that no frame reads all of it. */
static rfx_node *picture_to_read(const rfx_scanline *effect, rfx_filter filter, rfx_edges edges,
                                 rfx_node *child, rfx_pair *border_share, const rfx_inherited *in,
                                 rfx_error *error)
{
    const rfx_box box = rfx_layer_largest_box(in, child);
    const rfx_size size = child->size, canvas = in->graph->frame.canvas;
    const double texels = TEXELS_TO_A_PIXEL * in->enlargement;
    const rfx_size useful = {(int)fmin(ceil(box.width * texels), size.width),
                             (int)fmin(ceil(box.height * texels), size.height)};
    if (child->ops->shrink && rfx_filter_averages(filter) && !effect->recolor &&
        (int64_t)useful.width * useful.height <= (int64_t)size.width * size.height / 2)
        return child->ops->shrink(child, useful, in, error);
    const rfx_size between = {side_between(box.width, size.width, canvas.width),
                              side_between(box.height, size.height, canvas.height)};
    if (child->ops->to_picture)
        return child->ops->to_picture(child, between, in, error);
    const rfx_size spread = may_overflow(effect, child) ? child->traits.spread : (rfx_size){0};
    const rfx_size border = {
        border_for(edges.across, spread.width, between.width, box.width, canvas.width),
        border_for(edges.down, spread.height, between.height, box.height, canvas.height)};
    *border_share = (rfx_pair){border.width / (between.width + 2.0 * border.width),
                               border.height / (between.height + 2.0 * border.height)};
    return rfx_node_as_bordered_picture(child, between, border, in, error);
}

/* How many of the film's pixels one lap scrolls it by, at its first zoom. */
static rfx_rational pixels_in_a_lap(const rfx_scanline_node *scanline, const rfx_inherited *in)
{
    const rfx_frame_geometry *frame = &in->graph->frame;
    const rfx_value zoom =
        rfx_settings_value(&in->layer->spec->settings, rfx_param_find(rfx_layer_params, "zoom"));
    const rfx_keyframe first = rfx_value_at(&zoom, 0);
    rfx_layer_options options = *in->layer->options;
    if (first.values[0] > 0 && first.values[1] > 0)
        options.zoom = (rfx_pair){first.values[0], first.values[1]};
    const rfx_box box = rfx_layer_place(&options, &scanline->node, frame).box;
    const double drawn = scanline->traits.scrolls_across ? box.width : box.height;
    return rfx_rational_from_double(fmax(drawn * frame->pixel / frame->magnification, 1),
                                    PARTS_OF_A_PIXEL);
}

static bool plan_motion(rfx_scanline_node *scanline, const rfx_inherited *in, rfx_error *error)
{
    const rfx_spec *spec = scanline->node.spec;
    const rfx_scanline_traits *traits = &scanline->traits;
    const rfx_edges edges = scanline->edges;
    const rfx_param *param = rfx_param_find(spec->kind->info.params, "speed");
    scanline->cycle = (rfx_cycle){.layer = in->layer, .speed = rfx_rational_int(0)};
    if (!param)
        return true;
    const rfx_speed speed = *(const rfx_speed *)spec->values;
    if (speed.pixels.num != 0 && !traits->scrolls_across && !traits->scrolls_down)
        return rfx_fail(error, "--speed: %s does not scroll, so it takes laps per second, not px/s",
                        spec->kind->info.name);
    const bool mirrored = (traits->scrolls_across && edges.across == RFX_EDGE_MIRROR) ||
                          (traits->scrolls_down && edges.down == RFX_EDGE_MIRROR);
    const rfx_rational pixels = pixels_in_a_lap(scanline, in);
    scanline->cycle = (rfx_cycle){
        .layer = in->layer,
        .speed = rfx_rational_limit(
            rfx_rational_add(speed.laps, rfx_rational_div(speed.pixels, pixels))),
        .laps = traits->moves * (1 + mirrored),
        .jumps = traits->never_loops ||
                 (traits->scrolls_across && !rfx_edge_repeats(edges.across)) ||
                 (traits->scrolls_down && !rfx_edge_repeats(edges.down)),
        .keyed_speed = rfx_settings_value(&spec->settings, param),
        .weights = {1, 1 / rfx_rational_to_double(pixels)},
        .slide = !scanline->effect->only_slides ? RFX_DOES_NOT_SLIDE
                 : traits->scrolls_across       ? RFX_SLIDES_ACROSS
                                                : RFX_SLIDES_DOWN,
        .lap_pixels = rfx_rational_to_double(pixels),
        .is_in_pixels = speed.pixels.num != 0,
    };
    rfx_motion *motion =
        rfx_node_add_motion(&scanline->node, rfx_settings_end(&spec->settings), in, error);
    if (!motion)
        return false;
    motion->cycles = &scanline->cycle;
    motion->cycle_count = 1;
    motion->speed_given = rfx_settings_find(&spec->settings, "speed");
    return true;
}

static bool check_palette(const rfx_scanline_traits *traits, const rfx_node *child,
                          const rfx_layer *layer, rfx_error *error)
{
    const bool is_composite = child->traits.fits_frame && !child->traits.is_3d;
    const int count = child->source && !is_composite ? child->source->stored_palette.count : 0;
    if (traits->file_colors <= count)
        return true;
    return count
               ? rfx_fail(error, "--entries: those of %s run from 0 to %d", layer->name, count - 1)
               : rfx_fail(error,
                          "--entries: %s is not an indexed PNG, GIF or BMP; --range picks colours "
                          "by brightness",
                          layer->name);
}

static bool shows_a_seam(const rfx_scanline_node *scanline, const rfx_picture *picture)
{
    return (scanline->traits.scrolls_across && scanline->edges.across == RFX_EDGE_WRAP &&
            rfx_picture_has_seam(picture, RFX_ACROSS)) ||
           (scanline->traits.scrolls_down && scanline->edges.down == RFX_EDGE_WRAP &&
            rfx_picture_has_seam(picture, RFX_DOWN));
}

static void set_traits(rfx_scanline_node *scanline)
{
    rfx_node_traits *traits = &scanline->node.traits;
    const bool copies = scanline->filter == RFX_FILTER_NEAREST && !scanline->averages_if_shrunk &&
                        !scanline->traits.adds_colors;
    const bool has_clear_edge = scanline->edges.across == RFX_EDGE_TRANSPARENT ||
                                scanline->edges.down == RFX_EDGE_TRANSPARENT;
    traits->hard_edged = traits->opaque && (copies || !has_clear_edge);
    traits->opaque &= !has_clear_edge && !scanline->traits.leaves_gaps;
    traits->copies_texels &= copies;
    traits->is_still = false;
    traits->overflows = has_clear_edge && may_overflow(scanline->effect, scanline->node.child);
}

/* A source that draws its own rows is sharp at any size, and needs resampling only to be tiled. */
static bool is_vector(const rfx_node *node)
{
    return node->ops->row && (!node->child || node->traits.is_vector);
}

/* A layer that turns inside a group cannot be stretched with it, except as pixels. */
static bool stretches_a_group(const rfx_node *child, const rfx_layer *layer)
{
    const rfx_value zoom =
        rfx_settings_value(&layer->spec->settings, rfx_param_find(rfx_layer_params, "zoom"));
    bool stretches = zoom.constant.values[0] != zoom.constant.values[1];
    RFX_EACH (key, zoom.keys, zoom.count)
        stretches |= key->values[0] != key->values[1];
    stretches |= rfx_value_is_formula(&zoom) && rfx_formula_part_count(zoom.formula.code) > 1;
    return stretches && child->child_count;
}

static bool needs_no_resampling(const rfx_node *child, const rfx_layer *layer)
{
    return is_vector(child) && !layer->options->tile && !stretches_a_group(child, layer);
}

static rfx_node *create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                        rfx_error *error)
{
    const rfx_scanline *effect = spec->kind->data;
    rfx_layer *layer = in->layer;
    const rfx_filter filter = choose_filter(effect, child, in);
    const rfx_edges edges = choose_edges(spec, child, in);
    rfx_pair border = {0};
    rfx_node *picture = picture_to_read(effect, filter, edges, child, &border, in, error);
    rfx_scanline_node *scanline =
        picture ? rfx_node_alloc(in, &rfx_scanline_ops, sizeof *scanline, picture, error) : NULL;
    if (!scanline || !find_traits(spec, &scanline->traits, error))
        return NULL;
    scanline->node.source = child->source;
    scanline->node.spec = spec;
    scanline->effect = effect;
    scanline->filter = filter;
    scanline->averages_if_shrunk =
        in->texel && filter == RFX_FILTER_NEAREST && layer->options->filter == RFX_FILTER_AUTO;
    scanline->edges = edges;
    scanline->border = border;
    clamp_idle_edge(scanline, child, in);
    set_traits(scanline);
    if (!in->report->untileable && !child->ops->row && child->source && !has_own_edges(spec, in) &&
        shows_a_seam(scanline, &child->source->picture))
        in->report->untileable = layer->name;
    layer->filter = layer->filter ? layer->filter : filter;
    layer->cycle = layer->cycle ? layer->cycle : &scanline->cycle;
    return plan_motion(scanline, in, error) && check_palette(&scanline->traits, child, layer, error)
               ? &scanline->node
               : NULL;
}

rfx_node *rfx_scanline_create(const rfx_spec *spec, rfx_node *child, const rfx_inherited *in,
                              rfx_error *error)
{
    /* A layer's rotation resamples a picture by itself. */
    const bool is_rotated_later = in->scanline_depth == 1 && rfx_layer_rotates(in->layer) &&
                                  !child->ops->row && !child->traits.is_3d &&
                                  !in->layer->options->tile;
    return spec->kind == &rfx_still_effect &&
                   (is_rotated_later || needs_no_resampling(child, in->layer))
               ? child
               : create(spec, child, in, error);
}

rfx_node *rfx_node_as_rows(rfx_node *node, const rfx_inherited *in, rfx_error *error)
{
    static char no_values;
    static const rfx_spec still = {.kind = &rfx_still_effect, .values = &no_values};
    rfx_inherited below = *in;
    below.scanline_depth++;
    const bool has_rows =
        is_vector(node) ? needs_no_resampling(node, in->layer) : node->ops->row != NULL;
    return has_rows ? node : create(&still, node, &below, error);
}
