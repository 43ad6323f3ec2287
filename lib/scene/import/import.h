/* Reads a model file. A damaged one can crash or hang assimp, so assimp runs in a child process
 * with limits on its time and memory. */
#ifndef RFX_SCENE_IMPORT_IMPORT_H
#define RFX_SCENE_IMPORT_IMPORT_H

#include "base/monitor.h"
#include "scene/model/model.h"

typedef enum rfx_model_format {
    RFX_NOT_A_MODEL,
    RFX_GLTF,
    RFX_OBJ,
    RFX_FBX,
    RFX_PLY,
    RFX_STL
} rfx_model_format;

/* Goes by the file's contents if they tell, and otherwise by its extension. */
rfx_model_format rfx_model_format_detect(rfx_bytes file, const char *path);

/* Also loads the textures, and frees `file`. Free the model's arena even after a failure. */
bool rfx_model_import(rfx_bytes file, const char *path, rfx_texture_options options,
                      const rfx_monitor *monitor, rfx_model *model, rfx_error *error);

#endif
