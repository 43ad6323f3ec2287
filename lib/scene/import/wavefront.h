/* OBJ and MTL text, as people and exporters really write it. */
#ifndef RFX_SCENE_IMPORT_WAVEFRONT_H
#define RFX_SCENE_IMPORT_WAVEFRONT_H

#include "input/bytes.h"

/* Replaces `file` with a copy that assimp reads rightly: no byte-order mark, indent, trailing
 * comment or space, plain line ends, and a zero before each number's bare point. */
bool rfx_wavefront_fixup(rfx_bytes *file, rfx_error *error);

#endif
