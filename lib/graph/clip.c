#include "graph/clip.h"

#include "graph/colors.h"
#include "graph/delays.h"
#include "graph/shards.h"

#include <stdlib.h>

static bool plan_timing(rfx_clip *clip, const rfx_timing_params *params, rfx_error *error)
{
    rfx_delays_choose_tick_rate(&clip->motion, params);
    return rfx_timing_init(&clip->timing, &clip->motion, params, error) &&
           (!rfx_rational_is_set(clip->motion.tick_rate) ||
            rfx_delays_merge_ticks(&clip->timing, &clip->motion, params->fastest_rate, error));
}

static int64_t segment_start(const rfx_clip *clip, size_t segment)
{
    return segment < clip->segments.count ? clip->segments.items[segment].first
                                          : clip->timing.frames;
}

bool rfx_clip_cut(rfx_clip *clip, const rfx_cut_params *params, rfx_error *error)
{
    if (!rfx_segments_plan(&clip->segments, clip, error))
        return false;
    clip->segment_count = clip->segments.count;
    if (!params->shard.count)
        return true;
    RFX_EACH (segment, clip->segments.items, params->targets_bit_rate ? clip->segments.count : 0)
        segment->key = 0;
    if (!rfx_segments_find_shard(&clip->segments, params->shard, params->frames_stand_alone,
                                 &clip->first_segment, &clip->segment_count, error))
        return false;
    clip->first = segment_start(clip, clip->first_segment);
    clip->frames = segment_start(clip, clip->first_segment + clip->segment_count) - clip->first;
    clip->period = RFX_MIN(clip->timing.period, RFX_MAX(clip->frames, 1));
    return true;
}

bool rfx_clip_init(rfx_clip *clip, const rfx_clip_params *params, rfx_error *error)
{
    const rfx_graph *graph = params->graph;
    const rfx_size size = params->size.width ? params->size : graph->frame.size;
    *clip = (rfx_clip){
        .width = size.width,
        .height = size.height,
        .opaque = params->root->traits.opaque || !params->keeps_alpha,
        .kernels = rfx_kernels_for(graph->cpu),
        .root = params->root,
        .graph = graph,
        .origin = params->origin,
        .rounds_to_frames = params->rounds_to_frames,
        .matte = params->keeps_alpha ? RFX_TRANSPARENT : RFX_BLACK,
    };
    clip->motion.has_formula = rfx_graph_draws_by_formula(clip->graph);
    if (!rfx_motion_gather(&clip->motion, clip->root, error) ||
        !plan_timing(clip, &params->timing, error))
        return false;
    clip->frames = clip->timing.frames;
    clip->period = RFX_MIN(clip->timing.period, RFX_MAX(clip->frames, 1));
    clip->fps = clip->timing.fps;
    clip->times = clip->timing.times;
    return !params->takes_palette || rfx_clip_index_colors(clip, error);
}

void rfx_clip_free(rfx_clip *clip)
{
    rfx_motion_free(&clip->motion);
    free(clip->timing.times);
    free(clip->segments.items);
    if (clip->indexed)
        rfx_picture_free(&clip->indexed->picture);
    free(clip->indexed);
}

rfx_clip rfx_clip_of_node(const rfx_node *node, rfx_rational fps, int64_t frames,
                          const rfx_kernels *kernels)
{
    return (rfx_clip){
        .width = node->size.width,
        .height = node->size.height,
        .fps = fps,
        .frames = frames,
        .period = frames,
        .opaque = node->traits.opaque,
        .kernels = kernels,
        .root = node,
        .timing = {.fps = fps, .start = rfx_rational_int(0), .frames = frames, .period = frames},
    };
}
