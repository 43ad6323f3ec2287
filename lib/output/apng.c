/* An animated PNG. Each frame is a whole PNG's pixels, which replace the frame before. */
#include "output/format.h"
#include "output/lap.h"
#include "output/png_encoder.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>

enum { CHUNK_HEADER = 8, CHUNK_FRAMING = 12, SIGNATURE_AND_HEADER = 33 };

/* Browsers slow down a delay of 10 ms or less. */
enum { FASTEST_RATE = 90 };

static bool encode(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    (void)context;
    rfx_png_encoder *png = easel->tools;
    return rfx_png_encode(png, easel, frame, error) &&
           rfx_fill_packet(packet, png->file, png->file_size, error);
}

/* Its contents are `number`, and then `rest`. */
static bool write_chunk(rfx_file *file, const char type[4], uint32_t number, const uint8_t *rest,
                        size_t size, rfx_error *error)
{
    uint8_t start[CHUNK_HEADER + 4], checksum[4];
    AV_WB32(start, (uint32_t)size + 4);
    memcpy(start + 4, type, 4);
    AV_WB32(start + CHUNK_HEADER, number);
    AV_WB32(checksum, libdeflate_crc32(libdeflate_crc32(0, start + 4, 8), rest, size));
    return rfx_file_write(file, start, sizeof start, error) &&
           rfx_file_write(file, rest, size, error) &&
           rfx_file_write(file, checksum, sizeof checksum, error);
}

/* Its offsets, its disposal and its blending are all zero. */
static bool write_frame_control(const rfx_task *task, uint32_t sequence, rfx_error *error)
{
    enum { HEIGHT = 4, NUMERATOR = 16, DENOMINATOR = 18, SIZE = 22 };
    const rfx_feed *feed = task->feed;
    int numerator, denominator;
    av_reduce(&numerator, &denominator, (int64_t)feed->fps.den, (int64_t)feed->fps.num, UINT16_MAX);
    uint8_t control[SIZE] = {0};
    AV_WB32(control, (uint32_t)feed->width);
    AV_WB32(control + HEIGHT, (uint32_t)feed->height);
    AV_WB16(control + NUMERATOR, (uint16_t)numerator);
    AV_WB16(control + DENOMINATOR, (uint16_t)denominator);
    return write_chunk(task->file, "fcTL", sequence, control, sizeof control, error);
}

static bool write_frame(void *context, AVPacket *packet, int64_t frame, rfx_error *error)
{
    static const uint8_t forever[4];
    const rfx_task *task = context;
    const uint8_t *png = packet->data, *pixels = png + SIGNATURE_AND_HEADER;
    while (memcmp(pixels + 4, "IDAT", 4) != 0)
        pixels += CHUNK_FRAMING + AV_RB32(pixels);
    const size_t size = AV_RB32(pixels);
    const bool written = frame == 0
                             ? rfx_file_write(task->file, png, (size_t)(pixels - png), error) &&
                                   write_chunk(task->file, "acTL", (uint32_t)task->feed->frames,
                                               forever, sizeof forever, error) &&
                                   write_frame_control(task, 0, error) &&
                                   rfx_file_write(task->file, pixels, CHUNK_FRAMING + size, error)
                             : write_frame_control(task, (uint32_t)(2 * frame - 1), error) &&
                                   write_chunk(task->file, "fdAT", (uint32_t)(2 * frame),
                                               pixels + CHUNK_HEADER, size, error);
    return written &&
           (frame + 1 < task->feed->frames ||
            rfx_file_write(task->file, png + packet->size - CHUNK_FRAMING, CHUNK_FRAMING, error));
}

static bool write_apng(const rfx_task *task, rfx_error *error)
{
    const rfx_lap_writer laps = {(void *)task,
                                 rfx_png_form(task->feed),
                                 {sizeof(rfx_png_encoder), 0, rfx_png_encoder_free},
                                 encode,
                                 write_frame};
    return rfx_write_laps(task, &laps, error);
}

const rfx_format rfx_apng = {
    .id = RFX_FORMAT_APNG,
    .alpha = RFX_ALPHA_FULL,
    .fastest_rate = FASTEST_RATE,
    .loops = true,
    .takes_indices = true,
    .write = write_apng,
};
