#include "diff/frame_sync.h"

/* In seconds: the finest precision of a container's times, and our own floating-point error. */
#define MILLISECOND 0.001
#define EPSILON 1e-6

/* An animation is resampled to this rate or a faster one, unless a rate is asked for. */
enum { SLOWEST_RESAMPLING = 50 };

static int64_t stored_frames(const rfx_side *animation)
{
    return (int64_t)animation->times.count - 1;
}

static double time_of(const rfx_side *animation, int64_t frame)
{
    return rfx_rational_to_double(animation->times.items[frame]);
}

static double mean_delay(const rfx_side *animation)
{
    return time_of(animation, stored_frames(animation)) / (double)stored_frames(animation);
}

/* The length of every frame, if this side may be the other one resampled; else 0. */
static double resampling_step(const rfx_side *side, const rfx_side *other)
{
    if (!rfx_side_is_animation(side))
        return !side->clip && side->clock.rate > SLOWEST_RESAMPLING + 1 ? 1 / side->clock.rate : 0;
    const double step = mean_delay(side);
    for (int64_t i = 0; i < stored_frames(side); i++)
        if (fabs(time_of(side, i) - (double)i * step) > MILLISECOND)
            return 0;
    /* If the two rates are nearly equal, the times were rounded and not resampled. */
    const bool is_rounded = !rfx_side_is_animation(other) && !(other->clip && other->clip->times) &&
                            other->clock.rate * step > 0.95;
    return step < 1.0 / SLOWEST_RESAMPLING + EPSILON && !is_rounded ? step : 0;
}

/* Numbered pictures have no rate, and so last as long as the animation does. */
static bool spread_pictures(rfx_frame_sync *sync, rfx_side *pictures, const rfx_side *animation)
{
    if (pictures->files.count <= stored_frames(animation))
        return false;
    pictures->frame_length =
        time_of(animation, stored_frames(animation)) / (double)pictures->files.count;
    sync->time_tolerance = animation->tick - EPSILON;
    return true;
}

static void choose_rule(rfx_frame_sync *sync, rfx_side sides[RFX_SIDES])
{
    const int first = !rfx_side_is_animation(&sides[0]);
    const rfx_side *animation = &sides[first];
    rfx_side *other = &sides[!first];
    if (!rfx_side_is_animation(animation))
        return;
    if (!rfx_side_is_animation(other) && other->clock.rate == 0) {
        sync->by_time = spread_pictures(sync, other, animation);
        return;
    }
    sync->by_time = true;
    for (int i = 0; i < RFX_SIDES; i++) {
        const double step = resampling_step(&sides[i], &sides[!i]);
        if (step > 0 && (sync->step == 0 || step < sync->step)) {
            sync->step = step;
            sync->resampled = i;
        }
    }
    /* A GIF stores a resampled rate exactly, so its coarse tick then adds no rounding. */
    sync->time_tolerance = EPSILON;
    for (int i = 0; i < RFX_SIDES; i++)
        if (sync->step == 0 || sides[i].tick <= MILLISECOND)
            sync->time_tolerance += sides[i].tick / 2;
    if (rfx_side_is_animation(other) && other->tick == animation->tick)
        sync->time_tolerance = MILLISECOND / 2 + EPSILON;
}

/* Whether both current frames end at once. A resampled side shows a change in its first frame that
 * starts at or after it. */
static bool end_together(const rfx_frame_sync *sync)
{
    const int own = sync->resampled;
    const double end = sync->next[own].time, others = sync->next[!own].time;
    return !sync->by_time || fabs(end - others) <= sync->time_tolerance ||
           (sync->step > 0 && others < end &&
            others > sync->current[own].time + sync->time_tolerance);
}

static bool advance(rfx_frame_sync *sync, rfx_side *sides, int side, rfx_error *error)
{
    const rfx_side_frame spare = sync->current[side];
    sync->current[side] = sync->next[side];
    sync->next[side] = spare;
    sync->ended |= sides[side].ended;
    return sides[side].ended || rfx_side_fetch(&sides[side], &sync->next[side], error);
}

static bool start(rfx_frame_sync *sync, rfx_side *sides, rfx_error *error)
{
    if (!advance(sync, sides, 0, error) || !advance(sync, sides, 1, error))
        return false;
    choose_rule(sync, sides);
    for (int i = 0; i < RFX_SIDES; i++)
        if (sync->by_time && !rfx_side_measure(&sides[i], error))
            return false;
    return true;
}

bool rfx_frame_sync_fetch(rfx_frame_sync *sync, rfx_side sides[RFX_SIDES], rfx_frame_pair *pair,
                          rfx_error *error)
{
    if (sync->count == 0 && !start(sync, sides, error))
        return false;
    const bool both = sync->count == 0 || end_together(sync);
    const int sooner = sync->next[1].time < sync->next[0].time;
    for (int i = 0; i < RFX_SIDES; i++)
        if ((both || i == sooner) && !advance(sync, sides, i, error))
            return false;
    if (sync->ended)
        return true;
    pair->number = sync->count++;
    return rfx_side_frame_copy(&pair->frames[0], &sync->current[0], error) &&
           rfx_side_frame_copy(&pair->frames[1], &sync->current[1], error);
}

/* Resampling gives the nearest whole number of frames. */
bool rfx_frame_sync_lengths_differ(const rfx_frame_sync *sync, const rfx_side sides[RFX_SIDES])
{
    if (!sync->by_time)
        return sides[0].fetched != sides[1].fetched;
    const double lost = sides[!sync->resampled].duration - sides[sync->resampled].duration;
    const double most = sync->step / 2 + sync->time_tolerance;
    const bool is_exact = sync->step > 0 && sides[sync->resampled].tick > MILLISECOND;
    return lost < -most || lost > (is_exact ? sync->step / 2 - EPSILON : most);
}

void rfx_frame_sync_free(rfx_frame_sync *sync)
{
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_side_frame_free(&sync->current[i]);
        rfx_side_frame_free(&sync->next[i]);
    }
    *sync = (rfx_frame_sync){0};
}
