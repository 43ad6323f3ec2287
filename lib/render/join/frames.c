/* Joins PNG sequences, whose parts may be in one folder or in many. */
#include "media/bytes.h"
#include "render/join/join.h"

#include <dirent.h>
#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { PNG_WIDTH_AT = 16, PNG_HEIGHT_AT = 20, SMALLEST_PNG = 57 };

static int is_label(const struct dirent *entry)
{
    return strncmp(entry->d_name, RFX_SHARD_LABEL_FILE_PREFIX,
                   strlen(RFX_SHARD_LABEL_FILE_PREFIX)) == 0;
}

static bool read_frame(const rfx_join_part *part, int64_t frame, rfx_bytes *file, rfx_error *error)
{
    rfx_pattern pattern;
    *file = (rfx_bytes){0};
    if (!rfx_pattern_parse(&pattern, part->pattern, error))
        return false;
    const rfx_path path = rfx_pattern_path(&pattern, pattern.folder, frame);
    return rfx_bytes_read_file(path.text, file, error) &&
           ((file->size >= SMALLEST_PNG && RFX_HAS_TEXT(*file, file->size - 8, "IEND")) ||
            rfx_fail(error, "%s: it is cut short or damaged", path.text));
}

/* The file has two lines: the label, and the pattern of the frames' names. */
static bool add_labelled(rfx_join *join, const char *path, rfx_error *error)
{
    rfx_bytes file, first = {0};
    if (!rfx_bytes_read_file(path, &file, error))
        return false;
    const rfx_text text = rfx_text_format("%.*s", (int)file.size, (const char *)file.data);
    free(file.data);
    const char *name = text.chars + strcspn(text.chars, "\n");
    name += name[0] != '\0';
    const rfx_join_part *part =
        rfx_join_add_part(join, path, text.chars,
                          rfx_path_resolve(path, name + rfx_path_folder_length(name)).text, error);
    if (!part || rfx_join_part_is_empty(part))
        return part != NULL;
    const bool added = read_frame(part, part->info.first, &first, error);
    if (added) {
        join->plan.width = (int)AV_RB32(first.data + PNG_WIDTH_AT);
        join->plan.height = (int)AV_RB32(first.data + PNG_HEIGHT_AT);
    }
    free(first.data);
    return added;
}

bool rfx_join_add_sequences(rfx_join *join, const char *path, rfx_error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && !rfx_path_is_pattern(path))
        return rfx_fail_open(path, error);
    if (exists && !S_ISDIR(status.st_mode))
        return rfx_fail(error, "%s: for a PNG sequence, name each part's folder", path);
    rfx_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s%s",
             exists ? (int)strlen(path) : rfx_path_folder_length(path), path,
             exists && path[strlen(path) - 1] != '/' ? "/" : "");
    struct dirent **labels = NULL;
    const int count = scandir(folder.text[0] ? folder.text : ".", &labels, is_label, alphasort);
    bool going =
        count > 0 || rfx_fail(error, "%s: it holds no parts; render them with --shard K/N", path);
    for (int i = 0; i < count; i++) {
        going = going &&
                add_labelled(join, rfx_path_resolve(folder.text, labels[i]->d_name).text, error);
        free(labels[i]);
    }
    free(labels);
    return going;
}

bool rfx_join_write_sequence(rfx_join *join, rfx_error *error)
{
    bool going = true;
    RFX_EACH (part, join->parts.items, join->parts.count) {
        const uint64_t checksum = join->output.sequence.checksum + part->info.checksum;
        for (int64_t frame = part->info.first; going && frame < part->info.end; frame++) {
            rfx_bytes file;
            going = read_frame(part, frame, &file, error) &&
                    rfx_sequence_write(&join->output.sequence, frame, file.data, file.size,
                                       &join->monitor, error);
            free(file.data);
            rfx_monitor_add_frames(&join->monitor, 1);
            rfx_monitor_report(&join->monitor);
        }
        going = going &&
                (join->output.sequence.checksum == checksum ||
                 rfx_fail(error, "%s: the frames of part %d/%d have changed since it was rendered",
                          part->pattern, part->info.shard.number, part->info.shard.count));
    }
    return going && rfx_sequence_sync(&join->output.sequence, &join->monitor, error);
}
