/* Lossless RGBA, as FFV1 in Matroska. Every frame is a key frame, so each thread has an encoder. */
#include "output/format.h"
#include "output/lap.h"
#include "output/muxer.h"

/* Version 3 has the checksums that show damage. It needs four slices, each of some size. */
enum { CHECKED_VERSION = 3, UNSLICED_VERSION = 1, SMALLEST_SLICED_SIDE = 16 };

static bool open_encoder(AVCodecContext **result, const rfx_task *task, rfx_error *error)
{
    const rfx_feed *feed = task->feed;
    const AVCodec *codec = avcodec_find_encoder(AV_CODEC_ID_FFV1);
    if (!codec)
        return rfx_fail(error, "%s: this FFmpeg has no FFV1 encoder", task->file->name);
    AVCodecContext *encoder = *result = avcodec_alloc_context3(codec);
    if (!encoder)
        return rfx_out_of_memory(error);
    encoder->width = feed->width;
    encoder->height = feed->height;
    encoder->pix_fmt = feed->opaque ? AV_PIX_FMT_BGR0 : AV_PIX_FMT_BGRA;
    rfx_av_prepare_encoder(encoder, feed->fps);
    encoder->gop_size = encoder->thread_count = 1;
    encoder->level = RFX_MIN(feed->width, feed->height) < SMALLEST_SLICED_SIDE ? UNSLICED_VERSION
                                                                               : CHECKED_VERSION;
    rfx_av_listen();
    return rfx_av_check(avcodec_open2(encoder, codec, NULL), task->file->name, "start encoding",
                        error);
}

static void swap_red_and_blue(uint32_t *restrict out, const rfx_pixel *restrict pixels, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = rfx_to_bgra(pixels[x]);
}

typedef struct mkv_writer {
    const rfx_task *task;
    rfx_muxer muxer;
} mkv_writer;

static bool encode(void *context, const rfx_easel *easel, rfx_packet_slot *slot, int64_t frame,
                   rfx_error *error)
{
    const rfx_task *task = ((const mkv_writer *)context)->task;
    const rfx_feed *feed = task->feed;
    if ((!slot->encoder && !open_encoder(&slot->encoder, task, error)) ||
        !rfx_av_prepare_frame(&slot->frame, slot->encoder->pix_fmt, feed->width, feed->height,
                              error) ||
        !feed->seek(easel->painter, frame, error))
        return false;
    for (int y = 0; y < feed->height; y++)
        swap_red_and_blue(rfx_av_row(slot->frame, 0, y), rfx_draw_row(easel, y), feed->width);
    slot->frame->pts = frame;
    const int status = avcodec_send_frame(slot->encoder, slot->frame);
    return rfx_av_check(status < 0 ? status : avcodec_receive_packet(slot->encoder, slot->packet),
                        task->file->name, "encode it", error);
}

static bool mux(void *context, AVPacket *packet, int64_t frame, rfx_error *error)
{
    packet->pts = packet->dts = frame;
    packet->duration = 1;
    return rfx_muxer_write(&((mkv_writer *)context)->muxer, packet, error);
}

static bool open_muxer(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                       rfx_error *error)
{
    return rfx_muxer_open(muxer, task, (rfx_wrapping){"matroska", "pcm_s16le"}, encoder,
                          &(AVDictionary *){NULL}, error);
}

static bool write_mkv(const rfx_task *task, rfx_error *error)
{
    mkv_writer writer = {.task = task};
    AVCodecContext *model = NULL;
    const bool opened = rfx_file_allow_seeking(task->file, error) &&
                        open_encoder(&model, task, error) &&
                        open_muxer(&writer.muxer, task, model, error);
    avcodec_free_context(&model);
    const bool written = opened &&
                         rfx_write_laps(task, (rfx_lap_writer){&writer, encode, mux}, error) &&
                         rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    return written;
}

const rfx_format rfx_mkv = {
    .id = RFX_FORMAT_MKV,
    .alpha = RFX_ALPHA_FULL,
    .open_muxer = open_muxer,
    .write = write_mkv,
};
