#include "walker/footsteps.h"

/* The moments of one foot's cycle, after its heel strikes at 0. */
#define SOLE_DOWN 0.12
#define HEEL_OFF 0.27
#define TOE_OFF 0.55
#define STEEPEST 0.69
#define TOES_STRAIGHT 0.72

#define STRIKE_PITCH (-0.34)
#define STEEPEST_PITCH 0.98
#define STRIKE_AHEAD 0.275
#define SWING_LIFT 0.08
#define HALF_TRACK 0.062

static double foot_pitch(double phase)
{
    return STRIKE_PITCH * (1 - ease(0, SOLE_DOWN, phase)) +
           STEEPEST_PITCH * ease(HEEL_OFF, STEEPEST, phase) +
           (STRIKE_PITCH - STEEPEST_PITCH) * ease(STEEPEST, 1, phase);
}

/* The foot rocks on its heel and then on its ball, and that pivot moves with the ground. */
static vec3 planted_ankle(double phase)
{
    const double pitch = foot_pitch(phase),
                 pivot_ahead = pitch < 0 ? -HEEL_BEHIND_ANKLE : BALL_AHEAD_OF_ANKLE;
    const vec3 pivot = {0, 0, STRIKE_AHEAD - STRIDE * phase + pivot_ahead};
    return add(pivot, rotate(angles(pitch, 0, 0), (vec3){0, ANKLE_HEIGHT, -pivot_ahead}));
}

/* Where the ankle would be at `phase`, had it kept the velocity that it has at `planted`. */
static vec3 coasting_ankle(double planted, double phase)
{
    const double instant = 1e-4;
    const vec3 start = planted_ankle(planted);
    const vec3 moved = subtract(planted_ankle(planted + instant), start);
    return add(start, scale(moved, (phase - planted) / instant));
}

/* A Bezier curve that leaves and meets the planted path without a jolt. */
static vec3 swinging_ankle(double phase)
{
    const double swing = 1 - TOE_OFF, t = (phase - TOE_OFF) / swing;
    vec3 points[] = {planted_ankle(TOE_OFF), coasting_ankle(TOE_OFF, TOE_OFF + swing / 3),
                     coasting_ankle(0, -swing / 3), planted_ankle(0)};
    for (size_t left = COUNT(points) - 1; left > 0; left--)
        for (size_t i = 0; i < left; i++)
            points[i] = add(scale(points[i], 1 - t), scale(points[i + 1], t));
    /* Highest early on, while the toes still point at the ground. */
    points[0].y += SWING_LIFT * ease(0, 0.42, t) * ease(0.98, 0.3, t);
    return points[0];
}

footing walking_foot(enum side side, double phase)
{
    if (side == RIGHT)
        phase += phase < 0.5 ? 0.5 : -0.5;
    footing foot = {.ankle = phase <= TOE_OFF ? planted_ankle(phase) : swinging_ankle(phase),
                    .pitch = foot_pitch(phase)};
    foot.ankle.x = HALF_TRACK * outward(side);
    /* The toes stay flat on the ground while the heel rises. */
    if (foot.pitch > 0)
        foot.toe_bend = foot.pitch * ease(TOES_STRAIGHT, TOE_OFF, phase);
    return foot;
}

/* One foot is a little ahead, so that both show from the side. */
footing standing_foot(enum side side, double phase)
{
    (void)phase;
    return (footing){.ankle = {0.09 * outward(side), ANKLE_HEIGHT, 0.07 * outward(side) - 0.02}};
}
