/* Animated WebP. libwebp's animation encoder uses one thread and keeps the whole file in memory, so
 * each frame is encoded as a still, which replaces the whole canvas. */
#include "image/picture.h"
#include "output/common/delay_writer.h"
#include "output/common/format.h"
#include "output/common/intra_writer.h"

#include <libavutil/intreadwrite.h>
#include <webp/encode.h>

enum { MILLISECONDS = 1000, MAX_DELAY = 0xffffff };
enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, EXTENDED_HEADER = 18 };

/* Low efforts, out of 6 and 9: files are a few percent larger, and made several times faster. */
enum { LOSSY_METHOD = 2, LOSSLESS_EFFORT = 1 };

typedef struct webp_encoder {
    rfx_picture picture;
    WebPMemoryWriter still;
} webp_encoder;

/* A frame of up to 256 colours is smaller when it is lossless. */
static bool configure(WebPConfig *config, const rfx_encoding *options, const rfx_picture *picture)
{
    const double crf = rfx_rational_double_or(options->crf, RFX_WEBP_USUAL_CRF);
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, (float)(100 - crf)))
        return false;
    config->method = LOSSY_METHOD;
    const bool lossless =
        crf == 0 || rfx_palette_add(&(rfx_palette){0}, picture->pixels, rfx_picture_area(picture));
    return !lossless || WebPConfigLosslessPreset(config, LOSSLESS_EFFORT);
}

static bool encode(const rfx_task *task, rfx_worker *worker, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    webp_encoder *encoder = worker->tools;
    if ((!encoder->picture.pixels &&
         !rfx_picture_alloc(&encoder->picture, clip->width, clip->height, error)) ||
        !rfx_worker_draw_rgba(worker, frame, encoder->picture.pixels, (size_t)clip->width, error))
        return false;
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, task->encoding, &encoder->picture) || !WebPPictureInit(&picture))
        return rfx_fail(error, "%s: libwebp is of another version than its headers",
                        task->file->name);
    picture.width = clip->width;
    picture.height = clip->height;
    picture.use_argb = config.lossless;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &encoder->still;
    encoder->still.size = 0;
    const bool encoded = WebPPictureImportRGBA(&picture, (const uint8_t *)encoder->picture.pixels,
                                               clip->width * (int)sizeof(rfx_pixel)) &&
                         WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    if (!encoded)
        return rfx_fail(error, "%s: cannot encode it: %s", task->file->name,
                        picture.error_code > VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY
                            ? "it is too large"
                            : "out of memory");
    /* An animation frame has the chunks of a still, without the file's headers. */
    const size_t skipped =
        RIFF_HEADER +
        (memcmp(encoder->still.mem + RIFF_HEADER, "VP8X", 4) == 0 ? EXTENDED_HEADER : 0);
    return rfx_packet_fill(packet, encoder->still.mem + skipped, encoder->still.size - skipped,
                           error);
}

static void free_encoder(void *tools)
{
    webp_encoder *encoder = tools;
    rfx_picture_free(&encoder->picture);
    WebPMemoryWriterClear(&encoder->still);
}

static void put_24_bits(uint8_t *at, uint32_t value)
{
    memcpy(at, &value, 3);
}

static void put_size(uint8_t *at, const rfx_clip *clip)
{
    put_24_bits(at, (uint32_t)clip->width - 1);
    put_24_bits(at + 3, (uint32_t)clip->height - 1);
}

static bool write_frame(rfx_delay_writer *delays, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    enum { FRAME_SIZE = 14, DURATION = 20, FLAGS = 23, NO_BLENDING = 2 };
    const rfx_task *task = delays->task;
    uint8_t header[FLAGS + 1] = {'A', 'N', 'M', 'F', [FLAGS] = NO_BLENDING};
    AV_WL32(header + 4, (uint32_t)sizeof header - CHUNK_HEADER + (uint32_t)packet->size);
    put_size(header + FRAME_SIZE, task->clip);
    put_24_bits(header + DURATION,
                (uint32_t)rfx_delay_writer_advance(delays, shown->end, MILLISECONDS));
    return (task->file->size + packet->size + (int64_t)sizeof header < UINT32_MAX - RIFF_HEADER ||
            rfx_fail(error, "%s: this is over WebP's limit of 4 GiB", task->file->name)) &&
           rfx_atomic_file_write(task->file, header, sizeof header, error) &&
           rfx_atomic_file_write(task->file, packet->data, (size_t)packet->size, error);
}

/* The zeros at the end mean a transparent background, and to loop forever. */
static bool write_header(const rfx_task *task, rfx_error *error)
{
    enum { FLAGS = 20, CANVAS_SIZE = 24, ANIMATED = 2, HAS_ALPHA = 16, SIZE = 44 };
    uint8_t header[SIZE] = "RIFF....WEBPVP8X\x0a\0\0\0\0\0\0\0......ANIM\6";
    AV_WL32(header + 4, (uint32_t)(task->file->size - CHUNK_HEADER));
    header[FLAGS] = ANIMATED | (task->clip->opaque ? 0 : HAS_ALPHA);
    put_size(header + CANVAS_SIZE, task->clip);
    return rfx_atomic_file_seek(task->file, 0, error) &&
           rfx_atomic_file_write(task->file, header, sizeof header, error);
}

static bool write_webp(const rfx_task *task, rfx_error *error)
{
    rfx_delay_writer delays;
    const rfx_intra_writer frames = {
        .toolkit = {.size = sizeof(webp_encoder), .release = free_encoder},
        .encode = encode,
        .sink = rfx_delay_writer_sink(&delays),
    };
    const bool written =
        rfx_delay_writer_init(&delays, task, rfx_rational_make(MAX_DELAY, MILLISECONDS),
                              write_frame, NULL, error) &&
        rfx_format_check(task, task->file->name, error) &&
        rfx_atomic_file_allow_seeking(task->file, error) && write_header(task, error) &&
        rfx_intra_writer_run(&frames, task, error) && rfx_delay_writer_finish(&delays, error) &&
        write_header(task, error);
    rfx_delay_writer_free(&delays);
    return written;
}

const rfx_format rfx_webp_format = {
    .id = RFX_FORMAT_WEBP,
    .alpha = RFX_ALPHA_FULL,
    .max_fps = RFX_MAX_BROWSER_FPS,
    .max_side = WEBP_MAX_DIMENSION,
    .loops = true,
    .reuse = RFX_REUSES_FRAMES,
    .write = write_webp,
};
