#include "render/budget/estimate.h"

#include "output/video/containers.h"

/* A run opens with a frame that is stored whole, and the rest show what a change costs. A video's
 * run must be long enough for x264 to look ahead, and to end on a P-frame. */
enum { ANIMATION_RUN = 3, VIDEO_RUN = 13, MOST_RUNS = 16, MOST_FRAMES = MOST_RUNS * VIDEO_RUN };

/* A sample has about one frame in so many, and is of no use if it has more than one in three. */
enum { FRAMES_PER_SAMPLED = 8, FEWEST_FRAMES_PER_SAMPLED = 3 };

/* It must not move. */
typedef struct sample {
    rfx_trial_node root;
    rfx_clip clip;
    rfx_segment runs[MOST_RUNS];
    int run_count;
    rfx_rational times[MOST_FRAMES + 1];
    int frame_sizes[MOST_FRAMES + 1];
} sample;

static int run_length(const rfx_task *task)
{
    return task->format->container ? VIDEO_RUN : ANIMATION_RUN;
}

bool rfx_estimate_saves_time(const rfx_task *task)
{
    return task->clip->period >= (int64_t)FEWEST_FRAMES_PER_SAMPLED * run_length(task);
}

/* A clip that is not cut is one segment. */
static rfx_segment segment_at(const rfx_clip *clip, int64_t frame)
{
    RFX_EACH (segment, clip->segments.items, clip->segments.count)
        if (frame < segment->first + segment->frames)
            return *segment;
    return (rfx_segment){.frames = (int)RFX_MIN(clip->period, INT_MAX)};
}

/* A run stays within a segment, and takes its tuning from that. */
static void add_run(sample *taken, const rfx_clip *clip, int64_t middle, int length)
{
    const rfx_segment around = segment_at(clip, middle);
    length = RFX_MIN(length, around.frames);
    const int64_t first =
        RFX_CLAMP(middle - length / 2, around.first, around.first + around.frames - length);
    rfx_segment *run = &taken->runs[taken->run_count++];
    *run = (rfx_segment){taken->clip.frames, length, length, around.movements, .cost = length};
    for (int64_t frame = first; frame < first + length; frame++) {
        run->key = rfx_hash_number(run->key, rfx_clip_summarize(clip, frame).key);
        taken->times[taken->clip.frames++] = rfx_clip_time(clip, frame);
    }
}

/* The sample's timing gives each frame its time in the trial, while its rate stays constant. */
static void take_sample(sample *taken, const rfx_trial *trial)
{
    const rfx_clip *whole = &trial->clip;
    const int length = run_length(&trial->task);
    const int64_t runs = RFX_CLAMP(whole->period / FRAMES_PER_SAMPLED / length, 1, MOST_RUNS);
    rfx_clip *clip = &taken->clip;
    taken->root = trial->root;
    /* To reach a run, a video is decoded from the key frame before it. */
    taken->root.params.least_kept_cost = RFX_VIDEO_COST;
    *clip = *whole;
    clip->root = &taken->root.node;
    clip->frames = 0;
    for (int64_t i = 0; i < runs; i++)
        add_run(taken, whole, whole->period * (2 * i + 1) / (2 * runs), length);
    taken->times[clip->frames] = rfx_clip_time(whole, whole->period);
    clip->period = clip->timing.frames = clip->timing.period = clip->frames;
    clip->timing.times = taken->times;
    clip->times = NULL;
    clip->sound = NULL;
    clip->segments.items = taken->runs;
    clip->segments.count = clip->segment_count = whole->segments.count ? (size_t)runs : 0;
}

static int64_t extrapolate(const sample *taken, const rfx_task *whole, int64_t file_size)
{
    const rfx_clip *clip = whole->clip;
    double firsts = 0, all = 0;
    RFX_EACH (run, taken->runs, taken->run_count)
        firsts += taken->frame_sizes[run->first];
    RFX_EACH (size, taken->frame_sizes, taken->clip.frames)
        all += *size;
    /* A later run's first frame is stored as a change too, so an animation has only one sample. */
    const bool is_video = whole->format->container;
    const double key_size = is_video ? firsts / taken->run_count : taken->frame_sizes[0],
                 change_size =
                     (all - firsts) / (double)RFX_MAX(taken->clip.frames - taken->run_count, 1);
    const double keys = (double)RFX_MAX(clip->segments.count, 1);
    const int64_t overhead =
        is_video ? rfx_video_estimate_overhead(whole) : file_size - (int64_t)all;
    return overhead + (int64_t)(keys * key_size + ((double)clip->frames - keys) * change_size);
}

bool rfx_estimate_size(const rfx_trial *trial, int64_t *bytes, rfx_error *error)
{
    sample taken = {0};
    take_sample(&taken, trial);
    rfx_monitor without_progress = {.parent = trial->task.monitor};
    rfx_task task = trial->task;
    task.clip = &taken.clip;
    task.monitor = &without_progress;
    task.frame_sizes = taken.frame_sizes;
    task.reused_frames = NULL;
    rfx_atomic_file scratch;
    const bool written = rfx_trial_write(&task, &scratch, error);
    *bytes = extrapolate(&taken, &trial->task, scratch.size);
    rfx_atomic_file_discard(&scratch);
    return written;
}
