/* A file's identity and version, for detecting aliases and changes. */
#ifndef RFX_BASE_FILE_INFO_H
#define RFX_BASE_FILE_INFO_H

#include "rasterfx.h"

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

typedef enum rfx_file_kind {
    RFX_FILE_MISSING,
    RFX_FILE_REGULAR,
    RFX_FILE_FOLDER,
    RFX_FILE_STREAM, /* a pipe or a device */
} rfx_file_kind;

/* Each number is a hash. */
typedef struct rfx_file_info {
    rfx_file_kind kind;
    uint64_t identity; /* the same for every path to one file, which need not exist yet */
    uint64_t version;  /* of its identity, size and modification time */
    uint64_t change_time, attributes;
} rfx_file_info;

rfx_file_info rfx_file_info_of(const char *path);

/* Whether reading `path` could now give other bytes than when `info` was taken. */
bool rfx_file_info_is_stale(const rfx_file_info *info, const char *path);

#endif
