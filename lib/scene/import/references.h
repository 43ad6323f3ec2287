/* Lists the files that a model names: buffers, material libraries and textures. It scans the text
 * and does not import, so it also finds unused maps, and works on damaged models. */
#ifndef RFX_SCENE_IMPORT_REFERENCES_H
#define RFX_SCENE_IMPORT_REFERENCES_H

#include "base/list.h"

/* Appends their paths, whether or not they exist. Appends none if `path` is not a model. */
bool rfx_model_list_references(const char *path, rfx_strings *paths, rfx_error *error);

#endif
