/* assimp accepts a truncated text STL, and rejects a binary one with trailing padding. */
#ifndef RFX_SCENE_IMPORT_STL_H
#define RFX_SCENE_IMPORT_STL_H

#include "media/bytes.h"

/* The file size that a binary STL's header implies, or 0. */
size_t rfx_stl_binary_size(rfx_bytes file);

bool rfx_stl_fixup(rfx_bytes *file, rfx_error *error);

#endif
