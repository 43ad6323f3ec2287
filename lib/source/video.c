/* A video, an animation or numbered pictures. */
#include "audio/track.h"
#include "graph/playback.h"
#include "graph/worker.h"
#include "media/playback/video_reader.h"
#include "source/input.h"

/* What one is taken to hold, with its decoder. */
#define DECODER_BYTES ((size_t)6 << 20)

#define ANY_INPUT "a picture, a video, or a glTF, GLB, OBJ, FBX, PLY or STL model"

typedef struct video_asset {
    rfx_input_asset base;
    rfx_video_source *frames;
    bool is_pixel_art;
} video_asset;

typedef struct video_node {
    rfx_input_node base;
    rfx_playback playback;
    bool is_retimed; /* an animation, by `sequence-fps` */
} video_node;

typedef struct video_renderer {
    rfx_renderer base;
    rfx_video_reader reader;
} video_renderer;

static bool open_video(rfx_renderer *base, rfx_error *error)
{
    const rfx_clip *clip = base->worker->clip;
    const video_asset *asset = rfx_input_acquire(base, error);
    rfx_video_reader *reader = &((video_renderer *)base)->reader;
    if (asset)
        rfx_video_reader_init(reader,
                              &(rfx_video_reader_params){.source = asset->frames,
                                                         .cpu = clip->graph->cpu,
                                                         .threads = clip->graph->threads.count,
                                                         .monitor = clip->graph->monitor});
    base->picture = &reader->picture;
    return asset != NULL;
}

static void close_video(rfx_renderer *base)
{
    rfx_video_reader_close(&((video_renderer *)base)->reader);
}

static bool seek(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)view;
    const video_node *node = (const video_node *)base->node;
    const rfx_clip *clip = base->worker->clip;
    rfx_video_reader *reader = &((video_renderer *)base)->reader;
    reader->params.step = rfx_playback_velocity(&node->playback, &clip->motion, time) /
                          rfx_rational_to_double(clip->fps);
    time = rfx_playback_time(&node->playback, &clip->motion, time);
    if (!node->is_retimed)
        return rfx_video_reader_read(reader, time, error);
    const rfx_rational frame =
        rfx_rational_mul(time, node->playback.cycle.layer->options->sequence_fps);
    return rfx_video_reader_read_frame(reader, (size_t)(frame.num / frame.den), error);
}

static void summarize(const rfx_node *base, const rfx_worker *worker, rfx_rational time,
                      rfx_summary *summary)
{
    time = rfx_playback_time(&((const video_node *)base)->playback, &worker->clip->motion, time);
    RFX_SUMMARY_ADD(summary, time);
    summary->movements |= RFX_MOVES_VIDEO;
    summary->cost += RFX_VIDEO_COST;
}

static const rfx_node_ops OPS = {sizeof(video_renderer), open_video, close_video, .seek = seek,
                                 .summarize = summarize};

/* A pipe that is still open has to be read that far to tell. */
static bool check_skip(rfx_video_source *frames, const rfx_inherited *in, rfx_error *error)
{
    const rfx_rational skip = rfx_rational_or_zero(in->layer->options->skip);
    rfx_rational length = in->layer->playback->source.length;
    if (!in->layer->plays_once || skip.num == 0)
        return true;
    rfx_video_reader reader;
    rfx_video_reader_init(&reader, &(rfx_video_reader_params){.source = frames,
                                                              .cpu = in->graph->cpu,
                                                              .threads = in->graph->threads.count,
                                                              .step = 1,
                                                              .monitor = in->graph->monitor});
    const bool measured =
        rfx_rational_is_set(length) ||
        (rfx_video_reader_read(&reader, skip, error) &&
         rfx_video_source_get_length(frames, false, &length, in->graph->monitor, error));
    rfx_video_reader_close(&reader);
    return measured && rfx_playback_check_skip(in->layer->playback, length, error);
}

