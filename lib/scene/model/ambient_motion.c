#include "scene/model/ambient_motion.h"

#include "base/common.h"
#include "base/maths.h"
#include "scene/maths/scalar.h"

#include <string.h>

/* A copy takes at least this long to grow or to shrink. */
#define SHORTEST_FADE 0.35

/* Within 0.001 of a sine. It is called for every leaf in every frame, where SLEEF's is too slow. */
static double wave(double turns)
{
    const double t = 1 - 2 * rfx_fract(turns), parabola = 4 * t * (1 - fabs(t));
    return parabola * (0.775 + 0.225 * fabs(parabola));
}

static double turns_at(const rfx_ambient_loop *loop, double hertz)
{
    return fmax(floor(hertz * loop->seconds + 0.5), 1) * loop->lap;
}

static uint32_t mix_bits(uint32_t bits)
{
    bits = (bits ^ bits >> 15) * 0x9e3779b1u;
    bits = (bits ^ bits >> 13) * 0x85ebca6bu;
    return bits ^ bits >> 16;
}

/* From 0 up to 1. */
static double next_random(uint32_t *state)
{
    return (*state = mix_bits(*state + 0x9e3779b9u)) * 0x1p-32;
}

/* At about that frequency, with a pace and a phase of its own. */
static double random_wave(const rfx_ambient_loop *loop, double hertz, uint32_t *state)
{
    const double turns = turns_at(loop, hertz * (0.8 + 0.4 * next_random(state)));
    return wave(turns + next_random(state));
}

uint32_t rfx_trs_seed(const rfx_trs *transform)
{
    uint32_t words[sizeof *transform / sizeof(uint32_t)], seed = 0;
    memcpy(words, transform, sizeof words);
    RFX_EACH (word, words, RFX_COUNT(words))
        seed = mix_bits(seed + *word);
    return seed;
}

rfx_vec3 rfx_ambient_sway(const rfx_ambient_loop *loop, rfx_vec3 root, double hertz, uint32_t seed)
{
    const rfx_vec3 wind = loop->wind, aside = {wind.z, 0, -wind.x};
    const double downwind = rfx_vec3_dot(root, wind), across = rfx_vec3_dot(root, aside);
    const double gust = 0.5 + 0.3 * wave(turns_at(loop, 1.0 / 6) - downwind / 26 + across / 90) +
                        0.2 * wave(turns_at(loop, 1.0 / 2.4) - downwind / 13 - across / 40 + 0.3);
    const double along = 0.65 * gust + (0.1 + 0.25 * gust) * random_wave(loop, hertz, &seed);
    const double flutter = (0.08 + 0.17 * gust) * random_wave(loop, 0.7 * hertz, &seed);
    rfx_vec3 offset = rfx_vec3_add_scaled(rfx_vec3_scale(wind, along), aside, flutter);
    /* A branch that points downwind can only nod. */
    offset.y = flutter;
    return offset;
}

double rfx_ambient_bob(const rfx_ambient_loop *loop, uint32_t seed)
{
    const double swell = random_wave(loop, 0.33, &seed);
    return 0.8 * swell + 0.2 * random_wave(loop, 0.75, &seed);
}

double rfx_ambient_flicker(const rfx_ambient_loop *loop, uint32_t seed)
{
    static const double hertz[] = {0.9, 3.1, 7.3}, shares[] = {0.22, 0.17, 0.11};
    double level = 0.5;
    for (size_t i = 0; i < RFX_COUNT(hertz); i++)
        level += shares[i] * random_wave(loop, hertz[i], &seed);
    return level;
}

/* Short waves beat faster, as on deep water, though all are slowed to suit a calm lake. */
void rfx_ambient_waves(const rfx_ambient_loop *loop, double unit, Wave waves[RFX_WAVES])
{
    static const double headings[RFX_WAVES] = {0.21, -0.17, 0.11, -0.23, 0.18, -0.06, 0.27};
    double length = 8;
    for (int i = 0; i < RFX_WAVES; i++, length *= 0.58) {
        const double c = rfx_cos(headings[i]), s = rfx_sin(headings[i]), frequency = unit / length;
        waves[i] = (Wave){(float)((loop->wind.x * c + loop->wind.z * s) * frequency),
                          (float)((loop->wind.z * c - loop->wind.x * s) * frequency),
                          (float)rfx_fract(0.37 * i - turns_at(loop, 0.6 / sqrt(length))),
                          (float)frequency};
    }
}

/* Moves a coordinate and wraps it round its side of the area, and lowers `seconds_left` to the time
 * from or to the nearer end. */
static double wrap_in_area(double start, double speed, double age, double side,
                           double *seconds_left)
{
    if (speed == 0 || side <= 0)
        return start + speed * age;
    const double along = side * rfx_fract((start + speed * age) / side + 0.5);
    *seconds_left = fmin(*seconds_left, fmin(along, side - along) / fabs(speed));
    return along - side / 2;
}

rfx_trs rfx_ambient_drift(const rfx_ambient_loop *loop, const rfx_drift *drift, rfx_trs rest)
{
    uint32_t seed = rfx_trs_seed(&rest);
    const double age = loop->seconds * (rfx_fract(loop->lap + next_random(&seed)) - 0.5);
    const rfx_vec3 in_world =
        rfx_vec3_scale(rfx_vec3_add_scaled(drift->velocity, loop->wind, drift->downwind),
                       0.8 + 0.4 * next_random(&seed));
    const rfx_vec3 velocity = rfx_mat4_mul_vector(&drift->from_world, in_world),
                   start = rfx_mat4_mul_point(&drift->from_world, rfx_vec4_xyz(rest.position));
    double seconds_left = loop->seconds / 2 - fabs(age);
    rfx_vec3 at = {0, wrap_in_area(start.y, velocity.y, age, drift->area.y, &seconds_left), 0};
    at.z = wrap_in_area(start.z, velocity.z, age, drift->area.z, &seconds_left);
    /* Each keeps to its own side of a clear strip. */
    const double middle =
        drift->clear > 0 ? copysign((drift->area.x + drift->clear) / 4, start.x) : 0;
    at.x =
        middle + wrap_in_area(start.x - middle, velocity.x, age,
                              drift->clear > 0 ? (drift->area.x - drift->clear) / 2 : drift->area.x,
                              &seconds_left);
    at = rfx_mat4_mul_point(&drift->to_world, at);

    /* Small things wander from side to side, and large ones hold their course. */
    const double speed = rfx_vec3_length(in_world);
    const double wander = 0.3 * fmin(speed, 1) / (1 + 4 * drift->size);
    at.x += wander * random_wave(loop, 0.3, &seed);
    at.y += wander * random_wave(loop, 0.45, &seed) * (drift->area.y > 0 ? 0.4 : 0);
    at.z += wander * random_wave(loop, 0.25, &seed);
    for (int axis = 0; drift->tumble > 0 && axis < 3; axis += 2) {
        const double half = drift->tumble * random_wave(loop, 0.5, &seed) / 2;
        rfx_vec4 turn = {0, 0, 0, (float)wave(half + 0.25)};
        turn[axis] = (float)wave(half);
        rest.rotation = rfx_quat_mul(turn, rest.rotation);
    }
    const double fade = fmin(fmax(drift->size / speed, SHORTEST_FADE), loop->seconds / 4);
    const double grown = fmin(seconds_left / fade, 1);
    return (rfx_trs){rfx_vec4_make(at, rest.position[3] * grown * (2 - grown)), rest.rotation};
}
