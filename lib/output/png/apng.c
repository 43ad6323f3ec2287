/* An animated PNG. Each frame is a whole PNG's pixels, which replace the frame before. */
#include "output/common/format.h"
#include "output/common/intra_writer.h"
#include "output/png/encoder.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>

enum { CHUNK_HEADER = 8, CHUNK_FRAMING = 12, SIGNATURE_AND_HEADER = 33 };

/* Browsers slow down a delay of 10 ms or less. */
enum { FASTEST_RATE = 90 };

enum { FINEST_TICKS = 10000 };

typedef struct apng_writer {
    const rfx_task *task;
    rfx_rational elapsed;
    uint32_t frames, sequence;
    int64_t control_position;
} apng_writer;

static bool encode(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    (void)context;
    rfx_png_encoder *png = easel->tools;
    return rfx_png_encode(png, easel, frame, error) &&
           rfx_fill_packet(packet, png->file, png->file_size, error);
}

/* Its contents are `number`, and then `rest`. */
static bool write_chunk(rfx_atomic_file *file, const char type[4], uint32_t number,
                        const uint8_t *rest, size_t size, rfx_error *error)
{
    uint8_t start[CHUNK_HEADER + 4], checksum[4];
    AV_WB32(start, (uint32_t)size + 4);
    memcpy(start + 4, type, 4);
    AV_WB32(start + CHUNK_HEADER, number);
    AV_WB32(checksum, libdeflate_crc32(libdeflate_crc32(0, start + 4, 8), rest, size));
    return rfx_atomic_file_write(file, start, sizeof start, error) &&
           rfx_atomic_file_write(file, rest, size, error) &&
           rfx_atomic_file_write(file, checksum, sizeof checksum, error);
}

/* A delay is a fraction of two 16-bit numbers. One that does not fit is rounded to decimals. */
static rfx_rational delay_of(apng_writer *writer, const rfx_interval *shown)
{
    const rfx_rational exact = rfx_minus(shown->end, shown->start);
    if (RFX_MAX(exact.num, exact.den) <= UINT16_MAX) {
        writer->elapsed = rfx_plus(writer->elapsed, exact);
        return exact;
    }
    const rfx_rational due = rfx_minus(shown->end, writer->elapsed);
    int ticks = FINEST_TICKS;
    while (ticks > 1 && rfx_exceeds(rfx_times(due, rfx_whole(ticks)), UINT16_MAX))
        ticks /= 10;
    const int64_t delay = rfx_delay_until(&writer->elapsed, shown->end, ticks);
    return rfx_ratio(RFX_MIN(delay, UINT16_MAX), ticks);
}

/* Its offsets, its disposal and its blending are all zero. */
static bool write_frame_control(apng_writer *writer, const rfx_interval *shown, rfx_error *error)
{
    enum { HEIGHT = 4, NUMERATOR = 16, DENOMINATOR = 18, SIZE = 22 };
    const rfx_feed *feed = writer->task->feed;
    const rfx_rational delay = delay_of(writer, shown);
    uint8_t control[SIZE] = {0};
    AV_WB32(control, (uint32_t)feed->width);
    AV_WB32(control + HEIGHT, (uint32_t)feed->height);
    AV_WB16(control + NUMERATOR, (uint16_t)delay.num);
    AV_WB16(control + DENOMINATOR, (uint16_t)delay.den);
    return write_chunk(writer->task->file, "fcTL", writer->sequence++, control, sizeof control,
                       error);
}

static bool write_animation_control(const apng_writer *writer, rfx_error *error)
{
    static const uint8_t forever[4];
    rfx_atomic_file *file = writer->task->file;
    return rfx_atomic_file_seek(file, writer->control_position, error) &&
           write_chunk(file, "acTL", writer->frames, forever, sizeof forever, error);
}

static bool write_frame(void *context, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    apng_writer *writer = context;
    rfx_atomic_file *file = writer->task->file;
    const uint8_t *png = packet->data, *pixels = png + SIGNATURE_AND_HEADER;
    while (memcmp(pixels + 4, "IDAT", 4) != 0)
        pixels += CHUNK_FRAMING + AV_RB32(pixels);
    const size_t size = AV_RB32(pixels);
    if (writer->frames++ > 0)
        return write_frame_control(writer, shown, error) &&
               write_chunk(file, "fdAT", writer->sequence++, pixels + CHUNK_HEADER, size, error);
    writer->control_position = pixels - png;
    return rfx_atomic_file_write(file, png, (size_t)(pixels - png), error) &&
           write_animation_control(writer, error) && write_frame_control(writer, shown, error) &&
           rfx_atomic_file_write(file, pixels, CHUNK_FRAMING + size, error);
}

/* The count of frames comes first in the file, and is known last. */
static bool write_apng(const rfx_task *task, rfx_error *error)
{
    static const char end[] = "\0\0\0\0IEND\xae\x42\x60\x82";
    const rfx_lap_writer laps = {NULL,
                                 rfx_png_form(task->feed),
                                 {sizeof(rfx_png_encoder), 0, rfx_png_encoder_free},
                                 encode,
                                 NULL};
    apng_writer writer = {.task = task, .elapsed = rfx_whole(0)};
    rfx_hold hold;
    const bool written =
        rfx_hold_init(&hold, task->feed, rfx_whole(UINT16_MAX), write_frame, &writer, error) &&
        rfx_atomic_file_allow_seeking(task->file, error) &&
        rfx_write_held_laps(task, &laps, &hold, error) &&
        rfx_atomic_file_write(task->file, end, CHUNK_FRAMING, error) &&
        write_animation_control(&writer, error);
    rfx_hold_free(&hold);
    return written;
}

const rfx_format rfx_apng_format = {
    .id = RFX_FORMAT_APNG,
    .alpha = RFX_ALPHA_FULL,
    .max_fps = FASTEST_RATE,
    .loops = true,
    .takes_palette = true,
    .write = write_apng,
};
