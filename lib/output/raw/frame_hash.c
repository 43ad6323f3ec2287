#include "output/raw/frame_hash.h"

#include "output/common/format.h"
#include "output/common/intra_writer.h"

#include <inttypes.h>

/* The rows come from `rgba`, or else from the easel. */
static bool hash_rows(const char *algorithm, const AVFrame *rgba, const rfx_easel *easel,
                      rfx_size size, rfx_digest *digest, rfx_error *error)
{
    struct AVHashContext *hash;
    if (!rfx_av_check(av_hash_alloc(&hash, algorithm), algorithm, "start hashing", error))
        return false;
    av_hash_init(hash);
    for (int y = 0; y < size.height; y++)
        av_hash_update(hash,
                       rgba ? rfx_av_frame_row(rgba, 0, y) : (const void *)rfx_draw_row(easel, y),
                       (size_t)size.width * sizeof(rfx_pixel));
    av_hash_final_hex(hash, (uint8_t *)digest->hex, sizeof digest->hex);
    av_hash_freep(&hash);
    return true;
}

bool rfx_frame_hash_draw(const char *algorithm, const rfx_easel *easel, int64_t frame,
                         rfx_digest *digest, rfx_error *error)
{
    const rfx_feed *feed = easel->feed;
    return feed->seek(easel->painter, frame, error) &&
           hash_rows(algorithm, NULL, easel, (rfx_size){feed->width, feed->height}, digest, error);
}

bool rfx_frame_hash_compute(const char *algorithm, const AVFrame *rgba, rfx_digest *digest,
                            rfx_error *error)
{
    return hash_rows(algorithm, rgba, NULL, (rfx_size){rgba->width, rgba->height}, digest, error);
}

typedef struct list_writer {
    const rfx_task *task;
    const char *algorithm;
} list_writer;

static bool make_digest(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                        rfx_error *error)
{
    rfx_digest digest;
    return rfx_frame_hash_draw(((const list_writer *)context)->algorithm, easel, frame, &digest,
                               error) &&
           rfx_fill_packet(packet, digest.hex, strlen(digest.hex), error);
}

static bool write_line(void *context, AVPacket *packet, int64_t frame, rfx_error *error)
{
    const rfx_task *task = ((const list_writer *)context)->task;
    return rfx_atomic_file_print(
        task->file, error, "0, %10" PRId64 ", %10" PRId64 ", %8d, %8" PRId64 ", %.*s\n", frame,
        frame, 1, (int64_t)sizeof(rfx_pixel) * task->feed->width * task->feed->height, packet->size,
        (const char *)packet->data);
}

static bool write_list(const rfx_task *task, const char *algorithm, rfx_error *error)
{
    const rfx_feed *feed = task->feed;
    list_writer writer = {task, algorithm};
    return rfx_atomic_file_print(
               task->file, error,
               "#format: frame checksums\n#version: 2\n#hash: %s\n#tb 0: %d/%d\n"
               "#media_type 0: video\n#codec_id 0: rawvideo\n#dimensions 0: %dx%d\n#sar 0: 1/1\n"
               "#stream#, dts,        pts, duration,     size, hash\n",
               algorithm, (int)feed->fps.den, (int)feed->fps.num, feed->width, feed->height) &&
           rfx_write_laps(
               task,
               &(rfx_lap_writer){.context = &writer, .make = make_digest, .write = write_line},
               error);
}

static bool write_md5(const rfx_task *task, rfx_error *error)
{
    return write_list(task, "MD5", error);
}

static bool write_murmur3(const rfx_task *task, rfx_error *error)
{
    return write_list(task, "murmur3", error);
}

const rfx_format rfx_framemd5_format = {
    .id = RFX_FORMAT_FRAMEMD5, .alpha = RFX_ALPHA_FULL, .write = write_md5};

const rfx_format rfx_framehash_format = {
    .id = RFX_FORMAT_FRAMEHASH, .alpha = RFX_ALPHA_FULL, .write = write_murmur3};
