/* A file per frame. Frames gather in a hidden folder, and move into place together on commit. */
#ifndef RFX_OUTPUT_COMMON_SEQUENCE_H
#define RFX_OUTPUT_COMMON_SEQUENCE_H

#include "base/folder_cache.h"
#include "base/watch.h"
#include "output/common/shard_info.h"

typedef struct rfx_sequence {
    const char *name; /* as the user gave it */
    rfx_pattern pattern;
    int64_t frames;             /* in the whole film */
    const rfx_shard_info *part; /* if only that is written; set after init */
    bool has_leftovers; /* an earlier render's frames past our last, which a commit removes */
    char *drafts;       /* the hidden folder, with its slash */
    size_t made_folder; /* the length of the outermost folder that we made, or 0 */
    _Atomic int64_t size;
    _Atomic uint64_t checksum; /* of the frames written so far, in any order */
} rfx_sequence;

/* Touches nothing. Refuses to leave an earlier render's frames after ours, unless it may `replace`
 * them. `folders` may be NULL. */
bool rfx_sequence_init(rfx_sequence *sequence, const char *name, int64_t frames, bool replace,
                       rfx_folder_cache *folders, rfx_error *error);

/* Whether the sequence would write or remove the file at `path`. */
bool rfx_sequence_touches(const rfx_sequence *sequence, const char *path);

/* After a failure too, call rfx_sequence_discard. */
bool rfx_sequence_open(rfx_sequence *sequence, rfx_error *error);

/* From any thread. A part's frames count from its own first. */
bool rfx_sequence_write(rfx_sequence *sequence, int64_t frame, const void *bytes, size_t size,
                        const rfx_watch *watch, rfx_error *error);

/* After the last write: waits until the frames are on the disk. */
bool rfx_sequence_sync(const rfx_sequence *sequence, const rfx_watch *watch, rfx_error *error);

bool rfx_sequence_commit(rfx_sequence *sequence, rfx_error *error);

/* Removes the frames that were not committed, and the folders that were made for them. */
void rfx_sequence_discard(rfx_sequence *sequence);

#endif
