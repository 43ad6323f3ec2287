/* assimp trusts a PLY's header: on a cut file it hangs, aborts or invents faces. */
#ifndef RFX_SCENE_IMPORT_PLY_H
#define RFX_SCENE_IMPORT_PLY_H

#include "input/bytes.h"

/* Refuses a file that lacks faces, or anything that its header promises. May set `warning`. */
bool rfx_ply_fixup(rfx_bytes *file, const char **warning, rfx_error *error);

#endif
