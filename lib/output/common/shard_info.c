#include "output/common/shard_info.h"

#include "base/hash.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define CHECKSUM_MARK ", sum "
#define RANGE_MARK "; frames "
#define CHOSEN_LEVEL_MARK "; level chosen"
#define TRUE_PEAK_MARK "; peaks limited"
#define NO_EDIT_LIST_MARK "; no edit list"

/* A MOV holds its comment twice. */
enum { CHECKSUM_DIGITS = 16, MOST_LABELS = 2 };

rfx_shard_label rfx_shard_info_to_label(const rfx_shard_info *info)
{
    rfx_shard_label label;
    snprintf(label.text, sizeof label.text,
             "rasterfx part %d/%d of film %016" PRIx64 ", which has %" PRId64 " frames at %" PRId64
             "/%" PRId64 "; %" PRId64 " samples" CHECKSUM_MARK "%016" PRIx64 RANGE_MARK "%" PRId64
             " up to %" PRId64 " as %s, header %d%s%s%s",
             info->shard.number, info->shard.count, info->fingerprint, info->frames, info->fps.num,
             info->fps.den, info->samples, info->checksum, info->first, info->end, info->format,
             info->header_size, info->keeps_level ? CHOSEN_LEVEL_MARK : "",
             info->has_true_peak_limit ? TRUE_PEAK_MARK : "",
             info->omits_edit_list ? NO_EDIT_LIST_MARK : "");
    return label;
}

/* Version 0.1 gave each shard an equal share of the frames. */
static bool parse_range(const char *text, rfx_shard_info *info)
{
    enum { FIELDS = 4 };
    const char *range = strstr(text, RANGE_MARK);
    info->is_from_0_1 = !range;
    if (range)
        return sscanf(range, RANGE_MARK "%10" SCNd64 " up to %10" SCNd64 " as %7[^,], header %7d",
                      &info->first, &info->end, info->format, &info->header_size) == FIELDS &&
               info->header_size >= 0 && info->first >= 0 && info->first <= info->end &&
               info->end <= info->frames;
    info->first = info->frames * (info->shard.number - 1) / info->shard.count;
    info->end = info->frames * info->shard.number / info->shard.count;
    return info->first < info->end;
}

bool rfx_shard_info_parse(const char *text, rfx_shard_info *info)
{
    enum { FIELDS = 8 };
    *info = (rfx_shard_info){.keeps_level = strstr(text, CHOSEN_LEVEL_MARK) != NULL,
                             .has_true_peak_limit = strstr(text, TRUE_PEAK_MARK) != NULL,
                             .omits_edit_list = strstr(text, NO_EDIT_LIST_MARK) != NULL};
    /* The widths keep each number, and the products of two, in range. */
    return sscanf(text,
                  "rasterfx part %6d/%6d of film %16" SCNx64 ", which has %10" SCNd64
                  " frames at %9" SCNd64 "/%9" SCNd64 "; %12" SCNd64 " samples" CHECKSUM_MARK
                  "%16" SCNx64,
                  &info->shard.number, &info->shard.count, &info->fingerprint, &info->frames,
                  &info->fps.num, &info->fps.den, &info->samples, &info->checksum) == FIELDS &&
           info->shard.number >= 1 && info->shard.number <= info->shard.count && info->frames > 0 &&
           info->fps.num > 0 && info->fps.den > 0 && info->samples >= 0 && parse_range(text, info);
}

typedef struct file_sum {
    uint64_t checksum;
    int64_t digits_at[MOST_LABELS];
    size_t label_count;
} file_sum;

/* Hashes every byte but the checksum's own digits. The whole file is hashed, and not its packets,
 * since muxers rewrite those, and an index can be damaged too. */
static bool sum_file(const rfx_shard_info *info, int descriptor, const char *name,
                     const rfx_monitor *monitor, file_sum *sum, rfx_error *error)
{
    const rfx_shard_label label = rfx_shard_info_to_label(info);
    const size_t lead =
        (size_t)(strstr(label.text, CHECKSUM_MARK) - label.text) + strlen(CHECKSUM_MARK);
    *sum = (file_sum){0};
    char block[1 << 16];
    for (int64_t at = 0; rfx_monitor_check(monitor, error);) {
        const ssize_t got = pread(descriptor, block, sizeof block, at);
        if (got <= 0)
            return got == 0 || rfx_fail(error, "%s: cannot read it: %s", name, strerror(errno));
        const char *found =
            sum->label_count < MOST_LABELS ? memmem(block, (size_t)got, label.text, lead) : NULL;
        /* Blocks overlap, in case a label lies across the end of one. */
        const size_t size =
            found ? (size_t)(found - block) + lead : RFX_MIN((size_t)got, sizeof block - lead);
        sum->checksum = rfx_hash_bytes(sum->checksum, block, size);
        at += (int64_t)size;
        if (found) {
            sum->digits_at[sum->label_count++] = at;
            at += CHECKSUM_DIGITS;
        }
    }
    return false;
}

bool rfx_shard_info_write_checksum(const rfx_shard_info *info, rfx_atomic_file *file,
                                   rfx_error *error)
{
    file_sum sum;
    bool going = sum_file(info, file->descriptor, file->name, file->monitor, &sum, error);
    const rfx_text digits = rfx_text_format("%016" PRIx64, sum.checksum);
    RFX_EACH (at, sum.digits_at, sum.label_count)
        going = going && rfx_atomic_file_seek(file, *at, error) &&
                rfx_atomic_file_write_text(file, &digits, error);
    return going;
}

bool rfx_shard_info_check_file(const rfx_shard_info *info, const char *path,
                               const rfx_monitor *monitor, rfx_error *error)
{
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return rfx_fail_open(path, error);
    file_sum sum;
    const bool summed = sum_file(info, descriptor, path, monitor, &sum, error);
    close(descriptor);
    return summed && (sum.checksum == info->checksum ||
                      rfx_fail(error,
                               "%s: it is cut short or damaged, or has changed since it was "
                               "rendered; render part %d/%d again",
                               path, info->shard.number, info->shard.count));
}
