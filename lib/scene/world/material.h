/* A scene file's materials. */
#ifndef RFX_SCENE_WORLD_MATERIAL_H
#define RFX_SCENE_WORLD_MATERIAL_H

#include "scene/model/model.h"
#include "scene/world/keyed.h"

/* A material as it is written, with its keyframes. */
typedef struct rfx_material_spec rfx_material_spec;

typedef RFX_LIST(const rfx_material_spec *) rfx_material_specs;

/* `node` is a mapping, a colour, or NULL for plain white. One with keyframes joins `varying`. */
const rfx_material *rfx_material_read(const rfx_yaml *yaml, const yaml_node_t *node,
                                      rfx_keyed_values *keyed, rfx_material_specs *varying);

/* The material points to `gradients`, if it has any. */
rfx_material rfx_material_at(const rfx_material_spec *spec, const rfx_scene_time *time,
                             Gradient gradients[RFX_DIRECTIONS]);

#endif
