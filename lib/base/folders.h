/* Folders that are made for outputs, and removed again if nothing was written into them. */
#ifndef RFX_BASE_FOLDERS_H
#define RFX_BASE_FOLDERS_H

#include "base/list.h"
#include "base/path.h"

#include <pthread.h>

/* Any thread may add to it. */
typedef struct rfx_made_folders {
    pthread_mutex_t lock;
    rfx_strings paths; /* parents first */
} rfx_made_folders;

void rfx_made_folders_init(rfx_made_folders *made);

/* Makes the missing folders on the way to a file. */
bool rfx_made_folders_add(rfx_made_folders *made, const char *path, rfx_error *error);

/* Also removes those that are empty. */
void rfx_made_folders_free(rfx_made_folders *made);

/* Like rfx_atomic_file_check, for a file whose missing folders will be made. */
bool rfx_check_file_in_new_folder(const char *path, rfx_error *error);

#endif
