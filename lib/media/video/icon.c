#include "media/video/icon.h"

#include "media/convert/scaler.h"

#include <libavutil/intreadwrite.h>

/* Reads the picture's own header, since the directory's sizes stop at 256 and its depths are often
 * zero. */
static int64_t rank_of(const rfx_container *file, unsigned index)
{
    enum { DIRECTORY = 6, ENTRY_SIZE = 16, OFFSET = 12, DEPTHS = 256, MAX_SIDE = UINT16_MAX };
    enum { PNG_WIDTH = 16, PNG_HEIGHT = 20, PNG_DEPTH = 24, PNG_TYPE = 25, BMP_DEPTH = 14 };
    static const uint8_t png_channels[8] = {1, 0, 3, 1, 2, 0, 4, 0};
    uint8_t entry[ENTRY_SIZE] = {0}, head[PNG_TYPE + 1] = {0};
    rfx_error ignored;
    if (!rfx_input_read(file->input, DIRECTORY + (int64_t)index * ENTRY_SIZE,
                        &(rfx_bytes){entry, sizeof entry}, file->monitor, &ignored) ||
        !rfx_input_read(file->input, AV_RL32(entry + OFFSET), &(rfx_bytes){head, sizeof head},
                        file->monitor, &ignored))
        return 0;
    const AVCodecParameters *codec = file->format->streams[index]->codecpar;
    const bool is_png = codec->codec_id == AV_CODEC_ID_PNG;
    const int64_t width = is_png ? (int64_t)AV_RB32(head + PNG_WIDTH) : codec->width,
                  height = is_png ? (int64_t)AV_RB32(head + PNG_HEIGHT) : codec->height;
    const int depth = is_png ? head[PNG_DEPTH] * png_channels[head[PNG_TYPE] % 8] : head[BMP_DEPTH];
    return RFX_CLAMP(width, 0, MAX_SIDE) * RFX_CLAMP(height, 0, MAX_SIDE) * DEPTHS + depth;
}

int rfx_icon_best_stream(const rfx_container *file)
{
    unsigned best = 0;
    for (unsigned i = 1; i < file->format->nb_streams; i++)
        if (rank_of(file, i) > rank_of(file, best))
            best = i;
    return (int)best;
}

static int64_t row_size(int width, int depth)
{
    return ((int64_t)width * depth + 31) / 32 * 4;
}

bool rfx_icon_apply_mask(const AVPacket *packet, AVFrame *frame, rfx_error *error)
{
    enum { PIXELS = 10, DEPTH = 28 };
    if (packet->size < DEPTH + 2 || memcmp(packet->data, "BM", 2) != 0 ||
        frame->format == AV_PIX_FMT_BGRA)
        return true;
    const int64_t stride = row_size(frame->width, 1),
                  start = AV_RL32(packet->data + PIXELS) +
                          row_size(frame->width, AV_RL16(packet->data + DEPTH)) * frame->height;
    if (start + stride * frame->height > packet->size)
        return true;
    if (!rfx_av_frame_convert(frame, AV_PIX_FMT_RGBA, error))
        return false;
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *mask = packet->data + start + stride * (frame->height - 1 - y);
        uint8_t *row = rfx_av_frame_row(frame, 0, y);
        for (int x = 0; x < frame->width; x++)
            if (mask[x / 8] & 0x80 >> x % 8)
                row[4 * x + 3] = 0;
    }
    return true;
}
