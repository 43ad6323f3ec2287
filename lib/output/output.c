#include "output/output.h"

#include "base/folders.h"
#include "output/video/containers.h"

#include <string.h>
#include <sys/stat.h>

static bool is_file(const rfx_output *output)
{
    return output->format->storage == RFX_STORED_IN_FILE;
}

static bool is_sequence(const rfx_output *output)
{
    return output->format->storage == RFX_STORED_AS_SEQUENCE;
}

rfx_output rfx_output_init(const char *path, const rfx_format *format, rfx_folder_cache *folders)
{
    return (rfx_output){.path = path, .format = format, .folders = folders};
}

static bool check_file(const rfx_output *output, const char *path, rfx_error *error)
{
    return (output->may_lack_folder ? rfx_check_file_in_new_folder : rfx_atomic_file_check)(path,
                                                                                            error);
}

bool rfx_output_check(rfx_output *output, int64_t frames, bool replace, rfx_error *error)
{
    if (is_sequence(output))
        return rfx_sequence_init(&output->sequence, output->path, frames, replace, output->folders,
                                 error);
    return !is_file(output) ||
           (check_file(output, output->path, error) &&
            (!output->sidecar.path || check_file(output, output->sidecar.path, error)));
}

/* The output's file, or for a sequence that of `frame`, clamped to the last. */
static rfx_path file_of(const rfx_output *output, int64_t frame)
{
    const rfx_sequence *sequence = &output->sequence;
    if (is_sequence(output))
        return rfx_pattern_path(&sequence->pattern, sequence->pattern.folder,
                                RFX_MIN(frame, sequence->frames - 1));
    rfx_path path;
    snprintf(path.text, sizeof path.text, "%s", output->path);
    return path;
}

static bool has_bytes(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0;
}

bool rfx_output_exists(const rfx_output *output, int64_t first, int64_t count)
{
    bool exists = is_file(output) || (is_sequence(output) && count > 0);
    for (int64_t i = 0; exists && i < (is_file(output) ? 1 : count); i++)
        exists = has_bytes(file_of(output, first + i).text);
    return exists && (!output->sidecar.path || has_bytes(output->sidecar.path));
}

bool rfx_output_open(rfx_output *output, const rfx_monitor *monitor, rfx_error *error)
{
    if (is_sequence(output))
        return rfx_sequence_open(&output->sequence, error);
    return !is_file(output) || rfx_atomic_file_open(&output->file, output->path, monitor, error);
}

/* A shard with no frames still needs its label. */
static bool write_frames(const rfx_task *task, rfx_error *error)
{
    if (task->clip->frames > 0)
        return task->format->write(task, error);
    return !task->format->open_muxer || rfx_video_write_empty(task, error);
}

static bool write_sidecar(rfx_sidecar *sidecar, const rfx_monitor *monitor, rfx_error *error)
{
    return !sidecar->path ||
           (rfx_atomic_file_open(&sidecar->file, sidecar->path, monitor, error) &&
            rfx_atomic_file_write(&sidecar->file, sidecar->text, strlen(sidecar->text), error) &&
            rfx_atomic_file_close(&sidecar->file, error));
}

bool rfx_output_write(rfx_output *output, rfx_task task, int64_t *size, rfx_error *error)
{
    task.format = output->format;
    task.file = is_file(output) ? &output->file : NULL;
    task.sequence = is_sequence(output) ? &output->sequence : NULL;
    if (task.sequence && task.clip->part)
        rfx_sequence_set_shard(task.sequence, task.clip->part);
    const bool written = write_sidecar(&output->sidecar, task.monitor, error) &&
                         write_frames(&task, error) &&
                         (!task.file || rfx_atomic_file_close(task.file, error)) &&
                         (!task.sequence || rfx_sequence_sync(task.sequence, task.monitor, error));
    *size = output->file.size + output->sequence.size;
    return written;
}

bool rfx_output_commit(rfx_output *output, rfx_error *error)
{
    if (is_sequence(output))
        return rfx_sequence_commit(&output->sequence, error);
    return !is_file(output) ||
           (rfx_atomic_file_commit(&output->file, error) &&
            (!output->sidecar.path || rfx_atomic_file_commit(&output->sidecar.file, error)));
}

void rfx_output_discard(rfx_output *output)
{
    rfx_atomic_file_discard(&output->file);
    rfx_atomic_file_discard(&output->sidecar.file);
    rfx_sequence_discard(&output->sequence);
}
