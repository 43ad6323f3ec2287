/* Animated PNG. Each frame is encoded as a still, whose image data replaces the whole canvas. */
#include "output/common/delay_writer.h"
#include "output/common/format.h"
#include "output/png/encoder.h"

#include <libavutil/intreadwrite.h>
#include <libdeflate.h>

enum { CHUNK_HEADER = 8, CHUNK_FRAMING = 12, SIGNATURE_AND_HEADER = 33 };

enum { MAX_TICKS_PER_SECOND = 10000 };

typedef struct apng_writer {
    uint32_t frames, sequence;
    int64_t control_position; /* of the acTL chunk in the file */
} apng_writer;

/* Writes a chunk whose data is `number`, followed by `rest`. */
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
static rfx_rational delay_of(rfx_delay_writer *delays, const rfx_interval *shown)
{
    const rfx_rational exact = rfx_rational_sub(shown->end, shown->start);
    if (RFX_MAX(exact.num, exact.den) <= UINT16_MAX) {
        delays->elapsed = rfx_rational_add(delays->elapsed, exact);
        return exact;
    }
    const rfx_rational due = rfx_rational_sub(shown->end, delays->elapsed);
    int ticks = MAX_TICKS_PER_SECOND;
    while (ticks > 1 &&
           rfx_rational_exceeds(rfx_rational_mul(due, rfx_rational_int(ticks)), UINT16_MAX))
        ticks /= 10;
    const int64_t delay = rfx_delay_writer_advance(delays, shown->end, ticks);
    return rfx_rational_make(RFX_MIN(delay, UINT16_MAX), ticks);
}

/* The offsets, dispose_op and blend_op are all zero. */
static bool write_frame_control(rfx_delay_writer *delays, const rfx_interval *shown,
                                rfx_error *error)
{
    enum { HEIGHT = 4, NUMERATOR = 16, DENOMINATOR = 18, SIZE = 22 };
    apng_writer *writer = delays->context;
    const rfx_clip *clip = delays->task->clip;
    const rfx_rational delay = delay_of(delays, shown);
    uint8_t control[SIZE] = {0};
    AV_WB32(control, (uint32_t)clip->width);
    AV_WB32(control + HEIGHT, (uint32_t)clip->height);
    AV_WB16(control + NUMERATOR, (uint16_t)delay.num);
    AV_WB16(control + DENOMINATOR, (uint16_t)delay.den);
    return write_chunk(delays->task->file, "fcTL", writer->sequence++, control, sizeof control,
                       error);
}

static bool write_animation_control(const apng_writer *writer, rfx_atomic_file *file,
                                    rfx_error *error)
{
    static const uint8_t forever[4];
    return rfx_atomic_file_seek(file, writer->control_position, error) &&
           write_chunk(file, "acTL", writer->frames, forever, sizeof forever, error);
}

static bool write_frame(rfx_delay_writer *delays, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    apng_writer *writer = delays->context;
    rfx_atomic_file *file = delays->task->file;
    const uint8_t *png = packet->data, *pixels = png + SIGNATURE_AND_HEADER;
    while (memcmp(pixels + 4, "IDAT", 4) != 0)
        pixels += CHUNK_FRAMING + AV_RB32(pixels);
    const size_t size = AV_RB32(pixels);
    if (writer->frames++ > 0)
        return write_frame_control(delays, shown, error) &&
               write_chunk(file, "fdAT", writer->sequence++, pixels + CHUNK_HEADER, size, error);
    writer->control_position = pixels - png;
    return rfx_atomic_file_write(file, png, (size_t)(pixels - png), error) &&
           write_animation_control(writer, file, error) &&
           write_frame_control(delays, shown, error) &&
           rfx_atomic_file_write(file, pixels, CHUNK_FRAMING + size, error);
}

/* The frame count is near the start of the file, so it is written again at the end. */
static bool write_apng(const rfx_task *task, rfx_error *error)
{
    static const char end[] = "\0\0\0\0IEND\xae\x42\x60\x82";
    apng_writer writer = {0};
    rfx_delay_writer delays;
    const rfx_intra_writer frames = rfx_png_writer_init(task->clip, rfx_delay_writer_sink(&delays));
    const bool written = rfx_delay_writer_init(&delays, task, rfx_rational_int(UINT16_MAX),
                                               write_frame, &writer, error) &&
                         rfx_atomic_file_allow_seeking(task->file, error) &&
                         rfx_intra_writer_run(&frames, task, error) &&
                         rfx_delay_writer_finish(&delays, error) &&
                         rfx_atomic_file_write(task->file, end, CHUNK_FRAMING, error) &&
                         write_animation_control(&writer, task->file, error);
    rfx_delay_writer_free(&delays);
    return written;
}

const rfx_format rfx_apng_format = {
    .id = RFX_FORMAT_APNG,
    .alpha = RFX_ALPHA_FULL,
    .max_fps = RFX_MAX_BROWSER_FPS,
    .loops = true,
    .takes_palette = true,
    .reuse = RFX_REUSES_FRAMES,
    .write = write_apng,
};
