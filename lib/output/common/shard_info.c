#include "output/common/shard_info.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define TRUE_PEAK_MARK "; peaks limited"

rfx_shard_label rfx_shard_info_to_label(const rfx_shard_info *info)
{
    rfx_shard_label label;
    snprintf(label.text, sizeof label.text,
             "rasterfx part %d/%d of film %016" PRIx64 ", which has %" PRId64 " frames at %" PRId64
             "/%" PRId64 "; %" PRId64 " samples, sum %" PRIx64 "%s",
             info->shard.number, info->shard.count, info->fingerprint, info->frames, info->fps.num,
             info->fps.den, info->samples, info->checksum,
             info->has_true_peak_limit ? TRUE_PEAK_MARK : "");
    return label;
}

bool rfx_shard_info_parse(const char *text, rfx_shard_info *info)
{
    enum { FIELDS = 8 };
    info->has_true_peak_limit = strstr(text, TRUE_PEAK_MARK) != NULL;
    /* The widths keep each number, and the products of two, in range. */
    return sscanf(text,
                  "rasterfx part %6d/%6d of film %16" SCNx64 ", which has %10" SCNd64
                  " frames at %9" SCNd64 "/%9" SCNd64 "; %12" SCNd64 " samples, sum %16" SCNx64,
                  &info->shard.number, &info->shard.count, &info->fingerprint, &info->frames,
                  &info->fps.num, &info->fps.den, &info->samples, &info->checksum) == FIELDS &&
           info->shard.number >= 1 && info->shard.number <= info->shard.count &&
           info->frames >= info->shard.count && info->fps.num > 0 && info->fps.den > 0 &&
           info->samples >= 0;
}
