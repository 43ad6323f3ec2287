/* assimp takes a cut text STL as whole, and refuses a binary one with padding at its end. */
#ifndef RFX_SCENE_IMPORT_STL_H
#define RFX_SCENE_IMPORT_STL_H

#include "input/bytes.h"

/* The size that the header of a binary STL promises, or 0. */
size_t rfx_stl_binary_size(rfx_bytes file);

bool rfx_stl_fixup(rfx_bytes *file, rfx_error *error);

#endif
