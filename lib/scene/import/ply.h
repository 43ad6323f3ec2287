/* assimp trusts a PLY's header: on a truncated file it hangs, aborts or invents faces. It also
 * ignores the colours of faces. */
#ifndef RFX_SCENE_IMPORT_PLY_H
#define RFX_SCENE_IMPORT_PLY_H

#include "base/list.h"
#include "media/bytes.h"
#include "scene/maths/vector.h"

/* The sRGB colour, from 0 to 1, of each face after triangulation. Empty if they have none. */
typedef RFX_LIST(rfx_vec4) rfx_ply_faces;

/* Fails if the file has no faces, or less data than its header declares. */
bool rfx_ply_fixup(rfx_bytes *file, rfx_ply_faces *faces, rfx_error *error);

#endif
