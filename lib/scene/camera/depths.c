#include "scene/camera/depths.h"

#include "scene/maths/scalar.h"

/* A camera with less clearance than the first is near, however shallow a mirage it is given. Under
 * the default mirage, one with more than the second is far. */
#define NEAR_CLEARANCE 20.0
#define FAR_CLEARANCE 36.0

/* Depths that were asked for stay put until next to nothing shows: at so many dissolve distances,
 * or so far into the wobble. */
#define HIDING_DISSOLVES 2.0
#define HIDING_WOBBLE_DEPTH 40.0

/* The share of a fog's last depth at which it hides nearly all. */
#define HIDING_FOG_SHARE 0.8

/* The near plane is at most this share of the target's depth. With a --unit it stays at its usual
 * depth for as long as it can. */
#define NEAR_SHARE 0.001
#define NEAR_SHARE_WITH_UNIT 0.25

/* Room past the world's bounds, for what walks out of them. */
#define FAR_MARGIN 4.0

/* Adds something that hides the view at `clearances`, and leaves it whole up to `clear`. */
static void add_limit(rfx_depth_start *start, rfx_depth_range clearances, double clear)
{
    start->clearances.nearest = fmin(start->clearances.nearest, clearances.nearest);
    start->clearances.farthest = fmin(start->clearances.farthest, clearances.farthest);
    start->lead = fmin(start->lead, fmax(clear, 0));
}

static rfx_depth_range hiding_at(double depth)
{
    return (rfx_depth_range){fmax(depth, NEAR_CLEARANCE), fmax(1.5 * depth, FAR_CLEARANCE)};
}

rfx_depth_start rfx_depth_start_for_mirage(const rfx_scene_options *options, double wobble,
                                           double dissolve)
{
    rfx_depth_start start = {{INFINITY, INFINITY}, INFINITY};
    if (dissolve > 0)
        add_limit(
            &start,
            hiding_at(rfx_rational_is_set(options->dissolve) ? HIDING_DISSOLVES * dissolve : 0),
            dissolve * RFX_DISSOLVE_START);
    /* A dissolve hides things long before the wobble does. */
    if (wobble > 0)
        add_limit(&start, hiding_at(dissolve > 0 ? INFINITY : wobble + HIDING_WOBBLE_DEPTH),
                  wobble);
    const rfx_look_options *look = &options->look;
    const bool lit = look->name != RFX_LOOK_PLAIN;
    if (lit && look->fog_strength > 0)
        add_limit(&start, hiding_at(look->fog.to), (look->fog.from + look->fog.to) / 2);
    const double fog_end = fmax(look->far_fog.to, NEAR_CLEARANCE / HIDING_FOG_SHARE);
    if (lit && look->far_fog.given && look->far_fog.to > 0)
        add_limit(&start, (rfx_depth_range){HIDING_FOG_SHARE * fog_end, fog_end},
                  look->far_fog.from);
    return start;
}

rfx_depth_start rfx_depth_start_for_shadows(double shadow_distance)
{
    return (rfx_depth_start){{shadow_distance / 2, shadow_distance * 0.75}, shadow_distance / 2};
}

double rfx_depth_start_farness(const rfx_depth_start *start, double clearance)
{
    const rfx_depth_range range = start->clearances;
    if (clearance <= range.nearest)
        return 0;
    if (clearance >= range.farthest)
        return 1;
    return rfx_smoothstep((clearance - range.nearest) / (range.farthest - range.nearest));
}

double rfx_depth_start_at(const rfx_depth_start *start, double target, double farness)
{
    return fmax(target - start->lead, 0) * farness;
}

rfx_depth_range rfx_clipping_planes(const rfx_scene_options *options, double target, double extent)
{
    const double share = rfx_rational_is_set(options->unit) ? NEAR_SHARE_WITH_UNIT : NEAR_SHARE;
    return (rfx_depth_range){target > 0 ? fmin(target * share, RFX_NEAR_PLANE) : RFX_NEAR_PLANE,
                             fmax(FAR_MARGIN * fmax(target, extent), RFX_FAR_PLANE)};
}
