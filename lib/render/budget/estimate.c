#include "render/budget/estimate.h"

#include "output/video/containers.h"
#include "output/video/x264.h"

/* A run opens with a frame that is stored whole, and the rest show what a change costs. A video's
 * run must be long enough for x264 to look ahead, and to end on a P-frame. */
enum { ANIMATION_RUN = 4, SHORT_VIDEO_RUN = 13, VIDEO_RUN = 25 };
enum { MOST_RUNS = 16, MOST_FRAMES = MOST_RUNS * VIDEO_RUN };

/* A run comes out smaller than its share of the whole: x264 sees few later frames to spend bits on,
 * and a lossy GIF's errors have not built up. These are about the frames' worth that it lacks. */
#define LOOK_AHEAD_SHORTFALL 2.9
#define GIF_LOSS_SHORTFALL 0.2

/* A sample has about one frame in so many, and is of no use if it has more than one in three. */
enum { FRAMES_PER_SAMPLED = 8, FEWEST_FRAMES_PER_SAMPLED = 3 };

/* It must not move. */
typedef struct sample {
    rfx_trial_node root;
    rfx_clip clip;
    rfx_segment runs[MOST_RUNS];
    int run_count;
    double shortfall; /* the sum of what each run lacks, as a share of itself */
    rfx_rational times[MOST_FRAMES + 1];
    int frame_sizes[MOST_FRAMES + 1];
} sample;

static bool is_long_enough(const rfx_clip *clip, int run_length)
{
    return clip->period >= (int64_t)FEWEST_FRAMES_PER_SAMPLED * run_length;
}

static int run_length(const rfx_task *task, bool is_rough)
{
    if (!task->format->container)
        return ANIMATION_RUN;
    return is_rough || !is_long_enough(task->clip, VIDEO_RUN) ? SHORT_VIDEO_RUN : VIDEO_RUN;
}

bool rfx_estimate_saves_time(const rfx_task *task)
{
    return is_long_enough(task->clip, run_length(task, true));
}

static double frames_lacking(const rfx_task *whole, const rfx_segment *segment)
{
    rfx_task task = *whole;
    task.segment = segment;
    if (task.format->container)
        return rfx_x264_looks_ahead(&task) ? LOOK_AHEAD_SHORTFALL : 0;
    return task.format->id == RFX_FORMAT_GIF && task.encoding->gif_lossy ? GIF_LOSS_SHORTFALL : 0;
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
static void add_run(sample *taken, const rfx_task *whole, int64_t middle, int length)
{
    const rfx_clip *clip = whole->clip;
    const rfx_segment around = segment_at(clip, middle);
    length = RFX_MIN(length, around.frames);
    const int64_t first =
        RFX_CLAMP(middle - length / 2, around.first, around.first + around.frames - length);
    rfx_segment *run = &taken->runs[taken->run_count++];
    *run = (rfx_segment){taken->clip.frames, length, length, around.movements, .cost = length};
    taken->shortfall += frames_lacking(whole, &around) * (1.0 / length - 1.0 / around.frames);
    for (int64_t frame = first; frame < first + length; frame++) {
        run->key = rfx_hash_number(run->key, rfx_clip_summarize(clip, frame).key);
        taken->times[taken->clip.frames++] = rfx_clip_time(clip, frame);
    }
}

/* The sample's timing gives each frame its time in the trial, while its rate stays constant. */
static void take_sample(sample *taken, const rfx_trial *trial, bool is_rough)
{
    const rfx_clip *whole = &trial->clip;
    const int length = run_length(&trial->task, is_rough);
    const int64_t runs = RFX_CLAMP(
        whole->period / FRAMES_PER_SAMPLED / run_length(&trial->task, false), 1, MOST_RUNS);
    rfx_clip *clip = &taken->clip;
    taken->root = trial->root;
    /* To reach a run, a video is decoded from the key frame before it. */
    taken->root.params.least_kept_cost = RFX_VIDEO_COST;
    *clip = *whole;
    clip->root = &taken->root.node;
    clip->frames = 0;
    for (int64_t i = 0; i < runs; i++)
        add_run(taken, &trial->task, whole->period * (2 * i + 1) / (2 * runs), length);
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
    const double frames_size = keys * key_size + ((double)clip->frames - keys) * change_size;
    return overhead + (int64_t)(frames_size * (1 + taken->shortfall / taken->run_count));
}

bool rfx_estimate_size(const rfx_trial *trial, bool is_rough, int64_t *bytes, rfx_error *error)
{
    sample taken = {0};
    take_sample(&taken, trial, is_rough);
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