static bool plan_motion(video_node *node, rfx_video_source *frames, const rfx_inherited *in,
                        rfx_error *error)
{
    const rfx_video_source_info *info = rfx_video_source_get_info(frames);
    const rfx_graph *graph = in->graph;
    rfx_playback_init(&node->playback, in->layer);
    node->is_retimed =
        info->kind == RFX_ANIMATION && rfx_rational_is_set(in->layer->options->sequence_fps);
    rfx_playback_source source = {
        .kind = info->kind == RFX_ANIMATION ? RFX_ANIMATION_CYCLE : RFX_VIDEO_CYCLE,
        .frame_length = rfx_rational_is_set(info->rate)
                            ? rfx_rational_div(rfx_rational_int(1), info->rate)
                            : info->rate,
        .margin = rfx_rational_from_double(info->time_error, RFX_MAX_DENOMINATOR),
    };
    const bool needs_length =
        !graph->has_length || rfx_playback_needs_length(&node->playback) || node->is_retimed;
    if (!rfx_video_source_get_length(frames, needs_length, &source.length, graph->monitor, error) ||
        (rfx_rational_is_set(source.length) &&
         !rfx_video_source_get_frame_times(frames, &source.frame_times, &source.frame_count,
                                           graph->monitor, error)))
        return false;
    /* The node outlasts its asset. */
    if (source.frame_count &&
        !(source.frame_times =
              node->is_retimed
                  ? rfx_even_frame_times(source.frame_count, in->layer->options->sequence_fps,
                                         &in->graph->arena, error)
                  : rfx_arena_copy(&in->graph->arena, source.frame_times,
                                   (source.frame_count + 1) * sizeof *source.frame_times, error)))
        return false;
    rfx_motion *motion = rfx_playback_plan(&node->playback, &source, &node->base.node, in, error);
    if (!motion)
        return false;
    motion->rate = info->rate;
    motion->has_open_pipe = !rfx_rational_is_set(source.length);
    return true;
}

/* It is heard while it shows, and fades with its shot's transitions. */
static bool add_sound(const rfx_video_source_info *info, const char *path, const rfx_inherited *in,
                      rfx_error *error)
{
    const rfx_layer_options *layer = in->layer->options;
    const rfx_shot *shot = in->shot;
    const bool is_followed = rfx_rational_is_set(shot->fade_out);
    const rfx_playback *playback = in->layer->playback;
    rfx_rational to = layer->to;
    const rfx_rational end = playback->cycle.laps || !rfx_rational_is_set(playback->period)
                                 ? to
                                 : rfx_playback_reaches(playback, playback->period);
    if (!rfx_rational_is_set(to) || rfx_rational_less(end, to))
        to = end;
    const bool leaves =
        rfx_rational_is_set(to) && (!is_followed || rfx_rational_less(to, shot->duration));
    const rfx_audio_track track = {
        .place = in->layer->spec->place,
        .options = {.input = (char *)path,
                    .gain = layer->gain,
                    .track = layer->track,
                    .loop = true,
                    .offset = rfx_rational_add(shot->start, rfx_rational_or_zero(layer->from)),
                    .to = leaves || is_followed
                              ? rfx_rational_add(shot->start, leaves ? to : shot->duration)
                              : (rfx_rational){0},
                    .skip = layer->skip,
                    .fade_in =
                        rfx_rational_is_set(layer->from) ? rfx_rational_int(0) : shot->fade_in,
                    .fade_out = is_followed && !leaves ? shot->fade_out : rfx_rational_int(0)},
        .video = {.is_embedded = true,
                  .pipe = rfx_input_is_pipe(info->input) ? info->input : NULL,
                  .origin = info->origin,
                  .length = playback->source.length,
                  .period = playback->period},
        .speed = playback->speed,
    };
    return RFX_APPEND(in->report->sounds, track) || rfx_out_of_memory(error);
}

static rfx_node *create_node(const rfx_input_asset *base, const rfx_input_request *request,
                             const rfx_inherited *in, rfx_error *error)
{
    const video_asset *asset = (const video_asset *)base;
    const rfx_video_source_info *info = rfx_video_source_get_info(asset->frames);
    rfx_layer *layer = in->layer;
    layer->plays_once = info->kind == RFX_VIDEO;
    layer->features[RFX_FEATURE_FIT] = true;
    layer->features[RFX_FEATURE_SEQUENCE] = info->kind != RFX_VIDEO;
    layer->features[RFX_FEATURE_SOUND] = info->has_sound;
    video_node *video = rfx_input_node_alloc(base, request, &OPS, sizeof *video, in, error);
    if (!video || !plan_motion(video, asset->frames, in, error) ||
        !check_skip(asset->frames, in, error) ||
        (info->has_sound && layer->options->gain != 0 &&
         rfx_playback_is_steady_forward(&video->playback) &&
         !add_sound(info, request->path, in, error)))
        return NULL;
    rfx_node *node = &video->base.node;
    node->traits.has_alpha = info->shows_alpha;
    node->traits.is_pixel_art = asset->is_pixel_art;
    node->bytes = 2 * rfx_picture_area(&base->source.picture) * sizeof(rfx_pixel);
    return node;
}

