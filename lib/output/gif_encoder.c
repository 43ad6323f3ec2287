#include "output/gif_encoder.h"

#include <libavutil/opt.h>
#include <string.h>

AVCodecContext *rfx_open_gif_encoder(const rfx_task *task, rfx_gif_storage storage,
                                     rfx_error *error)
{
    rfx_av_listen();
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_GIF);
    AVCodecContext *encoder = codec ? avcodec_alloc_context3(codec) : NULL;
    int status = codec ? AVERROR(ENOMEM) : AVERROR_ENCODER_NOT_FOUND;
    if (encoder) {
        encoder->width = task->feed->width;
        encoder->height = task->feed->height;
        encoder->pix_fmt = AV_PIX_FMT_PAL8;
        encoder->time_base = (AVRational){1, RFX_GIF_TICKS};
        if (storage == RFX_GIF_WHOLE_FRAMES)
            av_opt_set(encoder->priv_data, "gifflags", "0", 0);
        status = avcodec_open2(encoder, codec, NULL);
    }
    if (!rfx_av_check(status, task->file->name, "start encoding", error))
        avcodec_free_context(&encoder);
    return encoder;
}

/* FFmpeg's entries are 0xAARRGGBB. Returns the transparent index, or -1 if there is no room for
 * one: an opaque film uses it too, for the pixels that did not change. */
static int put_palette(const rfx_palette *palette, uint32_t entries[RFX_PALETTE_SIZE])
{
    int transparent = -1;
    for (int i = 0; i < RFX_PALETTE_SIZE; i++) {
        const rfx_pixel spare = transparent < 0 ? RFX_TRANSPARENT : RFX_BLACK;
        const rfx_pixel color = i < palette->count ? palette->colors[i] : spare;
        entries[i] = rfx_to_bgra(color);
        if (color == RFX_TRANSPARENT)
            transparent = i;
    }
    return transparent;
}

/* FFmpeg leaves a frame that happens to be fully opaque on screen, where it shows through the
 * transparent frames after it. This marks it to be cleared, as the others are. */
static void clear_after_showing(AVPacket *packet, int transparent)
{
    enum { HEADER_AND_TABLE = 13 + 3 * RFX_PALETTE_SIZE, FLAGS = 3, INDEX = 6, IMAGE_FLAGS = 17 };
    enum { HAS_TRANSPARENCY = 1, CLEAR_AFTER = 2 << 2, HAS_OWN_TABLE = 0x80 };
    const size_t skipped = packet->data[0] == 'G' ? HEADER_AND_TABLE : 0;
    uint8_t *control =
        memmem(packet->data + skipped, (size_t)packet->size - skipped, "\x21\xf9\x04", 3);
    if (!control || control[FLAGS] == (CLEAR_AFTER | HAS_TRANSPARENCY))
        return;
    control[FLAGS] = CLEAR_AFTER | HAS_TRANSPARENCY;
    /* A frame's own table packs its colours from 0, which leaves the last index free. */
    control[INDEX] =
        (uint8_t)(control[IMAGE_FLAGS] & HAS_OWN_TABLE ? RFX_PALETTE_SIZE - 1 : transparent);
}

bool rfx_gif_encode(AVCodecContext *encoder, const rfx_gif_colors *colors, const rfx_easel *easel,
                    int64_t frame, AVFrame **scratch, AVPacket *packet, rfx_error *error)
{
    if (!rfx_av_prepare_frame(scratch, AV_PIX_FMT_PAL8, encoder->width, encoder->height, error) ||
        !rfx_gif_draw(colors, easel, frame, (*scratch)->data[0], (*scratch)->linesize[0], error))
        return false;
    const int transparent = put_palette(colors->palette, (uint32_t *)(*scratch)->data[1]);
    (*scratch)->pts = frame;
    int status = avcodec_send_frame(encoder, *scratch);
    if (status >= 0)
        status = avcodec_receive_packet(encoder, packet);
    if (status >= 0)
        status = av_packet_make_writable(packet);
    if (status >= 0 && !easel->feed->opaque && transparent >= 0)
        clear_after_showing(packet, transparent);
    return rfx_av_check(status, "GIF", "encode a frame", error);
}
