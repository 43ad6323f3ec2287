/* Loads an input as a layer would, and tells of its asset. */
#include "info/grid.h"
#include "info/info.h"
#include "media/playback/video_source.h"
#include "render/context.h"
#include "scene/world/hide.h"
#include "source/scene.h"
#include "source/sprite.h"

#include <stdlib.h>

static void read_pixels(rfx_info *info, const rfx_source_picture *source)
{
    info->width = source->picture.width;
    info->height = source->picture.height;
    info->has_alpha = !source->picture.opaque;
}

static bool read_picture(rfx_info *info, const rfx_source_picture *source, rfx_error *error)
{
    info->kind = RFX_KIND_PICTURE;
    read_pixels(info, source);
    RFX_EACH (color, source->palette.colors, source->few_colors ? source->palette.count : 0)
        info->colors += *color != 0;
    return !info->has_alpha ||
           rfx_picture_find_grid(&source->picture, &info->columns, &info->rows, error);
}

static bool read_sheet(rfx_inquiry *inquiry, const rfx_sprite_sheet *sheet, rfx_error *error)
{
    rfx_info *info = &inquiry->info;
    info->kind = RFX_KIND_SPRITE_SHEET;
    info->frames = (int64_t)sheet->frame_count;
    RFX_EACH (frame, sheet->frames, sheet->frame_count) {
        info->width = RFX_MAX(info->width, frame->cell.whole.width);
        info->height = RFX_MAX(info->height, frame->cell.whole.height);
    }
    rfx_strings tags = {0};
    const bool read = rfx_sprite_sheet_list_tags(sheet, &tags, error) &&
                      rfx_arena_copy_names(&inquiry->arena,
                                           (rfx_names){(const char *const *)tags.items, tags.count},
                                           &info->tags, error);
    rfx_strings_free(&tags);
    return read;
}

static bool read_video(rfx_inquiry *inquiry, rfx_video_source *video, const rfx_monitor *monitor,
                       rfx_error *error)
{
    static const rfx_kind kinds[] = {[RFX_VIDEO] = RFX_KIND_VIDEO,
                                     [RFX_ANIMATION] = RFX_KIND_ANIMATION,
                                     [RFX_STILLS] = RFX_KIND_SEQUENCE};
    const rfx_video_source_info *source = rfx_video_source_get_info(video);
    rfx_info *info = &inquiry->info;
    rfx_rational length;
    const rfx_rational *times;
    size_t count;
    if (!rfx_video_source_get_length(video, true, &length, monitor, error) ||
        !rfx_video_source_get_frame_times(video, &times, &count, monitor, error))
        return false;
    const double seconds = rfx_rational_to_double(length),
                 fps = rfx_rational_double_or(source->rate, (double)count / seconds);
    info->kind = kinds[source->kind];
    info->has_alpha = source->shows_alpha;
    /* A video's rate is only nominal, and numbered pictures have none of their own. */
    if (source->kind != RFX_VIDEO)
        info->frames = llround(seconds * fps);
    if (source->kind != RFX_STILLS) {
        info->duration = seconds;
        info->fps = fps;
    }
    return !source->has_sound || rfx_inquiry_read_sounds(inquiry, source->input, monitor, error);
}

static bool read_parts(rfx_inquiry *inquiry, const rfx_model *model, rfx_error *error)
{
    RFX_EACH (instance, model->instances, model->instance_count)
        inquiry->info.triangles += model->meshes[instance->mesh].triangle_count;
    size_t count;
    const char **names = rfx_model_list_parts(model, &count, error);
    const bool read = names && rfx_arena_copy_names(&inquiry->arena, (rfx_names){names, count},
                                                    &inquiry->info.parts, error);
    free((void *)names);
    return read;
}

static bool read_scene(rfx_inquiry *inquiry, const rfx_scene *scene, rfx_error *error)
{
    const rfx_model *model = scene->model;
    rfx_info *info = &inquiry->info;
    info->kind = model ? RFX_KIND_MODEL : RFX_KIND_SCENE;
    const rfx_bounds *bounds = &scene->bounds;
    memcpy(info->low, &bounds->low, sizeof info->low);
    memcpy(info->high, &bounds->high, sizeof info->high);
    rfx_clip_info *clips;
    if (!model || !read_parts(inquiry, model, error) ||
        !RFX_NEW(&inquiry->arena, clips, model->clip_count, error))
        return !model;
    info->clips = clips;
    RFX_EACH (clip, model->clips, model->clip_count) {
        const char *name = rfx_arena_strdup(&inquiry->arena, clip->name ? clip->name : "", error);
        if (!name)
            return false;
        clips[info->clip_count++] = (rfx_clip_info){name, clip->seconds};
    }
    return true;
}

static bool read_asset(rfx_inquiry *inquiry, const rfx_input_asset *asset,
                       const rfx_monitor *monitor, rfx_error *error)
{
    const rfx_sprite_sheet *sheet = rfx_input_asset_get_sheet(asset);
    rfx_video_source *video = rfx_input_asset_get_video(asset);
    if (rfx_input_asset_is_picture(asset))
        return read_picture(&inquiry->info, &asset->source, error);
    if (sheet)
        return read_sheet(inquiry, sheet, error);
    if (!video)
        return read_scene(inquiry, &((const rfx_scene_asset *)asset)->scene, error);
    read_pixels(&inquiry->info, &asset->source);
    return read_video(inquiry, video, monitor, error);
}

bool rfx_inquiry_read_input(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                            rfx_error *error)
{
    rfx_dependency_index files;
    rfx_dependency_index_init(&files);
    rfx_graph graph = {.cache = context->cache,
                       .files = &files,
                       .monitor = &context->monitor,
                       .threads = rfx_thread_pool_reserve(context->pool, 1),
                       .frame.canvas = {1, 1},
                       .sequence_fps = rfx_rational_int(RFX_USUAL_RATE)};
    rfx_layer layer = {.spec = &(rfx_spec){0},
                       .options = &(rfx_layer_options){0},
                       .clock_offset = rfx_rational_int(0)};
    const rfx_input_request *request;
    const rfx_input_asset *asset =
        rfx_input_hold(path, (rfx_rational){0}, &request,
                       &(rfx_inherited){.graph = &graph, .layer = &layer}, error);
    const bool read = asset && read_asset(inquiry, asset, graph.monitor, error);
    rfx_graph_free(&graph);
    rfx_dependency_index_free(&files);
    return read;
}
