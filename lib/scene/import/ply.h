/* assimp trusts a PLY's header: on a truncated file it hangs, aborts or invents faces. */
#ifndef RFX_SCENE_IMPORT_PLY_H
#define RFX_SCENE_IMPORT_PLY_H

#include "media/bytes.h"

/* Fails if the file has no faces, or less data than its header declares. May set `warning`. */
bool rfx_ply_fixup(rfx_bytes *file, const char **warning, rfx_error *error);

#endif
