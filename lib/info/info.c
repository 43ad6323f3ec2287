/* Tells what kind of file a path names, and has the loader of that kind read it. */
#include "info/info.h"

#include "base/file_info.h"
#include "base/path.h"
#include "media/input.h"
#include "project/variant_axes.h"
#include "render/context.h"
#include "scene/scene.h"
#include "source/yaml_file.h"
#include "text/font.h"

#include <libavutil/avstring.h>
#include <stdlib.h>
#include <string.h>

static bool read_axes(rfx_inquiry *inquiry, const rfx_yaml *film, rfx_error *error)
{
    rfx_variant_axes axes;
    rfx_axis_info *kept = NULL;
    bool going =
        rfx_variant_axes_init(&axes, film) && RFX_NEW(&inquiry->arena, kept, axes.count, error);
    for (size_t i = 0; going && i < axes.count; i++)
        going = (kept[i].name = rfx_arena_strdup(&inquiry->arena, axes.items[i].name, error)) &&
                rfx_arena_copy_names(&inquiry->arena,
                                     (rfx_names){axes.items[i].choices, axes.items[i].choice_count},
                                     &kept[i].choices, error);
    inquiry->info.axes = kept;
    inquiry->info.axis_count = axes.count;
    rfx_variant_axes_free(&axes);
    return going;
}

static bool read_film(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                      rfx_error *error)
{
    rfx_info *info = &inquiry->info;
    rfx_job *job = rfx_job_create_film(path, error);
    info->film = inquiry->render = job ? rfx_render_create_in(context, job, NULL, error) : NULL;
    rfx_job_destroy(&job);
    if (!info->film)
        return false;
    const rfx_plan *plan = rfx_render_plan(info->film, 0);
    info->kind = RFX_KIND_FILM;
    info->width = plan->width;
    info->height = plan->height;
    info->frames = plan->frames;
    info->fps = (double)plan->fps.num / (double)plan->fps.den;
    info->duration = (double)plan->frames / info->fps;
    return true;
}

/* A list of jobs counts too, since the film's reader says what that is for. */
static bool is_film(const rfx_yaml *yaml)
{
    const yaml_node_t *root = rfx_yaml_root(yaml);
    return root->type == YAML_SEQUENCE_NODE || rfx_yaml_get(yaml, root, "shots");
}

static bool read_yaml(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                      rfx_error *error)
{
    rfx_yaml yaml;
    if (!rfx_load_yaml_file(&yaml, path, error))
        return false;
    const bool read = is_film(&yaml) ? read_film(inquiry, path, context, error) &&
                                           read_axes(inquiry, &yaml, error)
                                     : rfx_inquiry_read_input(inquiry, path, context, error);
    rfx_yaml_free(&yaml);
    return read;
}

static bool read_font(rfx_info *info, const char *path, const rfx_monitor *monitor,
                      rfx_error *error)
{
    rfx_font font = {0};
    const bool read = rfx_font_init_file(&font, path, 0, monitor, error);
    info->kind = RFX_KIND_FONT;
    info->font_size = font.outlines ? 0 : font.em;
    rfx_font_free(&font);
    return read;
}

static bool read_table(rfx_inquiry *inquiry, const char *path, rfx_error *error)
{
    rfx_info *info = &inquiry->info;
    rfx_bytes file;
    if (!rfx_bytes_read_file(path, &file, error))
        return false;
    rfx_string_table *table = rfx_string_table_open(file.data, file.size, path, error);
    free(file.data);
    if (!table)
        return false;
    const rfx_names columns = rfx_names_until_null(rfx_string_table_columns(table)),
                    keys = rfx_names_until_null(rfx_string_table_keys(table));
    info->kind = RFX_KIND_TABLE;
    const bool read = rfx_arena_copy_names(&inquiry->arena, columns, &info->table_columns, error) &&
                      rfx_arena_copy_names(&inquiry->arena, keys, &info->table_keys, error);
    rfx_string_table_close(table);
    return read;
}

static bool read_file(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                      rfx_error *error)
{
    const rfx_monitor *monitor = &context->monitor;
    if (rfx_path_is_scene_file(path))
        return read_yaml(inquiry, path, context, error);
    if (av_match_name(rfx_path_extension(path), "csv,tsv"))
        return read_table(inquiry, path, error);
    rfx_input *input = rfx_input_open(path, monitor, error);
    if (!input)
        return false;
    bool read;
    if (rfx_font_probe(RFX_INPUT_PEEK(input, 0, RFX_BMFONT_PROBE_SIZE))) {
        read = read_font(&inquiry->info, path, monitor, error);
    } else if (rfx_input_is_sound(input, monitor)) {
        inquiry->info.kind = RFX_KIND_SOUND;
        read = rfx_inquiry_read_sounds(inquiry, input, monitor, error);
    } else {
        read = rfx_inquiry_read_input(inquiry, path, context, error);
    }
    rfx_input_close(input);
    return read;
}

static bool read_path(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                      rfx_error *error)
{
    const rfx_file_kind kind = rfx_file_info_of(path).kind;
    if (kind == RFX_FILE_STREAM || strcmp(path, "-") == 0)
        return rfx_fail(error, "%s: a pipe cannot be inspected; save it to a file first",
                        rfx_input_name_for_path(path));
    /* What is missing may be a pattern of numbered pictures. */
    return kind == RFX_FILE_REGULAR ? read_file(inquiry, path, context, error)
                                    : rfx_inquiry_read_input(inquiry, path, context, error);
}

const rfx_info *rfx_info_create(rfx_context *context, const char *path, rfx_error *error)
{
    rfx_inquiry *inquiry = rfx_alloc(1, sizeof *inquiry, error);
    const rfx_info *info = inquiry ? &inquiry->info : NULL;
    if (info &&
        !((context || (context = inquiry->own_context = rfx_context_create_private(error))) &&
          read_path(inquiry, path, context, error)))
        rfx_info_destroy(&info);
    return info;
}

void rfx_info_destroy(const rfx_info **info)
{
    rfx_inquiry *inquiry = (rfx_inquiry *)*info;
    if (!inquiry)
        return;
    rfx_render_destroy(&inquiry->render);
    rfx_context_destroy(&inquiry->own_context);
    rfx_arena_free(&inquiry->arena);
    free(inquiry);
    *info = NULL;
}
