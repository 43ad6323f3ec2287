#include "film/source.h"

#include "input/still.h"
#include "scene/import/import.h"

#include <stdlib.h>

static bool stage(rfx_source *source, const rfx_order *order, rfx_error *error)
{
    const rfx_staging staging = {
        .aspect = (double)order->canvas.width / order->canvas.height,
        .mirage = order->mirage,
        .wants_sky = order->wants_sky,
    };
    rfx_error problem;
    if (!rfx_stage_scene(source->scene, &staging, &problem))
        return rfx_fail(error, "%s: %.1500s", rfx_input_name(order->path), problem.message);
    source->picture = (rfx_picture){.width = order->canvas.width,
                                    .height = order->canvas.height,
                                    .opaque = source->scene->has_sky};
    return true;
}

bool rfx_stand_picture_up(rfx_source *source, const rfx_picture *picture, const rfx_order *order,
                          rfx_error *error)
{
    const rfx_box box = order->place;
    const double unit = order->canvas.height;
    const double left = (box.left - order->canvas.width / 2.0) / unit, top = 0.5 - box.top / unit;
    const rfx_bounds place = {{left, top - box.height / unit, 0},
                              {left + box.width / unit, top, 0}};
    /* A layer that shrinks a picture takes no mipmap, so neither may the plane where it lands. */
    const double kept = fmin(fmin(box.width / picture->width, box.height / picture->height), 1);
    const rfx_texture_style style = {.edges = {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP},
                                     .sharpening = (float)(1 - kept * kept * 0.999),
                                     .blocky = order->blocky};
    return (source->scene = rfx_alloc(1, sizeof *source->scene, error)) &&
           rfx_load_picture_scene(source->scene, picture, place, style, &order->scene_settings,
                                  error) &&
           stage(source, order, error);
}

static bool load_still(rfx_source *source, rfx_bytes file, const char *name, rfx_error *error)
{
    rfx_picture *picture = &source->picture;
    const bool decoded = rfx_decode_still(file, name, RFX_AS_SHOWN, picture, error);
    free(file.data);
    if (!decoded)
        return false;
    rfx_find_blank_rows(picture);
    source->few_colors =
        rfx_palette_add(&source->palette, picture->pixels, rfx_picture_area(picture));
    return true;
}

bool rfx_load_source(rfx_source *source, const rfx_order *order, const rfx_watch *watch,
                     rfx_error *error)
{
    const char *name = rfx_input_name(order->path);
    rfx_bytes file;
    if (!rfx_read_file(order->path, &file, error))
        return false;
    const bool scene_file = rfx_is_scene_file(order->path);
    if (!scene_file && rfx_model_format_of(file, order->path) == RFX_NOT_A_MODEL)
        return load_still(source, file, name, error);
    if (!(source->scene = rfx_alloc(1, sizeof *source->scene, error))) {
        free(file.data);
        return false;
    }
    return (scene_file ? rfx_load_scene_file : rfx_load_model_scene)(
               source->scene, file, name, &order->scene_settings, watch, error) &&
           stage(source, order, error);
}

void rfx_source_free(rfx_source *source)
{
    rfx_picture_free(&source->picture);
    if (source->scene)
        rfx_scene_free(source->scene);
    free(source->scene);
}

/* The mean difference, in levels, between two columns or two rows. */
static double contrast(const rfx_picture *picture, rfx_axis axis, int first, int second)
{
    const int length = axis == RFX_ACROSS ? picture->height : picture->width;
    const ptrdiff_t along = axis == RFX_ACROSS ? picture->width : 1;
    const ptrdiff_t between = axis == RFX_ACROSS ? 1 : picture->width;
    int sum = 0;
    for (int i = 0; i < length; i++)
        for (int c = 0; c < 4; c++)
            sum += abs(rfx_channel(picture->pixels[i * along + first * between], c) -
                       rfx_channel(picture->pixels[i * along + second * between], c));
    return sum / (3.0 * length);
}

bool rfx_source_has_seam(const rfx_source *source, rfx_axis axis)
{
    enum { LINES_COMPARED = 32, VISIBLE_LEVELS = 4 };
    const rfx_picture *picture = &source->picture;
    if (source->scene)
        return false;
    const int last = (axis == RFX_ACROSS ? picture->width : picture->height) - 1;
    /* A seam stands out from the steps that the art itself takes nearby. */
    double usual = 0;
    for (int i = 0; i < RFX_MIN(LINES_COMPARED, last); i++) {
        const double near_start = contrast(picture, axis, i, i + 1);
        const double near_end = contrast(picture, axis, last - i, last - i - 1);
        usual = RFX_MAX(usual, RFX_MAX(near_start, near_end));
    }
    return contrast(picture, axis, last, 0) > 1.5 * usual + VISIBLE_LEVELS;
}
