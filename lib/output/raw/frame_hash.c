#include "output/raw/frame_hash.h"

#include "output/common/format.h"
#include "output/common/intra_writer.h"

#include <inttypes.h>

/* The rows come from `rgba`, or are drawn if that is NULL. */
static bool hash_rows(const char *algorithm, const AVFrame *rgba, rfx_worker *worker, rfx_size size,
                      rfx_digest *digest, rfx_error *error)
{
    struct AVHashContext *hash;
    if (!rfx_av_check(av_hash_alloc(&hash, algorithm), algorithm, "start hashing", error))
        return false;
    av_hash_init(hash);
    for (int y = 0; y < size.height; y++)
        av_hash_update(hash,
                       rgba ? rfx_av_frame_row(rgba, 0, y)
                            : (const void *)rfx_worker_scratch_row(worker, y),
                       (size_t)size.width * sizeof(rfx_pixel));
    av_hash_final_hex(hash, (uint8_t *)digest->hex, sizeof digest->hex);
    av_hash_freep(&hash);
    return true;
}

bool rfx_frame_hash_draw(const char *algorithm, rfx_worker *worker, int64_t frame,
                         rfx_digest *digest, rfx_error *error)
{
    const rfx_clip *clip = worker->clip;
    return rfx_worker_seek(worker, frame, error) &&
           hash_rows(algorithm, NULL, worker, (rfx_size){clip->width, clip->height}, digest, error);
}

bool rfx_frame_hash_compute(const char *algorithm, const AVFrame *rgba, rfx_digest *digest,
                            rfx_error *error)
{
    return hash_rows(algorithm, rgba, NULL, (rfx_size){rgba->width, rgba->height}, digest, error);
}

static const char *algorithm_of(const rfx_format *format)
{
    return format->id == RFX_FORMAT_FRAMEMD5 ? "MD5" : "murmur3";
}

static bool encode(const rfx_task *task, rfx_worker *worker, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    rfx_digest digest;
    return rfx_frame_hash_draw(algorithm_of(task->format), worker, frame, &digest, error) &&
           rfx_packet_fill(packet, digest.hex, strlen(digest.hex), error);
}

static bool write_line(void *context, AVPacket *packet, rfx_error *error)
{
    const rfx_task *task = context;
    const int64_t frame_size = (int64_t)sizeof(rfx_pixel) * task->clip->width * task->clip->height;
    const rfx_text line =
        rfx_text_format("0, %10" PRId64 ", %10" PRId64 ", %8d, %8" PRId64 ", %.*s\n", packet->pts,
                        packet->pts, 1, frame_size, packet->size, (const char *)packet->data);
    return rfx_atomic_file_write_text(task->file, &line, error);
}

static bool write_list(const rfx_task *task, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const rfx_text header = rfx_text_format(
        "#format: frame checksums\n#version: 2\n#hash: %s\n#tb 0: %d/%d\n"
        "#media_type 0: video\n#codec_id 0: rawvideo\n#dimensions 0: %dx%d\n#sar 0: 1/1\n"
        "#stream#, dts,        pts, duration,     size, hash\n",
        algorithm_of(task->format), (int)clip->fps.den, (int)clip->fps.num, clip->width,
        clip->height);
    const rfx_intra_writer writer = {.encode = encode, .sink = {write_line, (void *)task}};
    return rfx_atomic_file_write_text(task->file, &header, error) &&
           rfx_intra_writer_run(&writer, task, error);
}

const rfx_format rfx_framemd5_format = {.id = RFX_FORMAT_FRAMEMD5,
                                        .alpha = RFX_ALPHA_FULL,
                                        .reuse = RFX_REUSES_FRAMES,
                                        .write = write_list};

const rfx_format rfx_framehash_format = {.id = RFX_FORMAT_FRAMEHASH,
                                         .alpha = RFX_ALPHA_FULL,
                                         .reuse = RFX_REUSES_FRAMES,
                                         .write = write_list};
