/* Finds a file that a model names: a buffer, a material library or a texture. */
#ifndef RFX_SCENE_IMPORT_RESOLVE_H
#define RFX_SCENE_IMPORT_RESOLVE_H

#include "base/path.h"

/* Tries `name` relative to the model, then percent-decoded and with \ as /, then the bare file name
 * beside the model in any letter case. Only regular files match. */
bool rfx_model_resolve_path(const char *model_path, const char *name, rfx_path *found);

#endif
