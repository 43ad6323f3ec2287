/* Leaves out some of a model's parts. A part is a node, with all that hangs from it. */
#ifndef RFX_SCENE_WORLD_HIDE_H
#define RFX_SCENE_WORLD_HIDE_H

#include "scene/model/model.h"

/* The pattern is a name or a glob, in any letter case, and must match. The model gets its own list
 * of instances in `arena`. */
bool rfx_model_hide(rfx_model *model, const char *pattern, rfx_arena *arena, rfx_error *error);

/* The names of the nodes that have a mesh, each once, and then NULL. For free(). */
const char **rfx_model_list_parts(const rfx_model *model, size_t *count, rfx_error *error);

#endif
