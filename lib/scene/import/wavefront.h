/* Normalizes OBJ and MTL text, of which assimp reads only some spellings. */
#ifndef RFX_SCENE_IMPORT_WAVEFRONT_H
#define RFX_SCENE_IMPORT_WAVEFRONT_H

#include "media/bytes.h"

/* Replaces `file` with a copy that has no byte-order mark, indents, trailing comments or trailing
 * spaces, and has LF line endings and 0.5 for .5. */
bool rfx_wavefront_fixup(rfx_bytes *file, rfx_error *error);

#endif
