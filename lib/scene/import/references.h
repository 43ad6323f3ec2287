/* The files that a model names: buffers, material libraries and textures. They are found without
 * importing it, so the maps that we do not draw count too, and so do those of a damaged model. */
#ifndef RFX_SCENE_IMPORT_REFERENCES_H
#define RFX_SCENE_IMPORT_REFERENCES_H

#include "base/list.h"

/* Adds their paths, whether or not they exist. A file that is no model names none. */
bool rfx_model_list_references(const char *path, rfx_texts *paths, rfx_error *error);

#endif