rfx_video_source *rfx_input_asset_get_video(const rfx_input_asset *asset)
{
    return asset->create_node == create_node ? ((const video_asset *)asset)->frames : NULL;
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
static bool check_later_frames_are_pixel_art(video_asset *asset, int threads,
                                             const rfx_monitor *monitor, rfx_error *error)
{
    enum { SAMPLES = 8 };
    const rfx_palette *first = &asset->base.source.palette;
    if (rfx_video_source_get_info(asset->frames)->kind != RFX_VIDEO && first->count > 1)
        return true;
    rfx_rational length;
    if (!rfx_video_source_get_length(asset->frames, false, &length, monitor, error))
        return false;
    if (!rfx_rational_is_set(length)) {
        asset->is_pixel_art = has_hue(first);
        return true;
    }
    const rfx_rational step = rfx_rational_div(length, rfx_rational_int(SAMPLES));
    rfx_video_reader reader;
    rfx_video_reader_init(&reader, &(rfx_video_reader_params){.source = asset->frames,
                                                              .cpu = rfx_cpu_best(),
                                                              .threads = threads,
                                                              .step = rfx_rational_to_double(step),
                                                              .monitor = monitor});
    /* Damage that the render never reaches is no failure. */
    for (int i = 1; asset->is_pixel_art && i < SAMPLES; i++)
        asset->is_pixel_art =
            rfx_video_reader_read(&reader, rfx_rational_mul(step, rfx_rational_int(i)), error) &&
            rfx_palette_add(&(rfx_palette){0}, reader.picture.pixels,
                            rfx_picture_area(&reader.picture));
    rfx_video_reader_close(&reader);
    return rfx_monitor_check(monitor, error);
}

static void free_video(rfx_asset *base)
{
    video_asset *asset = (video_asset *)base;
    rfx_picture_free(&asset->base.source.picture);
    rfx_video_source_free(asset->frames);
}

bool rfx_video_asset_load(rfx_asset **asset, rfx_input *input, const rfx_input_request *request,
                          const rfx_monitor *monitor, rfx_error *error)
{
    rfx_picture first = {0};
    rfx_video_source *frames =
        input
            ? rfx_video_source_open(input, ANY_INPUT, request->sequence_fps, &first, monitor, error)
            : rfx_video_source_open_sequence(request->path, !request->files->is_pattern,
                                             request->sequence_fps, &first, error);
    if (frames && rfx_video_source_get_info(frames)->is_still) {
        rfx_video_source_free(frames);
        return rfx_picture_asset_create(asset, first, error);
    }
    video_asset *video = frames ? rfx_alloc(1, sizeof *video, error) : NULL;
    if (!video) {
        rfx_video_source_free(frames);
        rfx_picture_free(&first);
        return false;
    }
    const rfx_video_source_info *info = rfx_video_source_get_info(frames);
    const size_t frame_bytes = rfx_picture_area(&first) * sizeof(rfx_pixel);
    first.opaque = info->always_opaque;
    *video = (video_asset){
        .base = {.base = {.free_contents = free_video,
                          .bytes = input ? RFX_MAX(DECODER_BYTES, 3 * frame_bytes)
                                         : sizeof *video + frame_bytes},
                 .source.picture = first,
                 .create_node = create_node},
        .frames = frames,
    };
    *asset = &video->base.base;
    rfx_source_picture *source = &video->base.source;
    video->is_pixel_art = rfx_palette_add(&source->palette, first.pixels, rfx_picture_area(&first));
    source->few_colors = video->is_pixel_art && info->kind != RFX_VIDEO;
    return !video->is_pixel_art ||
           check_later_frames_are_pixel_art(video, request->threads, monitor, error);
}
