/* A file that an effect reads, through the asset cache. */
#ifndef RFX_EFFECT_FILE_REQUEST_H
#define RFX_EFFECT_FILE_REQUEST_H

#include "base/file_info.h"
#include "graph/node.h"
#include "media/input.h"

/* Allocates *asset, which is freed even if this fails. */
typedef bool rfx_file_reader(rfx_asset **asset, rfx_input *input, const rfx_monitor *monitor,
                             rfx_error *error);

typedef struct rfx_file_request {
    rfx_asset_request base;
    const char *path;
    rfx_file_info info; /* when it was planned */
    rfx_file_reader *read;
} rfx_file_request;

/* The path is borrowed. */
rfx_file_request rfx_file_request_init(const char *path, rfx_file_reader *read);

#endif
