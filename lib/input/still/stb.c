/* PNG, BMP and TGA, through stb_image. */
#include "input/still/decoders.h"

#include <libavutil/intreadwrite.h>
#include <stb_image.h>
#include <stdlib.h>

/* stb_image fills a cut BMP or TGA with zeros and succeeds, so we watch what it asks for. */
typedef struct watched_reader {
    rfx_bytes file;
    size_t at;
    const char *read_ahead_buffer; /* filling this short is no fault */
    bool ran_out;
} watched_reader;

static int read_watched(void *context, char *data, int size)
{
    watched_reader *reader = context;
    if (!reader->read_ahead_buffer)
        reader->read_ahead_buffer = data;
    const size_t got = RFX_MIN((size_t)size, reader->file.size - reader->at);
    memcpy(data, reader->file.data + reader->at, got);
    reader->at += got;
    if (got < (size_t)size && (got == 0 || data != reader->read_ahead_buffer))
        reader->ran_out = true;
    return (int)got;
}

static void skip_watched(void *context, int size)
{
    watched_reader *reader = context;
    reader->at = RFX_MIN(reader->at + (size_t)size, reader->file.size);
}

static int at_end_watched(void *context)
{
    const watched_reader *reader = context;
    return reader->at == reader->file.size;
}

/* stb_image would also take what starts like a GIF, a PSD or a Netpbm. */
bool rfx_still_probe_tga(rfx_bytes head)
{
    return head.size > 2 && head.data[1] <= 1 &&
           stbi_info_from_memory(head.data, (int)head.size, NULL, NULL, NULL);
}

bool rfx_still_decode_stb(rfx_still_decoder *job)
{
    static const stbi_io_callbacks watched = {read_watched, skip_watched, at_end_watched};
    int width = 0, height = 0; /* which is negative in a top-down BMP */
    if (!stbi_info_from_memory(job->file.data, (int)job->file.size, &width, &height, NULL))
        return rfx_fail(job->error, "%s: this %s is damaged, too large or of a rare kind",
                        job->name, job->kind);
    if (!rfx_input_check_dimensions(width, llabs(height), job->name, job->error))
        return false;

    watched_reader reader = {.file = job->file};
    const bool is_deep = rfx_cicp_needs_tone_map(job->metadata.cicp);
    uint8_t *pixels =
        is_deep
            ? (uint8_t *)stbi_load_16_from_callbacks(&watched, &reader, &width, &height, NULL, 4)
            : stbi_load_from_callbacks(&watched, &reader, &width, &height, NULL, 4);
    bool decoded = reader.ran_out ? rfx_still_decoder_fail_truncated(job)
                   : !pixels      ? rfx_still_decoder_fail(job, stbi_failure_reason())
                                  : rfx_still_decoder_alloc_picture(job, width, height);
    if (decoded && is_deep)
        decoded = rfx_still_decoder_tone_map(
            job, &(rfx_rgb_samples){pixels, (size_t)width * 4 * sizeof(uint16_t), 4, 16});
    else if (decoded && pixels)
        memcpy(job->picture.pixels, pixels, rfx_picture_area(&job->picture) * sizeof(rfx_pixel));
    stbi_image_free(pixels);
    return decoded;
}

/* stb_image lacks run-length coding, and FFmpeg would not notice a cut in it. */
bool rfx_still_decode_bmp(rfx_still_decoder *job)
{
    enum {
        FILE_SIZE = 2,
        HEADER_SIZE = 14,
        COMPRESSION = 30,
        WINDOWS_HEADER = 40,
        RLE8 = 1,
        RLE4 = 2
    };
    const rfx_bytes file = job->file;
    const uint32_t compression = file.size > HEADER_SIZE + WINDOWS_HEADER &&
                                         AV_RL32(file.data + HEADER_SIZE) >= WINDOWS_HEADER
                                     ? AV_RL32(file.data + COMPRESSION)
                                     : 0;
    if (compression != RLE8 && compression != RLE4)
        return rfx_still_decode_stb(job);
    return AV_RL32(file.data + FILE_SIZE) <= file.size ? rfx_still_decode_ffmpeg(job)
                                                       : rfx_still_decoder_fail_truncated(job);
}
