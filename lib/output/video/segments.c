/* Video whose frames refer to each other. Each segment has an encoder of its own, so it opens with
 * a key frame and refers to nothing outside itself. One that recurs is encoded once. */
#include "base/map.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/video_frame.h"

#include <stdlib.h>

#define FILE_NAME "a temporary file"

/* x265 does not say how far it reorders. */
enum { X265_REORDER_DELAY = 2 };

typedef struct packet_header {
    int64_t pts;
    int size, flags;
    size_t alpha_size; /* VP9 stores alpha as side data */
} packet_header;

typedef struct segment_writer {
    rfx_task task;
    AVCodecContext *encoder;
    AVPacket *packet;
    AVFrame *shown; /* the last frame that was drawn */
    rfx_muxer muxer;
    int64_t first; /* the current encoder's first frame */
    size_t next_segment;
    FILE *file;
    off_t *offsets;  /* in the file, by segment */
    rfx_map encoded; /* by key, into `offsets` */
} segment_writer;

typedef struct frame_slot {
    rfx_video_frame drawn;
    bool is_held;
} frame_slot;

static bool write_packet(segment_writer *writer, rfx_error *error)
{
    writer->packet->pts += writer->first;
    rfx_monitor_add_frames(writer->task.monitor, 1);
    rfx_monitor_report(writer->task.monitor);
    return rfx_monitor_check(writer->task.monitor, error) &&
           rfx_muxer_write(&writer->muxer, writer->packet, error);
}

static bool store_packet(segment_writer *writer, rfx_error *error)
{
    const AVPacket *packet = writer->packet;
    packet_header header = {packet->pts, packet->size, packet->flags, 0};
    const uint8_t *alpha =
        av_packet_get_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL, &header.alpha_size);
    return (fwrite(&header, sizeof header, 1, writer->file) == 1 &&
            fwrite(packet->data, (size_t)packet->size, 1, writer->file) == 1 &&
            (!alpha || fwrite(alpha, header.alpha_size, 1, writer->file) == 1)) ||
           rfx_fail_write(FILE_NAME, error);
}

static bool load_packet(segment_writer *writer, rfx_error *error)
{
    AVPacket *packet = writer->packet;
    packet_header header;
    av_packet_unref(packet);
    if (fread(&header, sizeof header, 1, writer->file) != 1)
        return rfx_fail_write(FILE_NAME, error);
    uint8_t *alpha = NULL;
    if (av_new_packet(packet, header.size) < 0 ||
        (header.alpha_size &&
         !(alpha = av_packet_new_side_data(packet, AV_PKT_DATA_MATROSKA_BLOCKADDITIONAL,
                                           header.alpha_size))))
        return rfx_out_of_memory(error);
    packet->pts = header.pts;
    packet->flags = header.flags;
    return (fread(packet->data, (size_t)header.size, 1, writer->file) == 1 &&
            (!alpha || fread(alpha, header.alpha_size, 1, writer->file) == 1)) ||
           rfx_fail_write(FILE_NAME, error);
}

/* A very short segment's packets show no delay, so the encoder is asked too. */
static int64_t reorder_delay_of(const AVCodecContext *encoder, const AVPacket *first)
{
    return strcmp(encoder->codec->name, "libx265") == 0
               ? X265_REORDER_DELAY
               : RFX_MAX(first->pts - first->dts, encoder->has_b_frames);
}

/* A NULL frame drains the encoder. */
static bool encode(segment_writer *writer, const AVFrame *frame, rfx_error *error)
{
    int status = avcodec_send_frame(writer->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(writer->encoder, writer->packet)) >= 0) {
        if (writer->muxer.frames == 0)
            writer->muxer.reorder_delay = reorder_delay_of(writer->encoder, writer->packet);
        rfx_video_encoder_strip_version(writer->encoder, writer->packet);
        if ((writer->file && !store_packet(writer, error)) || !write_packet(writer, error))
            return false;
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, writer->task.file->name, "encode it", error);
}

static bool draw_frame(void *context, rfx_worker *worker, void *slot, int64_t item,
                       rfx_error *error)
{
    const segment_writer *writer = context;
    const rfx_clip *clip = worker->clip;
    frame_slot *made = slot;
    const int64_t frame = writer->first + item;
    made->is_held = item > 0 && clip->segments.count &&
                    rfx_clip_summarize(clip, clip->first + frame).key ==
                        rfx_clip_summarize(clip, clip->first + frame - 1).key;
    return made->is_held ||
           rfx_video_frame_draw(&made->drawn, worker, frame, writer->encoder, error);
}

