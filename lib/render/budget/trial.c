#include "render/budget/trial.h"

#include "output/common/format.h"

#include <stdlib.h>

/* A video input's frames are worth keeping for an animation, which is small, and may read them
 * twice. For a video, storing one costs about as much as decoding it again. */
static double least_kept_cost(const rfx_format *format)
{
    return format->container ? 2 * RFX_VIDEO_COST : RFX_VIDEO_COST;
}

/* Spreads that many frames evenly over the same length. */
static void set_frames(rfx_clip *clip, int64_t frames)
{
    if (frames == clip->frames)
        return;
    const rfx_rational share = rfx_rational_make(frames, clip->frames);
    rfx_timing *timing = &clip->timing;
    /* In lowest terms, the numerator is the first whole number of frames to span whole periods. */
    const rfx_int128 period = rfx_rational_mul(share, rfx_rational_int(clip->period)).num;
    clip->fps = timing->fps =
        rfx_rational_div(rfx_rational_int(frames), rfx_clip_time(clip, clip->frames));
    clip->frames = timing->frames = frames;
    clip->period = timing->period = (int64_t)RFX_MIN(period, frames);
    clip->times = timing->times = NULL;
    timing->loop_frames = timing->loop_frames ? timing->period : 0;
}

static void set_quality(rfx_encoding *encoding, const rfx_rung *rung)
{
    const double *values = rung->values;
    if (values[RFX_RUNG_CRF] > 0)
        encoding->crf = rfx_rational_from_double(values[RFX_RUNG_CRF], 10);
    if (values[RFX_RUNG_GIF_LOSSY] > 0)
        encoding->gif_lossy = (int)values[RFX_RUNG_GIF_LOSSY];
    if (values[RFX_RUNG_GIF_COLORS] > 0)
        encoding->gif_colors = (int)values[RFX_RUNG_GIF_COLORS];
    if (values[RFX_RUNG_SOUND_KBPS] > 0)
        encoding->sound_kbps = (int)values[RFX_RUNG_SOUND_KBPS];
}

bool rfx_trial_init(rfx_trial *trial, const rfx_task *task, const rfx_rung *rung,
                    rfx_spill_file *kept, rfx_error *error)
{
    /* A video codec gains nothing from few colours, and averages are easier to compress. */
    const int divisor = task->format->container ? 0 : rung->divisor;
    *trial = (rfx_trial){rfx_trial_node_init(&(rfx_trial_node_params){
                             task->clip, rung->size, divisor, kept, least_kept_cost(task->format)}),
                         *task->clip, *task->encoding, *task};
    rfx_clip *clip = &trial->clip;
    trial->task.clip = clip;
    trial->task.encoding = &trial->encoding;
    set_quality(&trial->encoding, rung);
    set_frames(clip, rung->frames);
    clip->root = &trial->root.node;
    clip->width = rung->size.width;
    clip->height = rung->size.height;
    clip->origin = rfx_rational_int(0);
    if (rfx_trial_node_averages(&trial->root)) {
        clip->palette = NULL;
        clip->indexed = NULL;
    }
    clip->segments = (rfx_segments){0};
    return !task->clip->segments.count || rfx_clip_cut(clip, &(rfx_cut_params){0}, error);
}

void rfx_trial_free(rfx_trial *trial)
{
    free(trial->clip.segments.items);
}

bool rfx_trial_write(const rfx_task *task, rfx_atomic_file *scratch, rfx_error *error)
{
    rfx_task writing = *task;
    writing.file = scratch;
    return rfx_atomic_file_open_scratch(scratch, task->file->name, task->file->monitor, error) &&
           task->format->write(&writing, error);
}
