#include "output/common/sequence.h"

#include "base/atomic_file.h"
#include "graph/clip.h"

#include <dirent.h>
#include <errno.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The next frame in `listing` that is numbered `first` or higher, or -1. */
static int64_t next_frame(const rfx_sequence *sequence, DIR *listing, int64_t first)
{
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        const int64_t frame = rfx_pattern_frame(&sequence->pattern, entry->d_name);
        if (frame >= first)
            return frame;
    }
    return -1;
}

static rfx_path final_path(const rfx_sequence *sequence, int64_t frame)
{
    return rfx_pattern_path(&sequence->pattern, sequence->pattern.folder, frame);
}

static rfx_path temp_path(const rfx_sequence *sequence, int64_t frame)
{
    return rfx_pattern_path(&sequence->pattern, sequence->temp_folder, frame);
}

static bool remove_frames(const rfx_sequence *sequence, const char *folder, int64_t first)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    bool removed = true;
    for (int64_t frame; removed && (frame = next_frame(sequence, listing, first)) >= 0;)
        removed = unlink(rfx_pattern_path(&sequence->pattern, folder, frame).text) == 0 ||
                  errno == ENOENT;
    closedir(listing);
    return removed;
}

/* Refuses a path such as new/../f%d.png: what it would replace is unknown until `new` exists. */
static bool check_missing_folder(const rfx_sequence *sequence, rfx_error *error)
{
    const char *folder = sequence->pattern.folder;
    for (const char *up = folder; (up = strstr(up, "/../")); up++) {
        rfx_path before;
        snprintf(before.text, sizeof before.text, "%.*s/", (int)(up - folder), folder);
        if (access(before.text, F_OK) != 0)
            return rfx_fail(error, "%s: the folder %s does not exist", sequence->name, before.text);
    }
    return true;
}

/* The folder, or the nearest one above it that exists, must take new files. */
static bool check_folder(const rfx_sequence *sequence, rfx_error *error)
{
    if (access(sequence->pattern.folder, R_OK | W_OK | X_OK) == 0)
        return true;
    rfx_path above = rfx_path_resolve(sequence->pattern.folder, "");
    while (errno == ENOENT && above.text[0]) {
        above.text[strlen(above.text) - 1] = '\0';
        above.text[rfx_path_folder_length(above.text)] = '\0';
        if (access(above.text[0] ? above.text : ".", W_OK | X_OK) == 0)
            return check_missing_folder(sequence, error);
    }
    return rfx_fail_write(sequence->name, error);
}

/* Checks a frame that already exists, so that it cannot make a commit fail halfway. */
static bool check_earlier_frame(rfx_sequence *sequence, int64_t frame, bool replace,
                                rfx_error *error)
{
    const rfx_path path = final_path(sequence, frame);
    struct stat status;
    sequence->has_leftovers |= frame >= sequence->frames;
    if (sequence->has_leftovers && !replace)
        return rfx_fail(error,
                        "%s: %s, from an earlier render, would be left after the last frame; add "
                        "--replace to remove such frames, or use another folder",
                        sequence->name, path.text);
    if (lstat(path.text, &status) == 0 && !S_ISREG(status.st_mode))
        return rfx_fail(error, "%s: %s is in the way, and is not a plain file", sequence->name,
                        path.text);
    return access(path.text, W_OK) == 0 || errno == ENOENT || rfx_fail_write(path.text, error);
}

bool rfx_sequence_init(rfx_sequence *sequence, const char *name, int64_t frames, bool replace,
                       rfx_folder_cache *folders, rfx_error *error)
{
    *sequence = (rfx_sequence){.name = name, .frames = frames, .end = frames};
    rfx_made_folders_init(&sequence->made_folders);
    if (!rfx_pattern_parse(&sequence->pattern, name, error) || !check_folder(sequence, error))
        return false;
    if (strlen(rfx_pattern_path(&sequence->pattern, "", frames - 1).text) > NAME_MAX)
        return rfx_fail(error, "%s: the name is too long", name);
    rfx_folder_cache own_folders = RFX_FOLDER_CACHE_INIT;
    rfx_frame_numbers earlier = {0};
    bool clear = rfx_folder_cache_find(folders ? folders : &own_folders, &sequence->pattern,
                                       &earlier, error);
    RFX_EACH (frame, earlier.items, earlier.count)
        clear = clear && check_earlier_frame(sequence, *frame, replace, error);
    free(earlier.items);
    rfx_folder_cache_free(&own_folders);
    return clear;
}

