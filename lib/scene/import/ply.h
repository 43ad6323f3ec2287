/* assimp trusts a PLY's header: on a cut file it hangs, aborts or invents faces. */
#ifndef RFX_SCENE_IMPORT_PLY_H
#define RFX_SCENE_IMPORT_PLY_H

#include "input/bytes.h"

/* Whether the file holds all that its header promises, and faces among it. */
bool rfx_check_ply(rfx_bytes file, rfx_error *error);

#endif
