#include "scene/world/actor.h"

/* A time that is meant for a frame's may lie just after it as a double. */
#define TIME_EPSILON 1e-9

double rfx_cue_reveal_at(const rfx_cue *cue, const rfx_scene_time *time)
{
    const double now = time->seconds + TIME_EPSILON;
    if (now < rfx_rational_double_or(cue->from, -INFINITY) ||
        now >= rfx_rational_double_or(cue->to, INFINITY))
        return 0;
    rfx_cue values = *cue;
    rfx_scene_settings_store_at(&cue->keyed, &values, time);
    return values.reveal;
}

rfx_actor rfx_actor_at_rest(void)
{
    return (rfx_actor){.outer = RFX_TRS_IDENTITY,
                       .copy = RFX_TRS_IDENTITY,
                       .placement.scale = 1,
                       .fit = RFX_MAT4_IDENTITY};
}

rfx_trs rfx_placement_get_position(const rfx_placement *placement)
{
    return (rfx_trs){rfx_vec4_make(rfx_vec3_from_array(placement->at.coordinates), 1),
                     {0, 0, 0, 1}};
}

rfx_trs rfx_placement_get_rotation_and_scale(const rfx_placement *placement)
{
    return (rfx_trs){{0, 0, 0, (float)placement->scale},
                     rfx_quat_from_euler(placement->turn, placement->tilt, placement->roll)};
}

/* Keyframes of `at` carry the whole script along. */
static rfx_mat4 scripted_frame(const rfx_actor *actor, const rfx_placement *now, double seconds,
                               rfx_vec3 eye)
{
    const rfx_mat4 outer = rfx_trs_to_mat4(actor->outer);
    const rfx_vec3 moved = rfx_mat4_mul_vector(
        &outer, rfx_vec3_sub(rfx_vec3_from_array(now->at.coordinates),
                             rfx_vec3_from_array(actor->placement.at.coordinates)));
    rfx_mat4 frame = rfx_script_frame(&actor->script, seconds, rfx_vec3_sub(eye, moved));
    frame.origin = rfx_vec3_add(frame.origin, moved);
    const rfx_mat4 scale =
        rfx_trs_to_mat4((rfx_trs){{0, 0, 0, actor->outer.position[3]}, {0, 0, 0, 1}});
    return rfx_mat4_mul(&frame, &scale);
}

rfx_mat4 rfx_actor_transform_at(const rfx_actor *actor, const rfx_ground *ground,
                                const rfx_scene_time *time, rfx_vec3 eye)
{
    rfx_placement now = actor->placement;
    rfx_scene_settings_store_at(&now.keyed, &now, time);
    const rfx_ground earlier = {.grids = {.items = ground->grids.items, .count = actor->grounds}};
    rfx_mat4 frame =
        actor->script.count
            ? scripted_frame(actor, &now, time->seconds, eye)
            : rfx_trs_to_mat4(rfx_trs_mul(
                  rfx_trs_mul(actor->outer, rfx_placement_get_position(&now)), actor->copy));
    if (actor->on_ground)
        frame.origin = rfx_ground_raise(&earlier, frame.origin);
    const rfx_mat4 own = rfx_trs_to_mat4(rfx_placement_get_rotation_and_scale(&now));
    frame = rfx_mat4_mul(&frame, &own);
    if (actor->footprint.z == 0)
        return frame;
    const rfx_ground_fit fit = rfx_ground_fit_under(&earlier, &frame, actor->footprint);
    const rfx_mat4 tilt = rfx_mat4_from_trs(rfx_vec3_add(frame.origin, (rfx_vec3){0, fit.rise, 0}),
                                            fit.tilt, (rfx_vec3){1, 1, 1});
    frame.origin = (rfx_vec3){0};
    return rfx_mat4_mul(&tilt, &frame);
}
