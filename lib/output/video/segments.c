/* Video from one encoder, whose frames refer to each other. It is made of segments, each of which
 * opens with a key frame and refers to nothing outside itself. A loop is one segment that is
 * encoded once and repeated, and then another for any frames left over. */
#include "output/common/packet_spool.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/video_frame.h"

#include <stdlib.h>

/* Key frames are large, so a period shorter than the first number is looped within a segment, as
 * often as fits the second. */
enum { MIN_SEGMENT_FRAMES = 48, FILLED_SEGMENT_FRAMES = 240 };

typedef struct segment_writer {
    const rfx_task *task;
    AVCodecContext *encoder;
    AVPacket *packet;
    rfx_muxer muxer;
    rfx_packet_spool spool;
    int64_t segment_start; /* the frame that the encoder's timestamps count from */
    int64_t encoder_start; /* the first frame that the current encoder gets */
} segment_writer;

static bool restarts_at_cuts(const segment_writer *writer)
{
    return writer->task->clip->cut_count > 0 &&
           !rfx_video_encoder_can_force_key_frames(writer->encoder);
}

static bool check_same_header(segment_writer *writer, rfx_error *error)
{
    const AVCodecContext *encoder = writer->encoder;
    return rfx_muxer_accept_header(&writer->muxer, encoder->extradata, encoder->extradata_size) ||
           rfx_fail(error, "%s: its header changed between runs; use another --codec",
                    encoder->codec->name);
}

/* Taken from the first packet. A very short first shot with its own encoder shows no delay, so then
 * the encoder is asked too. */
static int64_t reorder_delay_of(const segment_writer *writer)
{
    const int64_t shown = writer->packet->pts - writer->packet->dts;
    return restarts_at_cuts(writer) ? RFX_MAX(shown, writer->encoder->has_b_frames) : shown;
}

/* A NULL frame drains the encoder. */
static bool encode(segment_writer *writer, const AVFrame *frame, rfx_error *error)
{
    int status = avcodec_send_frame(writer->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(writer->encoder, writer->packet)) >= 0) {
        if (writer->muxer.frames == 0)
            writer->muxer.reorder_delay = reorder_delay_of(writer);
        rfx_video_encoder_strip_version(writer->encoder, writer->packet);
        writer->packet->pts += writer->segment_start;
        if (!rfx_monitor_check(writer->task->monitor, error) ||
            !rfx_packet_spool_write(&writer->spool, writer->packet, error))
            return false;
        rfx_monitor_add_frames(writer->task->monitor, 1);
        rfx_monitor_report(writer->task->monitor);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, writer->task->file->name, "encode it", error);
}

static int compare_frames(const void *a, const void *b)
{
    return RFX_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* In a clip with cuts, looping back to the first shot is a cut too. */
static bool is_cut(const rfx_clip *clip, int64_t frame)
{
    const int64_t in_period = frame % clip->period;
    return clip->cut_count > 0 &&
           (in_period == 0 ||
            bsearch(&in_period, clip->cuts, clip->cut_count, sizeof in_period, compare_frames));
}

static bool draw_frame(void *context, rfx_worker *worker, void *slot, int64_t item,
                       rfx_error *error)
{
    const segment_writer *writer = context;
    rfx_video_frame *drawn = slot;
    const int64_t frame = writer->encoder_start + item;
    if (!rfx_video_frame_draw(drawn, worker, frame, writer->encoder, error))
        return false;
    drawn->frame->pts = frame - writer->segment_start;
    drawn->frame->pict_type =
        is_cut(worker->clip, frame) ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    return true;
}

static bool encode_frame(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    return encode(context, ((rfx_video_frame *)slot)->frame, error);
}

/* An encoder that cannot be told to make a key frame is replaced at each cut. */
static int64_t encoder_end(const segment_writer *writer, int64_t end)
{
    const rfx_clip *clip = writer->task->clip;
    if (!restarts_at_cuts(writer))
        return end;
    int64_t frame = writer->muxer.frames + 1;
    while (frame < end && !is_cut(clip, frame))
        frame++;
    return frame;
}

/* Opens an encoder, and encodes the next frames up to `end` or encoder_end. */
static bool run_encoder(segment_writer *writer, int64_t end, rfx_error *error)
{
    if (!(writer->encoder = rfx_video_encoder_open(writer->task, error)))
        return false;
    writer->encoder_start = writer->muxer.frames;
    const rfx_pass pass = {
        .items = encoder_end(writer, end) - writer->muxer.frames,
        .slot_size = sizeof(rfx_video_frame),
        .context = writer,
        .make = draw_frame,
        .use = encode_frame,
        .release = rfx_video_frame_free,
    };
    const bool encoded =
        (writer->muxer.frames == 0 ? writer->task->format->open_muxer(&writer->muxer, writer->task,
                                                                      writer->encoder, error)
                                   : check_same_header(writer, error)) &&
        rfx_run_pass(writer->task, &pass, error) && encode(writer, NULL, error);
    rfx_video_encoder_close(&writer->encoder);
    return encoded && (writer->muxer.frames == writer->encoder_start + pass.items ||
                       rfx_fail(error, "%s: the encoder did not give one packet for each frame",
                                writer->task->file->name));
}

static bool encode_segment(segment_writer *writer, int64_t end, rfx_error *error)
{
    writer->segment_start = writer->muxer.frames;
    while (writer->muxer.frames < end)
        if (!run_encoder(writer, end, error))
            return false;
    return true;
}

/* The frames in the first segment, which is the whole clip unless it would be repeated. */
static int64_t segment_length(const rfx_clip *clip)
{
    const int64_t period = clip->period;
    const int64_t length =
        period >= MIN_SEGMENT_FRAMES ? period : FILLED_SEGMENT_FRAMES / period * period;
    return clip->frames < 2 * length ? clip->frames : length;
}

bool rfx_video_write_segments(const rfx_task *task, rfx_error *error)
{
    const int64_t frames = task->clip->frames, length = segment_length(task->clip);
    segment_writer writer = {.task = task, .packet = av_packet_alloc()};
    /* Only whole segments are replayed, since a frame may refer to later ones. */
    writer.spool =
        rfx_packet_spool_init(rfx_muxer_sink(&writer.muxer), length, frames - frames % length);
    const bool written = (writer.packet || rfx_out_of_memory(error)) &&
                         rfx_atomic_file_allow_seeking(task->file, error) &&
                         encode_segment(&writer, length, error) &&
                         rfx_packet_spool_replay(&writer.spool, task->monitor, error) &&
                         encode_segment(&writer, frames, error) &&
                         rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    rfx_packet_spool_free(&writer.spool);
    av_packet_free(&writer.packet);
    return written;
}
