#include "film/layer.h"

#include <math.h>

enum { MILLION = 1000000 };

/* A shorter clip is a pose. */
#define SHORTEST_CLIP_SECONDS 0.001

static rfx_box fitted(rfx_size picture, rfx_size frame, rfx_fit fit)
{
    double width = frame.width, height = frame.height;
    const bool wider =
        (int64_t)picture.width * frame.height > (int64_t)frame.width * picture.height;
    if (fit == RFX_FIT_NONE) {
        /* Whole pixels, so that texels are not split. */
        return (rfx_box){floor((width - picture.width) / 2), floor((height - picture.height) / 2),
                         picture.width, picture.height};
    }
    if (fit != RFX_FIT_STRETCH && wider == (fit == RFX_FIT_COVER))
        width = height * picture.width / picture.height;
    else if (fit != RFX_FIT_STRETCH)
        height = width * picture.height / picture.width;
    return (rfx_box){(frame.width - width) / 2, (frame.height - height) / 2, width, height};
}

/* The first of `count` pixels whose centre is at or past `edge`. The last drawn pixel may hang
 * over the frame, so an edge that reaches the frame's takes that one too. */
static int pixel_from(double edge, int frame_size, int pixel)
{
    if (edge >= frame_size)
        return RFX_CEIL_DIV(frame_size, pixel);
    return edge <= 0 ? 0 : (int)ceil(edge / pixel - 0.5);
}

static void place(rfx_layer *layer, rfx_box box, rfx_size frame, int pixel)
{
    layer->place =
        (rfx_box){box.left / pixel, box.top / pixel, box.width / pixel, box.height / pixel};
    layer->left = pixel_from(box.left, frame.width, pixel);
    layer->right = pixel_from(box.left + box.width, frame.width, pixel);
    layer->top = pixel_from(box.top, frame.height, pixel);
    layer->bottom = pixel_from(box.top + box.height, frame.height, pixel);
    layer->visible = (rfx_box){
        .left = fmax(-box.left, 0) / box.width,
        .top = fmax(-box.top, 0) / box.height,
        .width = fmin(frame.width / box.width, 1),
        .height = fmin(frame.height / box.height, 1),
    };
}

rfx_size rfx_canvas_of(rfx_size frame, int pixel)
{
    return (rfx_size){RFX_CEIL_DIV(frame.width, pixel), RFX_CEIL_DIV(frame.height, pixel)};
}

static rfx_rational to_nearest(double value, int64_t parts)
{
    return rfx_ratio(llround(value * (double)parts), parts);
}

static void add_scene_motion(rfx_motion *motion, const rfx_scene *scene, double mirage_speed)
{
    const rfx_rational clip_seconds = to_nearest(scene->clip ? scene->clip->seconds : 0, MILLION);
    if (scene->wobble > 0 || scene->dissolve > 0)
        motion->cycles[RFX_MIRAGE_CYCLE] =
            (rfx_cycle){to_nearest(mirage_speed / RFX_MIRAGE_LAP, 1000 * MILLION), 1};
    if (rfx_to_double(clip_seconds) >= SHORTEST_CLIP_SECONDS)
        motion->cycles[RFX_CLIP_CYCLE] = (rfx_cycle){rfx_over(rfx_whole(1), clip_seconds), 1};
    if (scene->camera.move == RFX_ORBIT)
        motion->cycles[RFX_ORBIT_CYCLE] =
            (rfx_cycle){rfx_over(rfx_whole(1), scene->options.camera_time), 1};
    motion->length = scene->length;
    if (scene->camera.move == RFX_APPROACH) {
        motion->best_moment =
            to_nearest(scene->half_formed * rfx_to_double(scene->options.camera_time), 100);
    }
}

static rfx_motion motion_of(const rfx_job *job, const rfx_layer *layer)
{
    const bool mirrored =
        (layer->traits.scrolls_across && layer->edges.across == RFX_EDGE_MIRROR) ||
        (layer->traits.scrolls_down && layer->edges.down == RFX_EDGE_MIRROR);
    const rfx_rational speed = rfx_speed_of(job->effect_values);
    rfx_motion motion = {
        .cycles = {[RFX_EFFECT_CYCLE] = {speed, !layer->traits.moves ? 0
                                                : mirrored           ? 2
                                                                     : 1}},
        .speed_given = job->speed_given,
    };
    if (layer->source->scene)
        add_scene_motion(&motion, layer->source->scene,
                         rfx_to_double(layer->source->scene->options.speed) *
                             (job->effect->info.is_mirage ? rfx_to_double(speed) : 1));
    return motion;
}

