#include "film/source.h"

#include "input/still/still.h"
#include "scene/import/import.h"
#include "scene/import/stl.h"

#include <stdlib.h>
#include <sys/stat.h>

enum { HEAD_SIZE = 4096 };

#define ANY_SOURCE "a picture, a video, or a glTF, GLB, OBJ, FBX, PLY or STL model"

static bool stage(rfx_source *source, const rfx_order *order, rfx_error *error)
{
    const rfx_scene_config staging = {
        .aspect = (double)order->canvas.width / order->canvas.height,
        .mirage = order->mirage,
        .wants_sky = order->wants_sky,
    };
    rfx_error problem;
    if (!rfx_scene_configure(source->scene, &staging, &problem))
        return rfx_fail(error, "%s: %.1500s", rfx_input_name_for_path(order->path),
                        problem.message);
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
           rfx_scene_load_picture(source->scene, picture, place, style, &order->scene_settings,
                                  error) &&
           stage(source, order, error);
}

bool rfx_shrink_picture(rfx_source *source, const rfx_picture *picture, const rfx_order *order,
                        rfx_error *error)
{
    return rfx_picture_alloc(&source->picture, order->shrunk_to.width, order->shrunk_to.height,
                             error) &&
           rfx_shrink(rfx_kernels_for(rfx_cpu_best()), picture, &source->picture, error);
}

static bool has_few_colors(const rfx_picture *picture)
{
    return rfx_palette_add(&(rfx_palette){0}, picture->pixels, rfx_picture_area(picture));
}

static bool has_hue(const rfx_palette *palette)
{
    RFX_EACH (color, palette->colors, palette->count)
        if ((*color ^ *color >> 8) & 0xffff)
            return true;
    return false;
}

/* Footage often opens on plain black or a title, so frames from all of it are looked at. A pipe
 * that is still open cannot be read ahead. */
static bool judge_reel(rfx_source *source, const rfx_order *order, const rfx_watch *watch,
                       rfx_error *error)
{
    enum { SAMPLES = 8 };
    if (rfx_video_source_get_info(source->reel)->kind != RFX_VIDEO && source->palette.count > 1)
        return true;
    rfx_rational length;
    if (!rfx_video_source_get_length(source->reel, false, &length, watch, error))
        return false;
    if (!rfx_is_given(length)) {
        source->is_pixel_art = has_hue(&source->palette);
        return true;
    }
    const rfx_rational step = rfx_over(length, rfx_whole(SAMPLES));
    rfx_video_reader cursor;
    rfx_video_reader_init(&cursor, &(rfx_video_reader_params){.source = source->reel,
                                                              .cpu = rfx_cpu_best(),
                                                              .threads = order->threads,
                                                              .step = rfx_to_double(step),
                                                              .watch = watch});
    /* Damage that the render never reaches is no failure. */
    for (int i = 1; source->is_pixel_art && i < SAMPLES; i++)
        source->is_pixel_art =
            rfx_video_reader_read(&cursor, rfx_times(step, rfx_whole(i)), error) &&
            has_few_colors(&cursor.picture);
    rfx_video_reader_close(&cursor);
    return rfx_keep_going(watch, error);
}

static bool study_picture(rfx_source *source, const rfx_order *order, const rfx_watch *watch,
                          rfx_error *error)
{
    rfx_picture *picture = &source->picture;
    if (source->reel && rfx_video_source_get_info(source->reel)->is_still) {
        rfx_video_source_free(source->reel);
        source->reel = NULL;
    }
    if (source->reel)
        picture->opaque = rfx_video_source_get_info(source->reel)->always_opaque;
    else
        rfx_find_blank_rows(picture);
    source->is_pixel_art =
        rfx_palette_add(&source->palette, picture->pixels, rfx_picture_area(picture));
    source->few_colors =
        source->is_pixel_art &&
        (!source->reel || rfx_video_source_get_info(source->reel)->kind != RFX_VIDEO);
    return !source->reel || !source->is_pixel_art || judge_reel(source, order, watch, error);
}

/* Frees the file. */
static bool load_scene(rfx_source *source, rfx_bytes file, const rfx_order *order,
                       const rfx_watch *watch, rfx_error *error)
{
    if (!(source->scene = rfx_alloc(1, sizeof *source->scene, error))) {
        free(file.data);
        return false;
    }
    return (rfx_path_is_scene_file(order->path) ? rfx_scene_load_file : rfx_scene_load_model)(
               source->scene, file, rfx_input_name_for_path(order->path), &order->scene_settings,
               watch, error) &&
           stage(source, order, error);
}

/* A binary STL has no magic bytes, but its header gives its size. */
static bool is_model(rfx_input *input, rfx_bytes head, const char *path, const rfx_watch *watch)
{
    enum { LARGEST_PIPED_STL = 1 << 26 };
    const int64_t stl_size = (int64_t)rfx_stl_binary_size(head);
    if (stl_size > 0 && stl_size < LARGEST_PIPED_STL)
        rfx_input_read(input, stl_size, &(rfx_bytes){&(uint8_t){0}, 1}, watch, &(rfx_error){0});
    return rfx_model_format_detect(head, path) != RFX_NOT_A_MODEL ||
           stl_size == rfx_input_get_size(input);
}

/* Takes the input. */
static bool load_input(rfx_source *source, rfx_input *input, const rfx_order *order,
                       const rfx_watch *watch, rfx_error *error)
{
    uint8_t start[HEAD_SIZE];
    rfx_bytes head = {start, sizeof start}, file = {0};
    bool going = rfx_input_read(input, 0, &head, watch, error);
    const bool is_scene =
        going && (rfx_path_is_scene_file(order->path) || is_model(input, head, order->path, watch));
    going = going && (!(is_scene || rfx_still_probe(head)) ||
                      rfx_input_read_all(input, &file, watch, error));
    if (going && !is_scene)
        source->stored_palette = rfx_stored_palette_read(file.data ? file : head);
    if (going && !is_scene && (!file.data || rfx_still_is_animated(file))) {
        free(file.data);
        return (source->reel = rfx_video_source_open(input, ANY_SOURCE, order->still_rate,
                                                     &source->picture, watch, error));
    }
    rfx_input_close(input);
    if (going && is_scene)
        return load_scene(source, file, order, watch, error);
    going = going && rfx_still_decode(file, rfx_input_name_for_path(order->path), RFX_AS_SHOWN,
                                      &source->picture, error);
    free(file.data);
    return going;
}

bool rfx_load_source(rfx_source *source, const rfx_order *order, const rfx_watch *watch,
                     rfx_error *error)
{
    const char *path = order->path;
    struct stat status;
    const bool exists = stat(path, &status) == 0, is_folder = exists && S_ISDIR(status.st_mode);
    rfx_input *input = NULL;
    const bool loaded =
        strcmp(path, "-") != 0 && (is_folder || (!exists && path[0] && rfx_is_pattern(path)))
            ? (source->reel = rfx_video_source_open_sequence(path, is_folder, order->still_rate,
                                                             &source->picture, error)) != NULL
            : (input = rfx_input_open(path, watch, error)) &&
                  load_input(source, input, order, watch, error);
    return loaded && (source->scene || study_picture(source, order, watch, error));
}

void rfx_source_free(rfx_source *source)
{
    rfx_picture_free(&source->picture);
    if (source->scene)
        rfx_scene_free(source->scene);
    rfx_video_source_free(source->reel);
    free(source->scene);
    rfx_texts_free(&source->notes);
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
