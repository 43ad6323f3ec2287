/* An animated WebP. libwebp's own animation encoder works on one thread and holds the whole file,
 * so here it makes stills, which replace each other. */
#include "kernel/picture.h"
#include "output/common/format.h"
#include "output/common/intra_writer.h"

#include <libavutil/intreadwrite.h>
#include <webp/encode.h>

enum { FASTEST_RATE = 90, MILLISECONDS = 1000, LONGEST_DELAY = 0xffffff, USUAL_CRF = 15 };
enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, EXTENDED_HEADER = 18 };

/* From 0 to 6, and from 0 to 9: each gives up a few percent of size for several times the speed. */
enum { LOSSY_METHOD = 2, LOSSLESS_EFFORT = 1 };

typedef struct webp_writer {
    const rfx_task *task;
    rfx_rational elapsed;
} webp_writer;

typedef struct tools {
    rfx_picture picture;
    WebPMemoryWriter still;
} tools;

/* A frame of up to 256 colours is smaller with no loss. */
static bool configure(WebPConfig *config, const rfx_encoding *asked, const rfx_picture *picture)
{
    const double crf = rfx_given_or(asked->crf, USUAL_CRF);
    if (!WebPConfigPreset(config, WEBP_PRESET_DEFAULT, (float)(100 - crf)))
        return false;
    config->method = LOSSY_METHOD;
    const bool lossless =
        crf == 0 || rfx_palette_add(&(rfx_palette){0}, picture->pixels, rfx_picture_area(picture));
    return !lossless || WebPConfigLosslessPreset(config, LOSSLESS_EFFORT);
}

static bool encode(void *context, const rfx_easel *easel, int64_t frame, AVPacket *packet,
                   rfx_error *error)
{
    const rfx_task *task = context;
    const rfx_feed *feed = task->feed;
    tools *own = easel->tools;
    if ((!own->picture.pixels &&
         !rfx_picture_alloc(&own->picture, feed->width, feed->height, error)) ||
        !rfx_draw_rgba(feed, easel->painter, frame, own->picture.pixels, (size_t)feed->width,
                       error))
        return false;
    WebPConfig config;
    WebPPicture picture;
    if (!configure(&config, task->encoding, &own->picture) || !WebPPictureInit(&picture))
        return rfx_fail(error, "%s: libwebp is of another version than its headers",
                        task->file->name);
    picture.width = feed->width;
    picture.height = feed->height;
    picture.use_argb = config.lossless;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &own->still;
    own->still.size = 0;
    const bool encoded = WebPPictureImportRGBA(&picture, (const uint8_t *)own->picture.pixels,
                                               feed->width * (int)sizeof(rfx_pixel)) &&
                         WebPEncode(&config, &picture);
    WebPPictureFree(&picture);
    if (!encoded)
        return rfx_fail(error, "%s: cannot encode it: %s", task->file->name,
                        picture.error_code > VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY
                            ? "it is too large"
                            : "out of memory");
    const size_t skipped =
        RIFF_HEADER + (memcmp(own->still.mem + RIFF_HEADER, "VP8X", 4) == 0 ? EXTENDED_HEADER : 0);
    return rfx_fill_packet(packet, own->still.mem + skipped, own->still.size - skipped, error);
}

static void release(void *kit)
{
    tools *own = kit;
    rfx_picture_free(&own->picture);
    WebPMemoryWriterClear(&own->still);
}

static void put_24_bits(uint8_t *at, uint32_t value)
{
    memcpy(at, &value, 3);
}

static void put_size(uint8_t *at, const rfx_feed *feed)
{
    put_24_bits(at, (uint32_t)feed->width - 1);
    put_24_bits(at + 3, (uint32_t)feed->height - 1);
}

static bool write_frame(void *context, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    enum { FRAME_SIZE = 14, DURATION = 20, FLAGS = 23, REPLACES = 2 };
    webp_writer *writer = context;
    const rfx_task *task = writer->task;
    uint8_t header[FLAGS + 1] = {'A', 'N', 'M', 'F', [FLAGS] = REPLACES};
    AV_WL32(header + 4, (uint32_t)sizeof header - CHUNK_HEADER + (uint32_t)packet->size);
    put_size(header + FRAME_SIZE, task->feed);
    put_24_bits(header + DURATION,
                (uint32_t)rfx_delay_until(&writer->elapsed, shown->end, MILLISECONDS));
    return (task->file->size + packet->size + (int64_t)sizeof header < UINT32_MAX - RIFF_HEADER ||
            rfx_fail(error, "%s: this is over WebP's limit of 4 GiB", task->file->name)) &&
           rfx_atomic_file_write(task->file, header, sizeof header, error) &&
           rfx_atomic_file_write(task->file, packet->data, (size_t)packet->size, error);
}

/* The zeros at its end are a transparent background, and to loop forever. */
static bool write_header(const rfx_task *task, rfx_error *error)
{
    enum { FLAGS = 20, CANVAS_SIZE = 24, ANIMATED = 2, HAS_ALPHA = 16, SIZE = 44 };
    uint8_t header[SIZE] = "RIFF....WEBPVP8X\x0a\0\0\0\0\0\0\0......ANIM\6";
    AV_WL32(header + 4, (uint32_t)(task->file->size - CHUNK_HEADER));
    header[FLAGS] = ANIMATED | (task->feed->opaque ? 0 : HAS_ALPHA);
    put_size(header + CANVAS_SIZE, task->feed);
    return rfx_atomic_file_seek(task->file, 0, error) &&
           rfx_atomic_file_write(task->file, header, sizeof header, error);
}

static bool write_webp(const rfx_task *task, rfx_error *error)
{
    const rfx_lap_writer laps = {
        (void *)task, RFX_FORM_RGBA, {sizeof(tools), 0, release}, encode, NULL};
    webp_writer writer = {task, rfx_whole(0)};
    rfx_hold hold;
    const bool written =
        rfx_hold_init(&hold, task->feed, rfx_ratio(LONGEST_DELAY, MILLISECONDS), write_frame,
                      &writer, error) &&
        rfx_format_check(task, task->file->name, error) &&
        rfx_atomic_file_allow_seeking(task->file, error) && write_header(task, error) &&
        rfx_write_held_laps(task, &laps, &hold, error) && write_header(task, error);
    rfx_hold_free(&hold);
    return written;
}

const rfx_format rfx_webp_format = {
    .id = RFX_FORMAT_WEBP,
    .alpha = RFX_ALPHA_FULL,
    .max_fps = FASTEST_RATE,
    .max_side = WEBP_MAX_DIMENSION,
    .loops = true,
    .write = write_webp,
};
