#include "film/motion.h"

#include "base/error.h"

#include <math.h>

bool rfx_add_cycle(rfx_motion *motion, rfx_cycle cycle, rfx_error *error)
{
    return RFX_APPEND(motion->cycles, cycle) || rfx_out_of_memory(error);
}

bool rfx_motion_jumps(const rfx_motion *motion)
{
    RFX_EACH (cycle, motion->cycles.items, motion->cycles.count)
        if (cycle->jumps && cycle->speed.num != 0)
            return true;
    return false;
}

double rfx_lap_at(const rfx_cycle *cycle, rfx_rational time)
{
    if (cycle->laps == 0)
        return 0;
    if (cycle->keys.count == 0)
        return rfx_to_double(rfx_modulo(rfx_times(time, cycle->speed), cycle->laps));
    const rfx_keyframe gone = rfx_keyframes_integral(&cycle->keys, rfx_to_double(time));
    const double laps = gone.values[0] * cycle->weights[0] + gone.values[1] * cycle->weights[1];
    return laps - floor(laps / cycle->laps) * cycle->laps;
}
