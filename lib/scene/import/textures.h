/* Decodes an imported model's images into its materials' textures. */
#ifndef RFX_SCENE_IMPORT_TEXTURES_H
#define RFX_SCENE_IMPORT_TEXTURES_H

#include "scene/import/omissions.h"
#include "scene/model/model.h"

/* Also settles each alpha mode. A bad or missing image is only a note, and its map is dropped. */
bool rfx_model_load_textures(rfx_model *model, const char *path, rfx_texture_options options,
                             const rfx_monitor *monitor, rfx_omissions *omissions,
                             rfx_error *error);

#endif
