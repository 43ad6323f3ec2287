/* Opens a media file with FFmpeg, which is never allowed to follow it to another file or a URL. */
#ifndef RFX_MEDIA_CONTAINER_H
#define RFX_MEDIA_CONTAINER_H

#include "media/ffmpeg.h"
#include "media/input.h"
#include "media/timeline.h"

/* A zeroed container is closed. It must not move while it is open. */
typedef struct rfx_container {
    const char *path;
    rfx_input *input, *own_input;
    const rfx_monitor *monitor;  /* cancels a wait for a pipe; may be NULL */
    int64_t start, end;          /* this file's byte range in a chain; `end` is 0 for the last */
    struct rfx_container *later; /* the later file of the chain that is being read, or NULL */
    int64_t position;            /* relative to `start` */
    bool read_failed;
    rfx_error read_error;
    AVIOContext *bytes;
    AVFormatContext *format;
    rfx_timeline *timeline;
} rfx_container;

/* `expected` completes the error "this is not ...". Close the container after a failure too. */
bool rfx_container_open_input(rfx_container *container, rfx_input *input, const char *expected,
                              const rfx_monitor *monitor, rfx_error *error);
bool rfx_container_open(rfx_container *container, const char *path, const char *expected,
                        rfx_error *error);
void rfx_container_close(rfx_container *container);

/* `names` is a comma-separated list of FFmpeg's demuxers. */
bool rfx_container_is(const rfx_container *container, const char *names);

/* Without an index a seek must search, and may land past a join where the timestamps restart. Call
 * it near the start of the file. */
bool rfx_container_has_index(const rfx_container *container);

/* Decodes a little of each stream, to learn what the header does not say. */
bool rfx_container_probe_streams(const rfx_container *container, rfx_error *error);

/* Reads the stream's next packet, and returns as av_read_frame does. Timestamps keep rising across
 * the joins of a chain. */
int rfx_container_read(const rfx_container *container, const AVStream *stream, AVPacket *packet);

/* Seeks to the key frame at or before `time`, in the stream's time base. The timestamps that follow
 * are right only if they have not restarted earlier in the file. */
bool rfx_container_seek(const rfx_container *container, const AVStream *stream, int64_t time);

/* Allocates a decoder for the stream, without opening it. A NULL `codec` picks the default. */
AVCodecContext *rfx_container_alloc_decoder(const rfx_container *container, const AVStream *stream,
                                            const AVCodec *codec, rfx_error *error);

/* Sets an error that quotes FFmpeg's log, and returns false. */
bool rfx_container_fail_damaged(const rfx_container *container, rfx_error *error);

#endif
