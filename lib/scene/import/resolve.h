/* Finding the files that a model names: its buffers, materials and textures. */
#ifndef RFX_SCENE_IMPORT_RESOLVE_H
#define RFX_SCENE_IMPORT_RESOLVE_H

#include "base/path.h"

/* Tries `name` from the model's folder as it stands, then percent-decoded and with \ as /, and
 * last the bare file name beside the model, in any letter case. Only plain files count. */
bool rfx_model_resolve_path(const char *model_path, const char *name, rfx_path *found);

#endif
