/* Decoding an imported model's images. */
#ifndef RFX_SCENE_IMPORT_TEXTURES_H
#define RFX_SCENE_IMPORT_TEXTURES_H

#include "base/watch.h"
#include "scene/model/model.h"

/* Gives each material its texture and settles its alpha mode. An image that is missing or
 * unreadable gets a note, and its materials go without. */
bool rfx_model_load_textures(rfx_model *model, const char *path, const rfx_watch *watch,
                             rfx_error *error);

#endif
