/* Hashing frames as FFmpeg's framehash muxer does: packed RGBA rows, in lower-case hex. */
#ifndef RFX_OUTPUT_HASHES_H
#define RFX_OUTPUT_HASHES_H

#include "codec/ffmpeg.h"
#include "output/task.h"

/* `algorithm` is one of FFmpeg's names. Rows are hashed as they are drawn, while still in cache. */
bool rfx_hash_drawn(const char *algorithm, const rfx_easel *easel, int64_t frame,
                    rfx_digest *digest, rfx_error *error);
bool rfx_hash_frame(const char *algorithm, const AVFrame *rgba, rfx_digest *digest,
                    rfx_error *error);

#endif
