/* An image sequence: a file per frame. Frames are written to a hidden folder, and moved into place
 * together on commit. */
#ifndef RFX_OUTPUT_COMMON_SEQUENCE_H
#define RFX_OUTPUT_COMMON_SEQUENCE_H

#include "base/folder_cache.h"
#include "base/folders.h"
#include "base/monitor.h"
#include "output/common/shard_info.h"

typedef struct rfx_sequence {
    const char *name; /* as the user gave it */
    rfx_pattern pattern;
    int64_t frames;              /* in the whole clip */
    int64_t first, end;          /* the frames that are written: all, or one shard's */
    const rfx_shard_info *shard; /* or NULL */
    bool has_leftovers; /* an earlier render left frames after our last; a commit removes them */
    char *temp_folder;  /* the hidden folder, with its slash */
    rfx_made_folders made_folders;
    _Atomic int64_t size;
    _Atomic uint64_t checksum; /* of the frames written so far, in any order */
} rfx_sequence;

/* Checks that it can be written, and writes nothing. An earlier render's frames after our last are
 * an error, unless it may `replace` them. `folders` may be NULL. */
bool rfx_sequence_init(rfx_sequence *sequence, const char *name, int64_t frames, bool replace,
                       rfx_folder_cache *folders, rfx_error *error);

/* Writes only this shard's frames, and a label beside them. Call it before the first write. */
void rfx_sequence_set_shard(rfx_sequence *sequence, const rfx_shard_info *shard);

/* After a failure too, call rfx_sequence_discard. */
bool rfx_sequence_open(rfx_sequence *sequence, rfx_error *error);

/* From any thread. A shard's frames are counted from its own first. */
bool rfx_sequence_write(rfx_sequence *sequence, int64_t frame, const void *bytes, size_t size,
                        const rfx_monitor *monitor, rfx_error *error);

/* After the last write: waits until the frames are on the disk. */
bool rfx_sequence_sync(const rfx_sequence *sequence, const rfx_monitor *monitor, rfx_error *error);

bool rfx_sequence_commit(rfx_sequence *sequence, rfx_error *error);

/* Removes the frames that were not committed, and the folders that were made for them. */
void rfx_sequence_discard(rfx_sequence *sequence);

#endif
