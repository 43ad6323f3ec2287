/* The files that assimp may open: those that we have mended, and the model's companions. */
#ifndef RFX_SCENE_IMPORT_MEMORY_FS_H
#define RFX_SCENE_IMPORT_MEMORY_FS_H

#include "base/list.h"
#include "input/bytes.h"
#include "scene/import/rlimits.h"

#include <assimp/cfileio.h>

typedef struct rfx_memory_file {
    const char *name;
    rfx_bytes bytes;
} rfx_memory_file;

typedef struct rfx_memory_fs {
    const char *model_path;
    RFX_LIST(rfx_memory_file) files;
    const char *missing; /* the first companion that could not be found */
    rfx_rlimits *limits;
} rfx_memory_fs;

void rfx_memory_fs_init(rfx_memory_fs *fs, const char *model_path, rfx_rlimits *limits);

/* Also raises the allowance. */
bool rfx_memory_fs_read_linked(rfx_memory_fs *fs, const char *name, rfx_bytes *file);

/* Neither the name nor the bytes are copied. */
bool rfx_memory_fs_add(rfx_memory_fs *fs, const char *name, rfx_bytes bytes, rfx_error *error);

/* These hand the memory of one file, or of all that are shelved, back to the system. */
void rfx_bytes_drop_pages(rfx_bytes bytes);
void rfx_memory_fs_clear(rfx_memory_fs *fs);

struct aiFileIO rfx_memory_fs_io(rfx_memory_fs *fs);

#endif
