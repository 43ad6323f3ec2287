/* Asks for a scene, and loads it into the asset cache. */
#include "base/hash.h"
#include "param/value_formula.h"
#include "source/scene.h"

#include <stdlib.h>

const rfx_param rfx_mirage_flag = {.name = "mirage", .type = RFX_TYPE_FLAG};

/* A nested film is drawn in the pixels of the film that holds it. */
static bool has_big_pixels(const rfx_graph *graph)
{
    while (graph && graph->frame.pixel == 1)
        graph = graph->outer;
    return graph;
}

/* A layer's keys are on the shot's clock, and a scene reads them on its own. */
bool rfx_scene_request_init(rfx_scene_request *request, const rfx_inherited *in, rfx_error *error)
{
    const rfx_sky sky = in->layer->options->sky;
    *request = (rfx_scene_request){
        .time_base = in->graph->time_base,
        .canvas = in->graph->frame.canvas,
        .mirage = rfx_settings_find(&in->source_settings, rfx_mirage_flag.name),
        .wants_sky = sky == RFX_SKY_AUTO ? !in->has_something_behind : sky == RFX_SKY_SHOWN,
        .blocky = in->layer->options->filter == RFX_FILTER_NEAREST,
        .has_big_pixels = has_big_pixels(in->graph),
    };
    RFX_EACH_SETTING (setting, &in->layer->spec->other_settings) {
        rfx_setting delayed = *setting;
        delayed.value.ignores_rate = true;
        if (!rfx_value_delay(&delayed.value, rfx_rational_to_double(in->layer->clock_offset),
                             &in->graph->arena, error) ||
            !rfx_value_set_clock(&delayed.value, &rfx_unplaced_clock, &in->graph->arena, error) ||
            !rfx_settings_append(&request->settings, delayed, &in->graph->arena, error))
            return false;
    }
    return true;
}

uint64_t rfx_scene_request_hash(const rfx_scene_request *request)
{
    const int numbers[] = {request->canvas.width, request->canvas.height, request->mirage,
                           request->wants_sky,    request->blocky,        request->has_big_pixels};
    return rfx_settings_hash(
        &request->settings,
        rfx_hash_bytes(rfx_hash_bytes(0, &request->time_base, sizeof request->time_base), numbers,
                       sizeof numbers));
}

static void free_scene(rfx_asset *asset)
{
    rfx_scene_free(&((rfx_scene_asset *)asset)->scene);
}

rfx_scene *rfx_scene_asset_alloc(rfx_asset **asset, rfx_error *error)
{
    rfx_scene_asset *scene = rfx_alloc(1, sizeof *scene, error);
    if (!scene)
        return NULL;
    scene->base.base = (rfx_asset){free_scene, .is_of_variant = true};
    scene->base.create_node = rfx_scene_node_create;
    *asset = &scene->base.base;
    return &scene->scene;
}

bool rfx_scene_asset_configure(rfx_asset *base, const rfx_scene_request *request, const char *name,
                               rfx_error *error)
{
    rfx_scene_asset *asset = (rfx_scene_asset *)base;
    const rfx_size canvas = request->canvas;
    const rfx_scene_config config = {(double)canvas.width / canvas.height, request->mirage,
                                     request->wants_sky, request->has_big_pixels};
    rfx_error problem;
    if (!rfx_scene_configure(&asset->scene, &config, &problem))
        return rfx_fail(error, "%s: %.1500s", name, problem.message);
    base->bytes = rfx_world_count_bytes(&asset->scene.world);
    asset->base.source.picture = (rfx_picture){
        .width = canvas.width, .height = canvas.height, .opaque = asset->scene.has_sky};
    return true;
}

static uint64_t version_of(void *index, const char *path)
{
    const rfx_dependencies *files = rfx_dependency_index_find(index, path, &(rfx_error){0});
    return files ? files->version : 0;
}

bool rfx_scene_asset_load(rfx_asset **asset, rfx_bytes file, const rfx_input_request *request,
                          const rfx_monitor *monitor, rfx_error *error)
{
    const char *name = rfx_input_name_for_path(request->path);
    rfx_scene *scene = rfx_scene_asset_alloc(asset, error);
    if (!scene) {
        free(file.data);
        return false;
    }
    const rfx_model_loader loader = {
        .textures = {.blocky = request->scene.blocky, .threads = request->threads},
        .monitor = monitor,
        .cache = rfx_dependencies_has_pipe(request->files) ? NULL : request->model_cache,
        .version_of = version_of,
        .files = request->index,
    };
    return (rfx_path_is_scene_file(request->path)
                ? rfx_scene_load_file(scene, file, name, &request->scene.settings,
                                      request->scene.time_base, loader, error)
                : rfx_scene_load_model(scene, file, name, &request->scene.settings, loader,
                                       error)) &&
           rfx_scene_asset_configure(*asset, &request->scene, name, error);
}
