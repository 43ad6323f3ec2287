/* Reading a model file. assimp runs in a child process, with limits on its time and memory: a
 * damaged file can crash or hang it, and that must be no more than an error to us. */
#ifndef RFX_SCENE_IMPORT_IMPORT_H
#define RFX_SCENE_IMPORT_IMPORT_H

#include "base/watch.h"
#include "scene/model/model.h"

typedef enum rfx_model_format {
    RFX_NOT_A_MODEL,
    RFX_GLTF,
    RFX_OBJ,
    RFX_FBX,
    RFX_PLY,
    RFX_STL
} rfx_model_format;

/* By the file's bytes where they tell, else by its name. */
rfx_model_format rfx_model_format_detect(rfx_bytes file, const char *path);

/* `model` is empty. Textures are loaded too, and one that is missing gets a note. Frees `file`,
 * as early as it can. After a failure too, free the model's arena. */
bool rfx_model_import(rfx_bytes file, const char *path, const rfx_watch *watch, rfx_model *model,
                      rfx_error *error);

#endif