rfx_layer rfx_layer_of(const rfx_job *job, const rfx_source *source, rfx_size frame)
{
    const rfx_size picture = {source->picture.width, source->picture.height};
    rfx_layer layer = {
        .source = source,
        .effect = job->effect,
        .values = job->effect_values,
        .traits = job->effect->traits(job->effect_values),
        .filter = job->options.layer.filter,
        .edges = rfx_job_edges(job),
    };
    /* A scene is drawn to fill the canvas. */
    const int pixel = job->options.frame.pixel;
    const rfx_box whole_canvas = {0, 0, picture.width * pixel, picture.height * pixel};
    place(&layer, source->scene ? whole_canvas : fitted(picture, frame, job->options.layer.fit),
          frame, pixel);
    layer.motion = motion_of(job, &layer);
    if (source->scene && job->effect->info.is_mirage)
        layer.filter = RFX_FILTER_NEAREST;
    if (layer.filter == RFX_FILTER_AUTO) {
        const bool shrunk =
            layer.place.width < picture.width || layer.place.height < picture.height;
        layer.filter = source->few_colors && !shrunk ? RFX_FILTER_NEAREST : RFX_FILTER_LINEAR;
    }
    return layer;
}

static bool repeats(rfx_edge edge)
{
    return edge == RFX_EDGE_WRAP || edge == RFX_EDGE_MIRROR;
}

bool rfx_layer_jumps(const rfx_layer *layer)
{
    return layer->motion.cycles[RFX_EFFECT_CYCLE].speed.num != 0 &&
           ((layer->traits.scrolls_across && !repeats(layer->edges.across)) ||
            (layer->traits.scrolls_down && !repeats(layer->edges.down)));
}

static bool has_transparent_edge(const rfx_layer *layer)
{
    return layer->edges.across == RFX_EDGE_TRANSPARENT || layer->edges.down == RFX_EDGE_TRANSPARENT;
}

bool rfx_layer_is_solid(const rfx_layer *layer)
{
    return layer->source->picture.opaque &&
           (layer->filter == RFX_FILTER_NEAREST || !has_transparent_edge(layer));
}

bool rfx_layer_hides(const rfx_layer *layer, rfx_size canvas)
{
    return !rfx_is_given(layer->from) && !rfx_is_given(layer->until) &&
           layer->source->picture.opaque && !has_transparent_edge(layer) &&
           !layer->traits.leaves_gaps && layer->right - layer->left == canvas.width &&
           layer->bottom - layer->top == canvas.height;
}

rfx_rational rfx_layer_speed(const rfx_layer *layer)
{
    const rfx_cycle mirage = layer->motion.cycles[RFX_MIRAGE_CYCLE];
    return layer->effect->info.is_mirage && mirage.laps
               ? to_nearest(rfx_to_double(mirage.speed) * RFX_MIRAGE_LAP, MILLION)
               : layer->motion.cycles[RFX_EFFECT_CYCLE].speed;
}

static bool is_before(rfx_rational a, rfx_rational b)
{
    return a.num * b.den < b.num * a.den;
}

bool rfx_layer_shows(const rfx_layer *layer, rfx_rational time)
{
    return !(rfx_is_given(layer->from) && is_before(time, layer->from)) &&
           (!rfx_is_given(layer->until) || is_before(time, layer->until));
}

rfx_scene_moment rfx_layer_scene_moment(const rfx_layer *layer, rfx_rational time)
{
    const rfx_cycle *cycles = layer->motion.cycles;
    return (rfx_scene_moment){rfx_to_double(time), rfx_lap_at(cycles[RFX_MIRAGE_CYCLE], time),
                              rfx_lap_at(cycles[RFX_ORBIT_CYCLE], time),
                              rfx_lap_at(cycles[RFX_CLIP_CYCLE], time)};
}

rfx_moment rfx_layer_moment(const rfx_layer *layer, rfx_rational time)
{
    return (rfx_moment){
        .t = rfx_lap_at(layer->motion.cycles[RFX_EFFECT_CYCLE], time),
        .source_rows = layer->source->picture.height,
        .visible = layer->visible,
    };
}

bool rfx_layer_span(const rfx_layer *layer, const rfx_moment *moment, int y, rfx_span *span)
{
    const rfx_box *box = &layer->place;
    if (y < layer->top || y >= layer->bottom || layer->left == layer->right ||
        !layer->effect->row(layer->values, moment, (y + 0.5 - box->top) / box->height, span))
        return false;
    span->du /= box->width;
    span->u += span->du * (layer->left + 0.5 - box->left);
    return true;
}
