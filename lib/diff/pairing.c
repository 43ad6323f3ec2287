#include "diff/pairing.h"

/* In seconds: the finest tick that times are rounded to, and the error of our own sums. */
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
    return rfx_to_double(animation->times.items[frame]);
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
    /* At nearly its own rate, the other side was only rounded. */
    const bool is_rounded = !rfx_side_is_animation(other) && !(other->clip && other->clip->times) &&
                            other->clock.rate * step > 0.95;
    return step < 1.0 / SLOWEST_RESAMPLING + EPSILON && !is_rounded ? step : 0;
}

/* Numbered pictures have no rate, and so last as long as the animation does. */
static bool spread_pictures(rfx_pairing *pairing, rfx_side *pictures, const rfx_side *animation)
{
    if (pictures->files.count <= stored_frames(animation))
        return false;
    pictures->frame_length =
        time_of(animation, stored_frames(animation)) / (double)pictures->files.count;
    pairing->slack = animation->tick - EPSILON;
    return true;
}

static void choose_rule(rfx_pairing *pairing, rfx_side sides[RFX_SIDES])
{
    const int first = !rfx_side_is_animation(&sides[0]);
    const rfx_side *animation = &sides[first];
    rfx_side *other = &sides[!first];
    if (!rfx_side_is_animation(animation))
        return;
    if (!rfx_side_is_animation(other) && other->clock.rate == 0) {
        pairing->by_time = spread_pictures(pairing, other, animation);
        return;
    }
    pairing->by_time = true;
    for (int i = 0; i < RFX_SIDES; i++) {
        const double step = resampling_step(&sides[i], &sides[!i]);
        if (step > 0 && (pairing->step == 0 || step < pairing->step)) {
            pairing->step = step;
            pairing->resampled = i;
        }
    }
    /* A GIF holds a resampled rate exactly, and what was resampled was taken at its word. */
    pairing->slack = EPSILON;
    for (int i = 0; i < RFX_SIDES; i++)
        if (pairing->step == 0 || sides[i].tick <= MILLISECOND)
            pairing->slack += sides[i].tick / 2;
    if (rfx_side_is_animation(other) && other->tick == animation->tick)
        pairing->slack = MILLISECOND / 2 + EPSILON;
}

/* A resampled side shows a change in its first frame that starts no sooner. */
static bool end_together(const rfx_pairing *pairing)
{
    const int own = pairing->resampled;
    const double end = pairing->next[own].time, others = pairing->next[!own].time;
    return !pairing->by_time || fabs(end - others) <= pairing->slack ||
           (pairing->step > 0 && others < end &&
            others > pairing->current[own].time + pairing->slack);
}

static bool advance(rfx_pairing *pairing, rfx_side *sides, int side, rfx_error *error)
{
    const rfx_take spare = pairing->current[side];
    pairing->current[side] = pairing->next[side];
    pairing->next[side] = spare;
    pairing->ended |= sides[side].ended;
    return sides[side].ended || rfx_side_fetch(&sides[side], &pairing->next[side], error);
}

static bool start(rfx_pairing *pairing, rfx_side *sides, rfx_error *error)
{
    if (!advance(pairing, sides, 0, error) || !advance(pairing, sides, 1, error))
        return false;
    choose_rule(pairing, sides);
    for (int i = 0; i < RFX_SIDES; i++)
        if (pairing->by_time && !rfx_side_measure(&sides[i], error))
            return false;
    return true;
}

bool rfx_pairing_fetch(rfx_pairing *pairing, rfx_side sides[RFX_SIDES], rfx_pair *pair,
                       rfx_error *error)
{
    if (pairing->count == 0 && !start(pairing, sides, error))
        return false;
    const bool both = pairing->count == 0 || end_together(pairing);
    const int sooner = pairing->next[1].time < pairing->next[0].time;
    for (int i = 0; i < RFX_SIDES; i++)
        if ((both || i == sooner) && !advance(pairing, sides, i, error))
            return false;
    if (pairing->ended)
        return true;
    pair->number = pairing->count++;
    return rfx_take_copy(&pair->takes[0], &pairing->current[0], error) &&
           rfx_take_copy(&pair->takes[1], &pairing->current[1], error);
}

/* Resampling gives the nearest whole number of frames. */
bool rfx_pairing_lengths_differ(const rfx_pairing *pairing, const rfx_side sides[RFX_SIDES])
{
    if (!pairing->by_time)
        return sides[0].fetched != sides[1].fetched;
    const double lost = sides[!pairing->resampled].duration - sides[pairing->resampled].duration;
    const double most = pairing->step / 2 + pairing->slack;
    const bool is_exact = pairing->step > 0 && sides[pairing->resampled].tick > MILLISECOND;
    return lost < -most || lost > (is_exact ? pairing->step / 2 - EPSILON : most);
}

void rfx_pairing_free(rfx_pairing *pairing)
{
    for (int i = 0; i < RFX_SIDES; i++) {
        rfx_take_free(&pairing->current[i]);
        rfx_take_free(&pairing->next[i]);
    }
    *pairing = (rfx_pairing){0};
}
