/* The in-memory file system that assimp reads: the fixed-up model, and the files it links to. */
#ifndef RFX_SCENE_IMPORT_MEMORY_FS_H
#define RFX_SCENE_IMPORT_MEMORY_FS_H

#include "base/list.h"
#include "media/bytes.h"
#include "scene/import/rlimits.h"

#include <assimp/cfileio.h>

typedef struct rfx_memory_file {
    const char *name;
    rfx_bytes bytes;
} rfx_memory_file;

typedef struct rfx_memory_fs {
    const char *model_path;
    RFX_LIST(rfx_memory_file) files;
    const char *missing; /* the first linked file that was not found */
    rfx_rlimits *limits;
} rfx_memory_fs;

void rfx_memory_fs_init(rfx_memory_fs *fs, const char *model_path, rfx_rlimits *limits);

/* Reads a file that the model names from disk, and raises the limits by its size. */
bool rfx_memory_fs_read_linked(rfx_memory_fs *fs, const char *name, rfx_bytes *file);

/* Neither the name nor the bytes are copied. */
bool rfx_memory_fs_add(rfx_memory_fs *fs, const char *name, rfx_bytes bytes, rfx_error *error);

/* These return the memory of one file, or of all files, to the system. */
void rfx_bytes_drop_pages(rfx_bytes bytes);
void rfx_memory_fs_clear(rfx_memory_fs *fs);

struct aiFileIO rfx_memory_fs_io(rfx_memory_fs *fs);

#endif