void rfx_sequence_set_shard(rfx_sequence *sequence, const rfx_shard_info *shard)
{
    sequence->shard = shard;
    sequence->first = shard->first;
    sequence->end = shard->end;
}

bool rfx_sequence_open(rfx_sequence *sequence, rfx_error *error)
{
    if (!rfx_made_folders_add(&sequence->made_folders, sequence->pattern.folder, error))
        return false;
    char *temp_folder = rfx_asprintf(error, "%s.rasterfx-XXXXXX", sequence->pattern.folder);
    if (!temp_folder)
        return false;
    if (mkdtemp(temp_folder))
        sequence->temp_folder = rfx_asprintf(error, "%s/", temp_folder);
    else
        rfx_fail_write(sequence->name, error);
    free(temp_folder);
    return sequence->temp_folder != NULL;
}

bool rfx_sequence_write(rfx_sequence *sequence, int64_t frame, const void *bytes, size_t size,
                        const rfx_monitor *monitor, rfx_error *error)
{
    const int64_t number = sequence->first + frame;
    sequence->size += (int64_t)size;
    sequence->checksum += (uint64_t)libdeflate_crc32(0, bytes, size) * (uint64_t)(number + 1);
    return rfx_file_write_new(temp_path(sequence, number).text, sequence->name, bytes, size,
                              monitor, error);
}

/* The file has two lines: the label, and the pattern of the frames' names. */
static bool write_label(const rfx_sequence *sequence, rfx_error *error)
{
    rfx_shard_info info = *sequence->shard;
    info.checksum = sequence->checksum;
    const rfx_text text = rfx_text_format("%s\n%s", rfx_shard_info_to_label(&info).text,
                                          sequence->name + rfx_path_folder_length(sequence->name));
    rfx_path path;
    snprintf(path.text, sizeof path.text, "%s" RFX_SHARD_LABEL_FILE, sequence->pattern.folder,
             info.shard.number, info.shard.count);
    rfx_atomic_file file;
    const bool written = rfx_atomic_file_open(&file, path.text, &rfx_null_monitor, error) &&
                         rfx_atomic_file_write_text(&file, &text, error) &&
                         rfx_atomic_file_close(&file, error) &&
                         rfx_atomic_file_commit(&file, error);
    rfx_atomic_file_discard(&file);
    return written;
}

bool rfx_sequence_sync(const rfx_sequence *sequence, const rfx_monitor *monitor, rfx_error *error)
{
    for (int64_t frame = sequence->first; frame < sequence->end; frame++)
        if (!rfx_file_sync(temp_path(sequence, frame).text, sequence->name, error) ||
            !rfx_monitor_check(monitor, error))
            return false;
    return true;
}

bool rfx_sequence_commit(rfx_sequence *sequence, rfx_error *error)
{
    for (int64_t frame = sequence->first; frame < sequence->end; frame++) {
        const rfx_path path = final_path(sequence, frame);
        if (rename(temp_path(sequence, frame).text, path.text))
            return rfx_fail_write(path.text, error);
    }
    if (sequence->shard && !write_label(sequence, error))
        return false;
    return !sequence->has_leftovers ||
           remove_frames(sequence, sequence->pattern.folder, sequence->frames) ||
           rfx_fail(error, "%s: cannot remove an earlier render's frames: %s", sequence->name,
                    strerror(errno));
}

void rfx_sequence_discard(rfx_sequence *sequence)
{
    if (sequence->temp_folder) {
        remove_frames(sequence, sequence->temp_folder, 0);
        rmdir(sequence->temp_folder);
    }
    free(sequence->temp_folder);
    sequence->temp_folder = NULL;

    rfx_made_folders_free(&sequence->made_folders);
    rfx_made_folders_init(&sequence->made_folders);
    sequence->size = 0;
    sequence->checksum = 0;
}
