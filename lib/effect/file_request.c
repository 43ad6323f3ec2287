#include "effect/file_request.h"

#include "base/hash.h"

static bool load(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                 rfx_error *error)
{
    const rfx_file_request *request = (const rfx_file_request *)base;
    rfx_input *input = rfx_input_open(request->path, monitor, error);
    const bool loaded = input && request->read(asset, input, monitor, error);
    if (loaded)
        (*asset)->is_pinned = rfx_input_is_pipe(input);
    rfx_input_close(input);
    if (request->info.kind == RFX_FILE_REGULAR &&
        rfx_file_info_is_stale(&request->info, request->path))
        return rfx_fail(error, "%s: it changed during the render", request->path);
    return loaded;
}

rfx_file_request rfx_file_request_init(const char *path, rfx_file_reader *read)
{
    const rfx_file_info info = rfx_file_info_of(path);
    const uint64_t version = info.kind == RFX_FILE_REGULAR ? info.version + info.change_time : 0;
    const uint64_t key = rfx_hash_text(rfx_hash_number((uintptr_t)read, version), path);
    return (rfx_file_request){{.key = key, .load = load}, path, info, read};
}
