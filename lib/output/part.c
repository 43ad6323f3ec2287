#include "output/part.h"

#include <inttypes.h>
#include <stdio.h>

rfx_label rfx_label_of(const rfx_part *part)
{
    rfx_label label;
    snprintf(label.text, sizeof label.text,
             "rasterfx part %d/%d of film %016" PRIx64 ", which has %" PRId64 " frames at %" PRId64
             "/%" PRId64 "; %" PRId64 " samples, sum %" PRIx64,
             part->shard.number, part->shard.count, part->fingerprint, part->frames, part->fps.num,
             part->fps.den, part->samples, part->checksum);
    return label;
}

bool rfx_read_label(const char *text, rfx_part *part)
{
    enum { FIELDS = 8 };
    /* The widths keep each number, and the products of two, in range. */
    return sscanf(text,
                  "rasterfx part %6d/%6d of film %16" SCNx64 ", which has %10" SCNd64
                  " frames at %9" SCNd64 "/%9" SCNd64 "; %12" SCNd64 " samples, sum %16" SCNx64,
                  &part->shard.number, &part->shard.count, &part->fingerprint, &part->frames,
                  &part->fps.num, &part->fps.den, &part->samples, &part->checksum) == FIELDS &&
           part->shard.number >= 1 && part->shard.number <= part->shard.count &&
           part->frames >= part->shard.count && part->fps.num > 0 && part->fps.den > 0 &&
           part->samples >= 0;
}

int64_t rfx_shard_start(rfx_shard shard, int64_t all)
{
    return all * (shard.number - 1) / shard.count;
}

int64_t rfx_shard_frames(rfx_shard shard, int64_t all)
{
    return all * shard.number / shard.count - rfx_shard_start(shard, all);
}
