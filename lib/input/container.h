/* Opening a media file with FFmpeg, so that it can never lead to another file or a URL. */
#ifndef RFX_INPUT_CONTAINER_H
#define RFX_INPUT_CONTAINER_H

#include "codec/ffmpeg.h"
#include "input/input.h"
#include "input/timeline.h"

/* All zero is a container that is not open. It must not move while it is open. */
typedef struct rfx_container {
    const char *path;
    rfx_input *input, *own_input;
    const rfx_watch *watch;      /* whose cancel ends the wait for a pipe; or NULL */
    int64_t start, end;          /* of one file in a chain; the second is 0 for the last */
    struct rfx_container *later; /* the one of them that is being read, if not this */
    int64_t position;            /* from the start */
    bool read_failed;
    rfx_error read_error;
    AVIOContext *bytes;
    AVFormatContext *format;
    rfx_timeline *timeline;
} rfx_container;

/* `wanted` completes "this is not ...". After a failure too, close it. */
bool rfx_container_open_input(rfx_container *container, rfx_input *input, const char *wanted,
                              const rfx_watch *watch, rfx_error *error);
bool rfx_container_open(rfx_container *container, const char *path, const char *wanted,
                        rfx_error *error);
void rfx_container_close(rfx_container *container);

/* `names` is a comma-separated list of FFmpeg's demuxers. */
bool rfx_container_is(const rfx_container *container, const char *names);

/* Without an index a seek must search, and may land past a join where the timestamps restart. Call
 * it near the start of the file. */
bool rfx_container_has_index(const rfx_container *container);

/* Decodes a little of each stream, to learn what the header does not say. */
bool rfx_container_probe_streams(const rfx_container *container, rfx_error *error);

/* The stream's next packet, with av_read_frame's status. Its times run on where files were joined.
 */
int rfx_container_read(const rfx_container *container, const AVStream *stream, AVPacket *packet);

/* Goes to the key frame at or before a time in the stream's time base. The times that follow are
 * right only if the clock has not restarted before that place. */
bool rfx_container_seek(const rfx_container *container, const AVStream *stream, int64_t time);

/* A decoder that is set up for the stream but not yet open. `codec` may be NULL for the usual. */
AVCodecContext *rfx_container_alloc_decoder(const rfx_container *container, const AVStream *stream,
                                            const AVCodec *codec, rfx_error *error);

/* Sets the error, with FFmpeg's complaint, and returns false. */
bool rfx_container_fail_damaged(const rfx_container *container, rfx_error *error);

#endif