/* Frames are asked about in order. */
static bool opens_shot(segment_writer *writer, int64_t frame)
{
    const rfx_clip *clip = writer->task.clip;
    for (; writer->next_segment < clip->segments.count; writer->next_segment++) {
        const rfx_segment *segment = &clip->segments.items[writer->next_segment];
        if (segment->first >= clip->first + frame)
            return segment->first == clip->first + frame && segment->opens_shot;
    }
    return false;
}

static bool encode_frame(void *context, void *slot, int64_t item, rfx_error *error)
{
    segment_writer *writer = context;
    frame_slot *made = slot;
    if (!made->is_held)
        FFSWAP(AVFrame *, writer->shown, made->drawn.frame);
    writer->shown->pts = item;
    writer->shown->pict_type = item > 0 && opens_shot(writer, writer->first + item)
                                   ? AV_PICTURE_TYPE_I
                                   : AV_PICTURE_TYPE_NONE;
    return encode(writer, writer->shown, error);
}

static bool start_stream(segment_writer *writer, rfx_error *error)
{
    const AVCodecContext *encoder = writer->encoder;
    if (writer->muxer.frames == 0)
        return writer->task.format->open_muxer(&writer->muxer, &writer->task, encoder, error);
    return rfx_muxer_accept_header(&writer->muxer, encoder->extradata, encoder->extradata_size) ||
           rfx_fail(error, "%s: its header changed between runs; use another --codec",
                    encoder->codec->name);
}

static bool run_encoder(segment_writer *writer, int64_t frames, rfx_error *error)
{
    const rfx_pass pass = {
        .items = frames,
        .slot_size = sizeof(frame_slot),
        .context = writer,
        .make = draw_frame,
        .use = encode_frame,
        .release = rfx_video_frame_free,
    };
    const bool encoded = (writer->encoder = rfx_video_encoder_open(&writer->task, error)) &&
                         start_stream(writer, error) && rfx_run_pass(&writer->task, &pass, error) &&
                         encode(writer, NULL, error);
    rfx_video_encoder_close(&writer->encoder);
    return encoded && (writer->muxer.frames == writer->first + frames ||
                       rfx_fail(error, "%s: the encoder did not give one packet for each frame",
                                writer->task.file->name));
}

static bool write_segment(segment_writer *writer, size_t index, rfx_error *error)
{
    const rfx_clip *clip = writer->task.clip;
    const rfx_segment *segment = writer->task.segment = &clip->segments.items[index];
    writer->first = RFX_MAX(segment->first - clip->first, 0);
    const int64_t frames =
        RFX_MIN(segment->first + segment->frames - clip->first, clip->frames) - writer->first;
    if (frames <= 0)
        return true;
    const bool is_shared = segment->key && frames == segment->frames;
    const off_t *stored = is_shared ? rfx_map_get(&writer->encoded, segment->key) : NULL;
    if (fseeko(writer->file, stored ? *stored : 0, stored ? SEEK_SET : SEEK_END) != 0)
        return rfx_fail_write(FILE_NAME, error);
    writer->offsets[index] = ftello(writer->file);
    if (!stored)
        return run_encoder(writer, frames, error) &&
               (!is_shared ||
                rfx_map_put(&writer->encoded, segment->key, &writer->offsets[index], error));
    bool going = true;
    for (int64_t i = 0; going && i < frames; i++)
        going = load_packet(writer, error) && write_packet(writer, error);
    return going;
}

/* Rate control needs to see the whole clip. */
static bool write_frames(segment_writer *writer, rfx_error *error)
{
    const rfx_clip *clip = writer->task.clip;
    if (!clip->segments.count || (writer->task.format->takes_encoder_options &&
                                  rfx_encoding_targets_bit_rate(writer->task.encoding)))
        return run_encoder(writer, clip->frames, error);
    bool going = (writer->offsets = rfx_alloc(clip->segments.count, sizeof(off_t), error)) &&
                 ((writer->file = rfx_tmpfile()) || rfx_fail_write(FILE_NAME, error));
    for (size_t i = 0; going && i < clip->segments.count; i++)
        going = write_segment(writer, i, error);
    return going;
}

bool rfx_video_write_segments(const rfx_task *task, rfx_error *error)
{
    segment_writer writer = {.task = *task, .packet = av_packet_alloc()};
    const bool written = (writer.packet || rfx_out_of_memory(error)) &&
                         rfx_atomic_file_allow_seeking(task->file, error) &&
                         write_frames(&writer, error) && rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    if (writer.file)
        fclose(writer.file);
    free(writer.offsets);
    free(writer.encoded.slots);
    av_frame_free(&writer.shown);
    av_packet_free(&writer.packet);
    return written;
}
