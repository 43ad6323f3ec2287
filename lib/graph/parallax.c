#include "graph/parallax.h"

#include <math.h>

/* More layers than this are strips of one surface, and each keeps its nearest speed. */
enum { MOST_LAYERS = 32 };

/* Speeds that differ by less than this share were meant to be equal. */
#define SAME_SPEED 1e-4
/* A lead of this share always shows as depth. */
#define CLEAR_LEAD 0.2
#define ROUNDING 1e-9

typedef struct layer {
    rfx_cycle *cycle;
    double loop_pixels;
    double asked, fewest, loops; /* in the clip */
} layer;

/* From the slowest to the fastest. */
typedef struct parallax {
    layer layers[MOST_LAYERS];
    int count;
} parallax;

/* The share by which `fast` was asked to outrun `slow`, on screen. */
static double asked_lead(const layer *fast, const layer *slow)
{
    return fast->asked * fast->loop_pixels / (slow->asked * slow->loop_pixels) - 1;
}

static bool is_faster(const layer *fast, const layer *slow)
{
    return asked_lead(fast, slow) > SAME_SPEED;
}

/* The loops that `fast` needs for each loop of `slow`. Without a margin, two pictures of nearly one
 * width could both make one loop, and seem to move together. */
static double least_ratio(const layer *fast, const layer *slow)
{
    return (1 + fmin(asked_lead(fast, slow) / 3, CLEAR_LEAD)) * slow->loop_pixels /
           fast->loop_pixels;
}

static bool gather(parallax *all, rfx_motion *motion, rfx_slide_axis slide, double seconds)
{
    all->count = 0;
    RFX_EACH (cycle, motion->cycles, motion->cycle_count) {
        if (cycle->slide != slide || cycle->jumps || !rfx_cycle_moves(cycle))
            continue;
        if (all->count == MOST_LAYERS)
            return false;
        const layer own = {
            .cycle = cycle,
            .loop_pixels = cycle->lap_pixels * cycle->laps,
            .asked = rfx_cycle_loops_in(cycle, seconds),
            .fewest = 1,
            .loops = (double)cycle->whole_loops,
        };
        int place = all->count++;
        for (; place > 0 && is_faster(&all->layers[place - 1], &own); place--)
            all->layers[place] = all->layers[place - 1];
        all->layers[place] = own;
    }
    return all->count > 1 && is_faster(&all->layers[all->count - 1], all->layers);
}

/* The farthest layers stop if that is nearer to their speed than one loop is. */
static void stop_slowest(parallax *all)
{
    int count = 0;
    for (; count < all->count && !is_faster(&all->layers[count], all->layers); count++)
        if (all->layers[count].asked >= 0.5)
            return;
    RFX_EACH (slow, all->layers, count)
        slow->loops = slow->fewest = 0;
}

static void speed_up_into_order(parallax *all)
{
    RFX_EACH (fast, all->layers, all->count)
        RFX_EACH (slow, all->layers, fast - all->layers)
            if (is_faster(fast, slow))
                fast->loops =
                    fmax(fast->loops, ceil(slow->loops * least_ratio(fast, slow) - ROUNDING));
}

/* Takes a loop from a layer and its equals, and slows those behind to stay in order. False if one
 * would have to stop. */
static bool slow_down(parallax *all, int index)
{
    const layer chosen = all->layers[index];
    for (int i = all->count - 1; i >= 0; i--) {
        layer *slow = &all->layers[i];
        slow->loops -= !is_faster(slow, &chosen) && !is_faster(&chosen, slow);
        RFX_EACH (fast, slow + 1, all->count - i - 1)
            if (is_faster(fast, slow))
                slow->loops =
                    fmin(slow->loops, floor(fast->loops / least_ratio(fast, slow) + ROUNDING));
        if (slow->loops < slow->fewest)
            return false;
    }
    return true;
}

static double change_of(const parallax *all)
{
    double sum = 0;
    RFX_EACH (own, all->layers, all->count)
        sum += (own->loops / own->asked - 1) * (own->loops / own->asked - 1);
    return sum;
}

/* Speeding up alone turns 2.6, 2.8 and 3.2 loops into 3, 4 and 5, where 2, 3 and 4 are nearer. */
static bool slow_down_if_nearer(parallax *all)
{
    bool is_nearer = false;
    for (int i = 0; i < all->count; i++) {
        parallax slower = *all;
        if (slow_down(&slower, i) && change_of(&slower) < change_of(all) - ROUNDING) {
            *all = slower;
            is_nearer = true;
        }
    }
    return is_nearer;
}

void rfx_parallax_keep_order(rfx_motion *motion, double seconds)
{
    for (rfx_slide_axis slide = RFX_SLIDES_ACROSS; slide <= RFX_SLIDES_DOWN; slide++) {
        parallax all;
        if (!gather(&all, motion, slide, seconds))
            continue;
        stop_slowest(&all);
        speed_up_into_order(&all);
        for (int pass = 0; pass < MOST_LAYERS; pass++)
            if (!slow_down_if_nearer(&all))
                break;
        RFX_EACH (own, all.layers, all.count)
            own->cycle->whole_loops = (int64_t)own->loops;
    }
}
