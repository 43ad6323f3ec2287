/* Turns an object's sway, bob, flicker, cue and `mirage` into a modifier of its shapes. */
#include "scene/world/builder.h"

/* A stem one metre tall swings this often each second, and a taller one slower, as a pendulum does.
 */
#define HERTZ_AT_ONE_METRE 0.75

/* A scene with no duration goes on for this long after an object appears, so that it is seen. */
#define SECONDS_SEEN 1

/* The top is the far end from the origin along Y, so what hangs swings at its foot. */
static void set_sway(rfx_modifier *modifier, double sway, const rfx_bounds *bounds, double scale)
{
    const double top = -bounds->low.y > bounds->high.y ? bounds->low.y : bounds->high.y,
                 height = fabs(top) * scale;
    if (sway == 0 || !(height > 0))
        return;
    modifier->reach = (rfx_vec4){0, (float)top, 0, 0};
    modifier->sway = (float)fmin(sway / height, 1);
    modifier->hertz = (float)RFX_CLAMP(HERTZ_AT_ONE_METRE / sqrt(height), 0.15, 1.3);
}

static bool add_cue(rfx_builder *builder, const rfx_cue *cue, rfx_modifier *modifier)
{
    const double cue_start = rfx_rational_double_or(cue->from, 0);
    double *last = &builder->keyed->last_key_time;
    *last =
        fmax(*last, rfx_rational_double_or(cue->to, cue_start > 0 ? cue_start + SECONDS_SEEN : 0));
    modifier->cue = (uint32_t)builder->world->cues.count + 1;
    return RFX_APPEND(builder->world->cues, *cue) || rfx_out_of_memory(builder->yaml->error);
}

bool rfx_builder_add_modifiers(rfx_builder *builder, const rfx_object *object, double scale,
                               rfx_parts_mark from, rfx_parts *parts)
{
    rfx_world *world = builder->world;
    rfx_error *error = builder->yaml->error;
    const bool is_animated = object->sway > 0 || object->bob > 0 || object->flicker > 0,
               forms = object->cue.reveal < 1 || object->cue.keyed.count;
    if (!is_animated && object->mirage && !rfx_object_has_cue(object))
        return true;
    world->has_ambient_motion |= is_animated;
    world->some_ignore_mirage |= !object->mirage;
    const rfx_trs position = rfx_placement_get_position(&object->placement);
    rfx_modifier modifier = {.bob = (float)object->bob,
                             .flicker = (float)object->flicker,
                             .seed = rfx_trs_seed(&position),
                             .ignores_mirage = !object->mirage};
    rfx_bounds bounds = {0};
    if ((object->sway > 0 || forms) && !rfx_parts_measure(parts, from, &bounds, error))
        return false;
    set_sway(&modifier, object->sway, &bounds, scale);
    modifier.radius = forms ? (float)fmax(rfx_bounds_radius(&bounds) * scale, 1e-3) : 0;
    return (!rfx_object_has_cue(object) || add_cue(builder, &object->cue, &modifier)) &&
           rfx_parts_modify(parts, from, modifier, &world->arena, error);
}
