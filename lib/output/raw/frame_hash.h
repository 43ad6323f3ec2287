/* Hashes frames as FFmpeg's framehash muxer does: packed RGBA rows, in lower-case hex. */
#ifndef RFX_OUTPUT_RAW_FRAME_HASH_H
#define RFX_OUTPUT_RAW_FRAME_HASH_H

#include "media/ffmpeg.h"
#include "output/common/task.h"

/* `algorithm` is one of FFmpeg's names. Rows are hashed as they are drawn, while still in cache. */
bool rfx_frame_hash_draw(const char *algorithm, rfx_worker *worker, int64_t frame,
                         rfx_digest *digest, rfx_error *error);
bool rfx_frame_hash_compute(const char *algorithm, const AVFrame *rgba, rfx_digest *digest,
                            rfx_error *error);

#endif
