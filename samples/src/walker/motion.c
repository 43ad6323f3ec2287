#include "walker/motion.h"

#include "gltf/require.h"

const clip WALK = {
    .name = "Walk",
    .seconds = 1.1,
    .foot = walking_foot,
    .crouch = 0.024,
    .bob = 0.017,
    .sway = 0.018,
    .lean = 0.08,
    .vigour = 1,
    .droop = 0.035,
    .flutter = 0.4,
    .gusts = 2,
};

const clip IDLE = {
    .name = "Idle",
    .seconds = 4.4,
    .foot = standing_foot,
    .crouch = 0.011,
    .bob = 0.003,
    .sway = 0.014,
    .lean = 0.02,
    .glance = 0.25,
    .vigour = 0.15,
    .droop = 0.2,
    .flutter = 0.13,
    .gusts = 3,
};

/* The phase at which the body passes over the left foot, at its highest. */
#define PASSING 0.27

/* Once for each step, with a crest `lag` after the body's. Loose things follow late. */
static double bounce(double phase, double lag)
{
    return wave(2 * (phase - PASSING - lag));
}

static void pose_trunk(pose *body, const clip *motion, double phase)
{
    const double rise = motion->bob * bounce(phase, 0) - motion->crouch;
    body->hips = add(rest_position(HIPS), (vec3){motion->sway * wave(phase - PASSING), rise, 0});

    /* The hips turn with the leading leg, the shoulders against them, and the head holds still. */
    const double vigour = motion->vigour;
    const double twist = 0.11 * vigour * wave(phase), tilt = 0.04 * vigour * wave(phase - 0.2);
    const double bow = motion->lean - 0.015 * vigour * bounce(phase, 0.05);
    body->turns[HIPS] = angles(0, -twist, tilt);
    body->turns[CHEST] = angles(bow, 2.1 * twist, -1.5 * tilt);
    body->turns[HEAD] = angles(-0.7 * bow, motion->glance * wave(phase - 0.25) - twist, 0.5 * tilt);
    body->turns[HAT] = angles(-0.06 - 0.035 * vigour * bounce(phase, 0.13), 0,
                              0.035 * vigour * wave(phase - 0.42));
    body->turns[PACK] =
        angles(0.04 * vigour * (1 + bounce(phase, 0.12)), 0, 0.06 * vigour * wave(phase - 0.4));
}

/* Two-bone IK. Returns the thigh's pitch, which is negative when the knee is ahead. */
static double pose_leg(pose *body, enum side side, footing foot)
{
    const rotation into_hips = inverse(body->turns[HIPS]);
    const vec3 reach = subtract(rotate(into_hips, subtract(foot.ankle, body->hips)),
                                bone_of(on_side(side, THIGH)).offset);
    const double extension = length(reach) / (2 * LEG_BONE);
    REQUIRE(extension < 1, "a foot is out of its leg's reach");

    /* Equal bones leave the line from hip to ankle at equal angles. */
    const double bend = arc_cosine(extension);
    const double pitch = arc_tangent(-reach.z, length((vec3){reach.x, reach.y, 0})) - bend;
    const rotation thigh =
        compose(angles(0, 0, arc_tangent(reach.x, -reach.y)), angles(pitch, 0, 0));
    const rotation knee = angles(2 * bend, 0, 0);
    const rotation into_shin = compose(inverse(compose(thigh, knee)), into_hips);
    body->turns[on_side(side, THIGH)] = thigh;
    body->turns[on_side(side, SHIN)] = knee;
    body->turns[on_side(side, FOOT)] = compose(into_shin, angles(foot.pitch, 0, 0));
    body->turns[on_side(side, TOES)] = angles(-foot.toe_bend, 0, 0);
    return pitch;
}

/* The front of the hem keeps ahead of the leading thigh, and the back behind the other. */
static void pose_hem(pose *body, const clip *motion, double phase, const double thighs[SIDES])
{
    const double middle = (thighs[LEFT] + thighs[RIGHT]) / 2, apart = thighs[LEFT] - middle;
    const double spread = sqrt(apart * apart + 0.02); /* rounded off where the thighs cross */
    const double billow = 0.05 * motion->vigour * bounce(phase, 0.33);
    const double swirl = 0.1 * motion->vigour * wave(phase - 0.6);
    const double swing = 0.05 * motion->vigour * wave(phase - 0.5);
    body->turns[HEM_FRONT] = angles(0.6 * (middle - spread) + 0.12, swirl, swing);
    body->turns[HEM_BACK] = angles(0.4 * (middle + spread) + billow + 0.03, swirl, swing);
}

/* Each arm swings against its own leg, and the forearm and sleeve trail it. */
static void pose_arm(pose *body, const clip *motion, double phase, enum side side)
{
    const double swing = motion->vigour * outward(side);
    const double crook = 0.25 + 0.15 * motion->vigour;
    body->turns[on_side(side, ARM)] =
        angles(0.34 * swing * wave(phase - 0.02) - 0.02, 0, 0.12 * outward(side));
    body->turns[on_side(side, FOREARM)] = angles(0.22 * swing * wave(phase - 0.09) - crook, 0, 0);
    body->turns[on_side(side, SLEEVE)] = angles(0.1 + 0.16 * swing * wave(phase - 0.28), 0, 0);
}

/* Waves run down the tail and grow. The tails are out of step, and part to show from behind. */
static void pose_scarf(pose *body, const clip *motion, double phase, enum side side)
{
    static const struct {
        double lift, veer, twist, delay;
    } TAILS[SIDES] = {{0.05, -0.5, 0.35, 0}, {-0.2, 0.45, -0.45, 0.24}};
    for (int link = 0; link <= SCARF_TIP - SCARF; link++) {
        const double gust = motion->gusts * phase - 0.26 * link - TAILS[side].delay;
        const double size = motion->flutter * (0.45 + 0.25 * link);
        const double ripple = size * wave(gust);
        const double drift = 0.6 * size * wave(phase - 0.17 * link - TAILS[side].delay);
        rotation turn =
            angles(ripple - motion->droop * link, drift, 0.5 * size * wave(gust - 0.25));
        if (link == 0)
            turn = compose(
                angles(TAILS[side].lift - motion->lean, TAILS[side].veer, TAILS[side].twist), turn);
        body->turns[on_side(side, SCARF + link)] = turn;
    }
}

pose pose_at(const clip *motion, double phase)
{
    pose body;
    double thighs[SIDES];
    pose_trunk(&body, motion, phase);
    for (enum side side = LEFT; side < SIDES; side++) {
        thighs[side] = pose_leg(&body, side, motion->foot(side, phase));
        pose_arm(&body, motion, phase, side);
        pose_scarf(&body, motion, phase, side);
    }
    pose_hem(&body, motion, phase, thighs);
    return body;
}
