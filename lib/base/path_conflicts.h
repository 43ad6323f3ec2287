/* Finds a file that is written and also read, or written twice, however its paths are spelled. */
#ifndef RFX_BASE_PATH_CONFLICTS_H
#define RFX_BASE_PATH_CONFLICTS_H

#include "base/file_info.h"
#include "base/folder_cache.h"

typedef enum rfx_path_role { RFX_PATH_OUTPUT, RFX_PATH_REFERENCE, RFX_PATH_INPUT } rfx_path_role;

/* One use of a path. */
typedef struct rfx_path_use {
    const char *path; /* "-" is standard input or output */
    rfx_path_role role;
    bool is_sequence;  /* the path is a pattern */
    int64_t frames;    /* of that sequence, or 0 for any number */
    int shard;         /* from 1, or 0. Different shards may write one sequence. */
    const char *place; /* in a batch, its job's place in the file; else NULL */
} rfx_path_use;

typedef struct rfx_path_conflicts {
    rfx_folder_cache *folders;
    rfx_arena arena;
    RFX_LIST(struct rfx_path_entry) entries;
} rfx_path_conflicts;

/* The cache is borrowed. */
rfx_path_conflicts rfx_path_conflicts_init(rfx_folder_cache *folders);
void rfx_path_conflicts_free(rfx_path_conflicts *conflicts);

/* The place is borrowed, and a NULL path adds nothing. `info` is the file's, or NULL. */
bool rfx_path_conflicts_add(rfx_path_conflicts *conflicts, rfx_path_use use,
                            const rfx_file_info *info, rfx_error *error);

/* Fails on the first conflict. Uses within one batch job are skipped: the job checks those. */
bool rfx_path_conflicts_check(rfx_path_conflicts *conflicts, rfx_error *error);

#endif
