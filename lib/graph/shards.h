/* Shares a film out among shards, so that the costliest is as cheap as it can be. */
#ifndef RFX_GRAPH_SHARDS_H
#define RFX_GRAPH_SHARDS_H

#include "graph/segments.h"
#include "param/param.h"

/* Finds the run of segments that a shard has, which may be empty. If frames stand alone, a shard
 * may start or end within a segment, and that segment is then cut in two. */
bool rfx_segments_find_shard(rfx_segments *segments, rfx_shard shard, bool frames_stand_alone,
                             size_t *first, size_t *count, rfx_error *error);

#endif
