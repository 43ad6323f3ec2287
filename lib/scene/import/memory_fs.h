/* The files that assimp may open: those that we have mended, and the model's companions. */
#ifndef RFX_SCENE_IMPORT_MEMORY_FS_H
#define RFX_SCENE_IMPORT_MEMORY_FS_H

#include "base/list.h"
#include "input/bytes.h"
#include "scene/import/rlimits.h"

#include <assimp/cfileio.h>

typedef struct rfx_shelved {
    const char *name;
    rfx_bytes bytes;
} rfx_shelved;

typedef struct rfx_shelf {
    const char *model_path;
    RFX_LIST(rfx_shelved) files;
    const char *missing; /* the first companion that could not be found */
    rfx_allowance allowance;
} rfx_shelf;

/* Also raises the allowance. */
bool rfx_read_companion(rfx_shelf *shelf, const char *name, rfx_bytes *file);

/* Neither the name nor the bytes are copied. */
bool rfx_shelf_put(rfx_shelf *shelf, const char *name, rfx_bytes bytes, rfx_error *error);

/* These hand the memory of one file, or of all that are shelved, back to the system. */
void rfx_drop_pages(rfx_bytes bytes);
void rfx_shelf_clear(rfx_shelf *shelf);

struct aiFileIO rfx_shelf_files(rfx_shelf *shelf);

#endif
