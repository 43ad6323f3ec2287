#include "film/cast.h"

#include "input/still.h"
#include "scene/import/import.h"

#include <stdlib.h>

enum { LARGEST_UNSHRUNK = 3840 * 2160, SHRUNK_SIDE = 1920, SCENE_WIDTH = 1280, SCENE_HEIGHT = 720 };

static rfx_int128 scaled(int side, rfx_rational scale)
{
    const rfx_int128 rounded = rfx_round(rfx_times(rfx_whole(side), scale));
    return RFX_MAX(rounded, 1);
}

static bool choose_size(rfx_cast *cast, const rfx_frame_options *options, rfx_size natural,
                        const rfx_watch *watch, rfx_error *error)
{
    const bool scale_given = rfx_is_given(options->scale);
    if (options->size.width) {
        cast->size = options->size;
        return !scale_given || rfx_fail(error, "--size and --scale each set the size; give one");
    }
    const bool shrinks = !scale_given && (int64_t)natural.width * natural.height > LARGEST_UNSHRUNK;
    rfx_rational scale = scale_given ? options->scale : rfx_whole(1);
    if (shrinks)
        scale = rfx_ratio(SHRUNK_SIDE, RFX_MAX(natural.width, natural.height));

    const rfx_int128 width = scaled(natural.width, scale), height = scaled(natural.height, scale);
    if (width > RFX_LONGEST_SIDE || height > RFX_LONGEST_SIDE)
        return rfx_fail(error,
                        "%s: frames of %lldx%lld are over the limit of %d a side; set a smaller "
                        "--scale or --size",
                        cast->name, (long long)width, (long long)height, RFX_LONGEST_SIDE);
    cast->size = (rfx_size){(int)width, (int)height};
    if (shrinks)
        rfx_note(watch, "%s: shrunk from %dx%d to %dx%d; --scale 1 keeps its size", cast->name,
                 natural.width, natural.height, cast->size.width, cast->size.height);
    return true;
}

/* Stages the scene, and makes it the first layer. */
static bool stage(rfx_cast *cast, const rfx_job *job, rfx_error *error)
{
    const rfx_size canvas = rfx_canvas_of(cast->size, job->options.frame.pixel);
    const rfx_staging staging = {
        .aspect = (double)canvas.width / canvas.height,
        .mirage = job->effect->info.is_mirage,
        .wants_sky = !job->options.frame.background.given,
    };
    rfx_error problem;
    const int samples = cast->scene.options.look.antialias;
    if (RFX_MAX(canvas.width, canvas.height) * samples > RFX_LONGEST_SIDE)
        return rfx_fail(error, "--antialias %d takes over %d samples a side; lower it or the size",
                        samples, RFX_LONGEST_SIDE);
    if (!rfx_stage_scene(&cast->scene, &staging, &problem))
        return rfx_fail(error, "%s: %.1500s", cast->name, problem.message);
    cast->staged = (rfx_source){
        .picture = {.width = canvas.width, .height = canvas.height, .opaque = cast->scene.has_sky},
        .scene = &cast->scene,
    };
    cast->layers[0] = rfx_layer_of(job, &cast->staged, cast->size);
    cast->layer_count = 1;
    return true;
}

/* The picture stands where its own layer would lie, so that the approach can hand over to that. */
static bool stand_picture_up(rfx_cast *cast, const rfx_job *job, rfx_error *error)
{
    rfx_layer still = cast->layers[0];
    const rfx_size canvas = rfx_canvas_of(cast->size, job->options.frame.pixel);
    const double left = (still.place.left - canvas.width / 2.0) / canvas.height;
    const double top = 0.5 - still.place.top / canvas.height;
    const rfx_bounds place = {{left, top - still.place.height / canvas.height, 0},
                              {left + still.place.width / canvas.height, top, 0}};
    /* A layer that shrinks a picture takes no mipmap, so neither may the plane where it lands. */
    const double kept = fmin(fmin(still.place.width / cast->still.picture.width,
                                  still.place.height / cast->still.picture.height),
                             1);
    const rfx_texture_style style = {.edges = {RFX_EDGE_CLAMP, RFX_EDGE_CLAMP},
                                     .sharpening = (float)(1 - kept * kept * 0.999),
                                     .blocky = still.filter == RFX_FILTER_NEAREST};
    if (!rfx_load_picture_scene(&cast->scene, &cast->still.picture, place, style,
                                &job->scene_settings, error) ||
        !stage(cast, job, error))
        return false;
    const rfx_scene_options *asked = &cast->scene.options;
    if (cast->scene.ends_whole && !asked->eye.given && !asked->target.given) {
        cast->layers[0].until = still.from = asked->camera_time;
        cast->layers[cast->layer_count++] = still;
    }
    return true;
}

static bool load_picture(rfx_cast *cast, const rfx_job *job, rfx_bytes file, const rfx_watch *watch,
                         rfx_error *error)
{
    rfx_picture *picture = &cast->still.picture;
    const bool decoded = rfx_decode_still(file, cast->name, RFX_AS_SHOWN, picture, error);
    free(file.data);
    if (!decoded || !choose_size(cast, &job->options.frame,
                                 (rfx_size){picture->width, picture->height}, watch, error))
        return false;
    cast->still.few_colors =
        rfx_palette_add(&cast->still.palette, picture->pixels, rfx_picture_area(picture));
    cast->has_alpha = !picture->opaque;
    cast->layers[cast->layer_count++] = rfx_layer_of(job, &cast->still, cast->size);
    if (job->effect->info.is_mirage)
        return stand_picture_up(cast, job, error);
    return job->scene_settings.count == 0 ||
           rfx_fail(error, "--%s is for a 3D model or the mirage, and %s is a picture",
                    job->scene_settings.items[0], cast->name);
}

bool rfx_load_cast(rfx_cast *cast, const rfx_job *job, const rfx_watch *watch, rfx_error *error)
{
    cast->name = strcmp(job->input, "-") == 0 ? "standard input" : job->input;
    rfx_bytes file;
    if (!rfx_read_file(job->input, &file, error))
        return false;
    const bool scene_file = rfx_is_scene_file(job->input);
    if (!scene_file && rfx_model_format_of(file, job->input) == RFX_NOT_A_MODEL)
        return load_picture(cast, job, file, watch, error);
    if (!(scene_file ? rfx_load_scene_file : rfx_load_model_scene)(
            &cast->scene, file, cast->name, &job->scene_settings, watch, error) ||
        !choose_size(cast, &job->options.frame, (rfx_size){SCENE_WIDTH, SCENE_HEIGHT}, watch,
                     error) ||
        !stage(cast, job, error))
        return false;
    cast->has_alpha = !cast->scene.has_sky;
    return true;
}

void rfx_cast_free(rfx_cast *cast)
{
    rfx_picture_free(&cast->still.picture);
    rfx_scene_free(&cast->scene);
}
