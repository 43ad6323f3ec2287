#include "scene/import/memory_fs.h"

#include "base/error.h"
#include "scene/import/resolve.h"
#include "scene/import/wavefront.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

void rfx_memory_fs_init(rfx_memory_fs *fs, const char *model_path, rfx_rlimits *limits)
{
    *fs = (rfx_memory_fs){.model_path = model_path, .limits = limits};
}

bool rfx_memory_fs_read_linked(rfx_memory_fs *fs, const char *name, rfx_bytes *file)
{
    rfx_path path;
    rfx_error ignored;
    if (!rfx_model_resolve_path(fs->model_path, name, &path) ||
        !rfx_bytes_read_file(path.text, file, &ignored))
        return false;
    rfx_rlimits_raise(fs->limits, file->size);
    return true;
}

bool rfx_memory_fs_add(rfx_memory_fs *fs, const char *name, rfx_bytes bytes, rfx_error *error)
{
    return RFX_APPEND(fs->files, (rfx_memory_file){name, bytes}) || rfx_out_of_memory(error);
}

/* Some files are slices of others and cannot be freed, so their pages are released instead. */
void rfx_bytes_drop_pages(rfx_bytes bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE),
                 unaligned = page - (uintptr_t)bytes.data % page;
    if (bytes.size > unaligned)
        madvise(bytes.data + unaligned, (bytes.size - unaligned) / page * page, MADV_DONTNEED);
}

void rfx_memory_fs_clear(rfx_memory_fs *fs)
{
    for (size_t i = 0; i < fs->files.count; i++)
        rfx_bytes_drop_pages(fs->files.items[i].bytes);
    fs->files.count = 0;
}

typedef struct open_file {
    struct aiFile calls;
    rfx_bytes bytes;
    size_t at;
} open_file;

static size_t read_items(struct aiFile *calls, char *out, size_t size, size_t count)
{
    open_file *file = (open_file *)calls;
    count = size ? RFX_MIN(count, (file->bytes.size - file->at) / size) : 0;
    memcpy(out, file->bytes.data + file->at, count * size);
    file->at += count * size;
    return count;
}

static size_t tell(struct aiFile *calls)
{
    return ((open_file *)calls)->at;
}

static size_t size_of(struct aiFile *calls)
{
    return ((open_file *)calls)->bytes.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin)
{
    open_file *file = (open_file *)calls;
    offset += origin == aiOrigin_CUR ? file->at : origin == aiOrigin_END ? file->bytes.size : 0;
    if (offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->at = offset;
    return aiReturn_SUCCESS;
}

/* The only other files that assimp asks for are an OBJ's material libraries. */
static bool find(rfx_memory_fs *fs, const char *name, rfx_bytes *bytes)
{
    while (name[0] == '.' && name[1] == '/')
        name += 2;
    for (size_t i = 0; i < fs->files.count; i++) {
        *bytes = fs->files.items[i].bytes;
        if (strcmp(name, fs->files.items[i].name) == 0)
            return true;
    }
    rfx_error ignored;
    const char *kept_name = strdup(name);
    if (kept_name && rfx_memory_fs_read_linked(fs, name, bytes))
        return rfx_wavefront_fixup(bytes, &ignored) &&
               rfx_memory_fs_add(fs, kept_name, *bytes, &ignored);
    if (!fs->missing)
        fs->missing = kept_name;
    return false;
}

static struct aiFile *open_callback(struct aiFileIO *files, const char *name, const char *mode)
{
    (void)mode;
    rfx_bytes bytes;
    open_file *file =
        find((rfx_memory_fs *)files->UserData, name, &bytes) ? malloc(sizeof *file) : NULL;
    if (file)
        *file = (open_file){
            .calls = {.ReadProc = read_items,
                      .TellProc = tell,
                      .FileSizeProc = size_of,
                      .SeekProc = seek},
            .bytes = bytes,
        };
    return (struct aiFile *)file;
}

static void close_callback(struct aiFileIO *files, struct aiFile *file)
{
    (void)files;
    free(file);
}

struct aiFileIO rfx_memory_fs_io(rfx_memory_fs *fs)
{
    return (struct aiFileIO){open_callback, close_callback, (aiUserData)fs};
}
