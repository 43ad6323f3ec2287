/* The files of a disk cache: who may read them, what they are called, and which go when it is full.
 *
 * All are in one subfolder of the folder that the user names. Only files with names of our own form
 * are ever replaced or deleted, and no symbolic link is followed.
 */
#ifndef RFX_BASE_CACHE_FOLDER_H
#define RFX_BASE_CACHE_FOLDER_H

#include "base/disk_cache.h"

#include <sys/stat.h>

typedef struct rfx_cache_folder {
    int entries, drafts; /* descriptors of folders; or -1 */
    mode_t mode;         /* of its files */
    gid_t group;
} rfx_cache_folder;

#define RFX_CACHE_FOLDER_INIT ((rfx_cache_folder){.entries = -1, .drafts = -1})

typedef struct rfx_cache_name {
    char text[40];
} rfx_cache_name;

rfx_cache_name rfx_cache_name_of(rfx_disk_key key);

/* Each of these four sets errno if it fails. The first only opens what is there, for reading. */
bool rfx_cache_folder_open(rfx_cache_folder *folder, const char *path);
bool rfx_cache_folder_make(rfx_cache_folder *folder, const char *path);

/* Returns the descriptor of a new file in `drafts`; or -1. */
int rfx_cache_folder_create_draft(const rfx_cache_folder *folder, rfx_cache_name *name);

/* Returns the descriptor of a regular file in `entries`; or -1. */
int rfx_cache_folder_open_file(const rfx_cache_folder *folder, const char *name, int flags,
                               struct stat *status);

/* Counts new entries, and deletes the least recently used if the folder is then too large. */
void rfx_cache_folder_account(const rfx_cache_folder *folder, int64_t added, int64_t max_bytes);

/* The size, rounded up to whole disk blocks. */
int64_t rfx_cache_folder_space_for(int64_t size);

void rfx_cache_folder_close(rfx_cache_folder *folder);

#endif
