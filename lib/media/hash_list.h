/* Reads a list of frame hashes, as FFmpeg's framehash and framemd5 muxers write it. */
#ifndef RFX_MEDIA_HASH_LIST_H
#define RFX_MEDIA_HASH_LIST_H

#include "media/ffmpeg.h"
#include "media/line_reader.h"

typedef struct rfx_hash_list {
    const char *path;
    rfx_line_reader *lines; /* its input is owned too */
    int64_t frames;
    char algorithm[16];
    size_t digits;
    int stream; /* the index of the first video stream */
    int width, height;
    double tick, rate;
} rfx_hash_list;

typedef struct rfx_hash_list_entry {
    rfx_digest digest;
    int64_t bytes;
} rfx_hash_list_entry;

/* Whether the file starts as a hash list does. */
bool rfx_hash_list_probe(const char *path);

/* Close it after a failure too. The header's fields are set by the first read. */
bool rfx_hash_list_open(rfx_hash_list *list, const char *path, rfx_error *error);
bool rfx_hash_list_read(rfx_hash_list *list, rfx_hash_list_entry *frame, bool *ended,
                        rfx_error *error);
void rfx_hash_list_close(rfx_hash_list *list);

#endif
