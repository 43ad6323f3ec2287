#include "film/film.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_UNSHRUNK = 3840 * 2160, SHRUNK_SIDE = 1920 };

static rfx_int128 scaled(int side, rfx_rational scale)
{
    const rfx_int128 rounded = rfx_round(rfx_times(rfx_whole(side), scale));
    return RFX_MAX(rounded, 1);
}

bool rfx_choose_frame_size(const rfx_frame_options *options, const rfx_source *source,
                           const rfx_watch *watch, rfx_size *size, rfx_error *error)
{
    const rfx_picture *picture = &source->picture;
    const bool scale_given = rfx_is_given(options->scale);
    if (options->size.width) {
        *size = options->size;
        return !scale_given || rfx_fail(error, "--size and --scale each set the size; give one");
    }
    const bool shrinks = !scale_given && rfx_picture_area(picture) > LARGEST_UNSHRUNK;
    rfx_rational scale = scale_given ? options->scale : rfx_whole(1);
    if (shrinks)
        scale = rfx_ratio(SHRUNK_SIDE, RFX_MAX(picture->width, picture->height));

    const rfx_int128 width = scaled(picture->width, scale), height = scaled(picture->height, scale);
    if (width > RFX_LONGEST_SIDE || height > RFX_LONGEST_SIDE)
        return rfx_fail(error,
                        "%s: frames of %lldx%lld are over the limit of %d a side; set a smaller "
                        "--scale or --size",
                        source->name, (long long)width, (long long)height, RFX_LONGEST_SIDE);
    *size = (rfx_size){(int)width, (int)height};
    if (shrinks)
        rfx_note(watch, "%s: shrunk from %dx%d to %dx%d; --scale 1 keeps its size", source->name,
                 picture->width, picture->height, size->width, size->height);
    return true;
}

static rfx_pixel choose_background(const rfx_film_recipe *recipe)
{
    const rfx_color_option asked = recipe->job->options.frame.background;
    const rfx_alpha_support alpha = recipe->format->alpha;
    const bool keeps_alpha =
        alpha == RFX_ALPHA_FULL ||
        (alpha == RFX_ALPHA_ON_OR_OFF &&
         (asked.given ? asked.color == RFX_TRANSPARENT : !recipe->layer->source->picture.opaque));
    rfx_pixel background = keeps_alpha ? RFX_TRANSPARENT : RFX_BLACK;
    rfx_kernels_c.over(&background, &asked.color, 1);
    return background;
}

static bool index_colors(rfx_film *film, rfx_error *error)
{
    const rfx_source *source = film->layers[0].source;
    if (film->layer_count > 1 || film->layers[0].filter != RFX_FILTER_NEAREST ||
        !source->few_colors)
        return true;

    /* The source's colours as they show, and then the background if it can show. */
    const int colors = source->palette.count;
    const size_t count = (size_t)colors + !rfx_layer_hides(&film->layers[0], film->canvas);
    rfx_pixel shown[RFX_PALETTE_SIZE + 1];
    rfx_fill(shown, RFX_PALETTE_SIZE + 1, film->background);
    rfx_kernels_c.over(shown, source->palette.colors, colors);
    if (!rfx_palette_add(&film->palette, shown, count))
        return true;
    rfx_palette_index(&film->palette, shown, count);
    film->background_index = shown[count - 1];

    const size_t area = rfx_picture_area(&source->picture);
    if (!rfx_picture_alloc(&film->indices, source->picture.width, source->picture.height, error))
        return false;
    uint32_t *indices =
        memcpy(film->indices.pixels, source->picture.pixels, area * sizeof *indices);
    rfx_palette_index(&source->palette, indices, area);
    for (size_t i = 0; i < area; i++)
        indices[i] = shown[indices[i]];
    return true;
}

bool rfx_film_init(rfx_film *film, const rfx_film_recipe *recipe, rfx_error *error)
{
    const rfx_layer *layer = recipe->layer;
    const rfx_loop loop = {layer->speed, layer->traits.moves ? layer->laps_per_loop : 0,
                           recipe->job->speed_given};
    if (!rfx_plan_timing(&recipe->job->options.time, loop, recipe->format, recipe->output_name,
                         recipe->watch, &film->timing, error) ||
        !(film->layers = rfx_alloc(1, sizeof *film->layers, error)))
        return false;
    film->layer_count = 1;
    film->layers[0] = *layer;
    film->layers[0].speed = film->timing.speed;
    film->size = recipe->size;
    film->pixel = recipe->job->options.frame.pixel;
    film->canvas = (rfx_size){RFX_CEIL_DIV(film->size.width, film->pixel),
                              RFX_CEIL_DIV(film->size.height, film->pixel)};
    film->background = choose_background(recipe);
    film->kernels = recipe->kernels;
    return !recipe->format->takes_indices || index_colors(film, error);
}

void rfx_film_free(rfx_film *film)
{
    free(film->layers);
    rfx_picture_free(&film->indices);
}

bool rfx_film_is_opaque(const rfx_film *film)
{
    bool opaque = rfx_alpha(film->background) == 255;
    for (size_t i = 0; i < film->layer_count; i++)
        opaque = opaque || rfx_layer_hides(&film->layers[i], film->canvas);
    return opaque;
}
