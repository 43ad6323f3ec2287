/* One entry of a scene file's `objects`, as it is written. */
#ifndef RFX_SCENE_WORLD_OBJECT_H
#define RFX_SCENE_WORLD_OBJECT_H

#include "scene/world/actor.h"
#include "scene/world/primitive.h"

typedef enum rfx_object_kind {
    RFX_SHAPE_OBJECT,
    RFX_MODEL_OBJECT,
    RFX_USE_OBJECT,
    RFX_GROUP_OBJECT,
    RFX_OBJECT_KINDS
} rfx_object_kind;

typedef enum rfx_alignment { RFX_ALIGN_UPRIGHT, RFX_ALIGN_GROUND } rfx_alignment;

/* Each is a quarter turn on from the last. */
typedef enum rfx_front { RFX_FRONT_Z, RFX_FRONT_X, RFX_FRONT_MINUS_Z, RFX_FRONT_MINUS_X } rfx_front;

typedef struct rfx_object {
    const yaml_node_t *node;
    rfx_object_kind kind;
    const yaml_node_t *body; /* the value of the key that names its kind */
    const yaml_node_t *material, *repeat, *scatter, *path, *steps, *animation, *idle, *hide,
        *drift; /* each may be NULL */

    rfx_placement placement;
    rfx_cue cue;
    bool ground, on_ground, mirage;
    rfx_alignment align;
    double sway, bob, flicker;
    rfx_primitive primitive;
    double height; /* 0 keeps a model's own size */
    rfx_up_axis up;
    double speed, stride; /* 0 to derive them from the clip */
    bool closed;
    rfx_front front;
} rfx_object;

/* `nested` is set inside a thing, a copy or something that moves, where the world position is not
 * known. */
bool rfx_object_read(const rfx_yaml *yaml, const yaml_node_t *node, bool nested,
                     rfx_keyed_values *keyed, rfx_object *object);

/* Fails if `node` is a list or a mapping. It may be NULL. */
bool rfx_object_expect_name(const rfx_yaml *yaml, const yaml_node_t *node, const char *what);

static inline bool rfx_object_is_copied(const rfx_object *object)
{
    return object->repeat || object->scatter;
}

static inline bool rfx_object_has_script(const rfx_object *object)
{
    return object->path || object->steps;
}

/* Whether it is a model that is posed for each frame. */
static inline bool rfx_object_is_posed(const rfx_object *object)
{
    return object->kind == RFX_MODEL_OBJECT && (rfx_object_has_script(object) || object->animation);
}

static inline bool rfx_object_is_actor(const rfx_object *object)
{
    return rfx_object_has_script(object) || object->animation || object->placement.keyed.count;
}

static inline bool rfx_object_has_cue(const rfx_object *object)
{
    const rfx_cue *cue = &object->cue;
    return rfx_rational_is_set(cue->from) || rfx_rational_is_set(cue->to) || cue->reveal < 1 ||
           cue->keyed.count;
}

#endif
