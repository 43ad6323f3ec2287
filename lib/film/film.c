#include "film/film.h"

#include <stdlib.h>
#include <string.h>

static rfx_pixel choose_background(const rfx_film_recipe *recipe)
{
    const rfx_color_option asked = recipe->job->options.frame.background;
    const rfx_alpha_support alpha = recipe->format->alpha;
    const bool keeps_alpha =
        alpha == RFX_ALPHA_FULL ||
        (alpha == RFX_ALPHA_ON_OR_OFF &&
         (asked.given ? asked.color == RFX_TRANSPARENT : recipe->cast->has_alpha));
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
    const rfx_cast *cast = recipe->cast;
    if (!(film->layers = rfx_alloc(cast->layer_count, sizeof *film->layers, error)))
        return false;
    film->layer_count = cast->layer_count;
    memcpy(film->layers, cast->layers, cast->layer_count * sizeof *film->layers);
    if (!rfx_plan_timing(&recipe->job->options.time, &film->layers[0].motion, recipe->format,
                         recipe->output_name, recipe->watch, &film->timing, error))
        return false;
    film->size = cast->size;
    film->pixel = recipe->job->options.frame.pixel;
    film->canvas = rfx_canvas_of(film->size, film->pixel);
    film->background = choose_background(recipe);
    film->cpu = recipe->cpu;
    film->kernels = rfx_kernels_for(recipe->cpu);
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
