/* A scene file's materials: a colour, times a gradient for each direction of face. */
#ifndef RFX_SCENE_WORLD_MATERIAL_H
#define RFX_SCENE_WORLD_MATERIAL_H

#include "param/yaml.h"
#include "scene/model/model.h"

/* `node` is a colour, a mapping, or NULL for white. */
const rfx_material *rfx_material_read(const rfx_yaml *yaml, const yaml_node_t *node,
                                      rfx_arena *arena);

#endif
