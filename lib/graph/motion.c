#include "graph/motion.h"

#include "base/hash.h"
#include "graph/node.h"

#include <math.h>
#include <stdlib.h>

static rfx_rational later_of(rfx_rational a, rfx_rational b)
{
    return !rfx_rational_is_set(a) || (rfx_rational_is_set(b) && rfx_rational_less(a, b)) ? b : a;
}

static rfx_rational first_given(rfx_rational a, rfx_rational b)
{
    return rfx_rational_is_set(a) ? a : b;
}

static uint64_t key_of(const rfx_cycle *own)
{
    return rfx_hash_number(0, (uintptr_t)own);
}

static bool merge(rfx_motion *all, const rfx_motion *own, rfx_error *error)
{
    RFX_EACH (cycle, own->cycles, own->cycle_count) {
        rfx_cycle *copy = &all->cycles[all->cycle_count++];
        *copy = *cycle;
        if (!rfx_map_put(&all->copies, key_of(cycle), copy, error))
            return false;
    }
    all->speed_given |= own->speed_given;
    all->has_noise |= own->has_noise;
    all->has_several_shots |= own->has_several_shots;
    all->has_open_pipe |= own->has_open_pipe;
    all->running_time = later_of(all->running_time, own->running_time);
    all->scene_length = later_of(all->scene_length, own->scene_length);
    all->video_end = later_of(all->video_end, own->video_end);
    all->play_end = later_of(all->play_end, own->play_end);
    all->rate = first_given(all->rate, own->rate);
    all->best_moment = first_given(own->best_moment, all->best_moment);
    all->last_key_time = fmax(all->last_key_time, own->last_key_time);
    return true;
}

// NOLINTBEGIN(misc-no-recursion): as deep as the tree

static size_t count_cycles(const rfx_node *node)
{
    size_t count = node->motion ? node->motion->cycle_count : 0;
    RFX_EACH (child, node->children, node->child_count)
        count += count_cycles(*child);
    return count;
}

static bool gather(rfx_motion *all, const rfx_node *node, rfx_error *error)
{
    RFX_EACH (child, node->children, node->child_count)
        if (!gather(all, *child, error))
            return false;
    return !node->motion || merge(all, node->motion, error);
}

// NOLINTEND(misc-no-recursion)

bool rfx_motion_gather(rfx_motion *motion, const rfx_node *root, rfx_error *error)
{
    return (motion->cycles = rfx_alloc(count_cycles(root), sizeof(rfx_cycle), error)) &&
           gather(motion, root, error);
}

void rfx_motion_free(rfx_motion *motion)
{
    free(motion->cycles);
    free(motion->copies.slots);
}

const rfx_cycle *rfx_motion_find(const rfx_motion *motion, const rfx_cycle *own)
{
    const rfx_cycle *copy = rfx_map_get(&motion->copies, key_of(own));
    return copy ? copy : own;
}

bool rfx_motion_jumps(const rfx_motion *motion)
{
    RFX_EACH (cycle, motion->cycles, motion->cycle_count)
        if (cycle->jumps && cycle->speed.num != 0)
            return true;
    return false;
}

const char *rfx_motion_what_does_not_loop(const rfx_motion *motion)
{
    if (motion->has_several_shots)
        return "a film of several shots";
    if (motion->has_formula)
        return "a formula";
    if (rfx_motion_plays_once(motion))
        return "an approach, a path or a keyframe";
    return rfx_rational_is_set(motion->play_end) ? "a layer that plays once or holds" : NULL;
}

bool rfx_motion_can_close(const rfx_motion *motion)
{
    RFX_EACH (cycle, motion->cycles, motion->cycle_count)
        if (cycle->keyed_speed.count || (cycle->kind == RFX_VIDEO_CYCLE && rfx_cycle_moves(cycle)))
            return false;
    return !rfx_motion_what_does_not_loop(motion) && !motion->has_open_pipe &&
           !rfx_motion_jumps(motion);
}

double rfx_cycle_loops_in(const rfx_cycle *cycle, double seconds)
{
    return fabs(rfx_rational_to_double(cycle->speed)) * seconds / cycle->laps;
}

double rfx_cycle_lap_at(const rfx_cycle *cycle, rfx_rational time)
{
    if (cycle->laps == 0)
        return 0;
    if (cycle->keyed_speed.count == 0)
        return rfx_rational_to_double(
            rfx_rational_mod_int(rfx_rational_mul(time, cycle->speed), cycle->laps));
    const rfx_keyframe gone = rfx_value_integral(&cycle->keyed_speed, rfx_rational_to_double(time));
    const double laps = gone.values[0] * cycle->weights[0] + gone.values[1] * cycle->weights[1];
    return laps - floor(laps / cycle->laps) * cycle->laps;
}
