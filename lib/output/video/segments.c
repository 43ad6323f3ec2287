/* One lap is encoded, and its packets are written again for each lap after it. */
#include "output/common/packet_spool.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/video_encoder.h"
#include "output/video/video_frame.h"

#include <stdlib.h>

/* Each repeat opens with a key frame, so a shorter lap is repeated several times inside one. */
enum { SHORTEST_REPEAT = 48, FILLED_REPEAT = 240 };

typedef struct movie_writer {
    const rfx_task *task;
    AVCodecContext *encoder;
    AVPacket *packet;
    rfx_muxer muxer;
    rfx_tape tape;
    bool recording;
    int64_t stretch_start; /* the frame that the current packets count from */
    int64_t encoder_start; /* the first frame that the current encoder gets */
    int64_t written;
    int64_t reorder_delay;
} movie_writer;

static bool restarts_at_cuts(const movie_writer *writer)
{
    return writer->task->feed->cut_count > 0 && !rfx_encoder_takes_cuts(writer->encoder);
}

static bool check_same_header(movie_writer *writer, rfx_error *error)
{
    const AVCodecContext *now = writer->encoder;
    return rfx_muxer_accept_header(&writer->muxer, now->extradata, now->extradata_size) ||
           rfx_fail(error, "%s: its header changed between runs; use another --codec",
                    now->codec->name);
}

/* Decode times are ours: an encode of one or two frames would start them with another delay. */
static bool write_packet(movie_writer *writer, rfx_error *error)
{
    AVPacket *packet = writer->packet;
    packet->pts += writer->stretch_start;
    packet->dts = writer->written++ - writer->reorder_delay;
    packet->duration = 1;
    rfx_count_frames(writer->task->watch, 1);
    return rfx_muxer_write(&writer->muxer, packet, error);
}

/* By the first packet, unless a short first shot has an encoder to itself and hides the delay. */
static int64_t reorder_delay_of(const movie_writer *writer)
{
    const int64_t shown = writer->packet->pts - writer->packet->dts;
    return restarts_at_cuts(writer) ? RFX_MAX(shown, writer->encoder->has_b_frames) : shown;
}

/* A NULL frame drains the encoder. */
static bool encode(movie_writer *writer, const AVFrame *frame, rfx_error *error)
{
    int status = avcodec_send_frame(writer->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(writer->encoder, writer->packet)) >= 0) {
        if (writer->written == 0)
            writer->reorder_delay = reorder_delay_of(writer);
        rfx_drop_banner(writer->encoder, writer->packet);
        if (!rfx_keep_going(writer->task->watch, error) ||
            (writer->recording && !rfx_tape_record(&writer->tape, writer->packet, error)) ||
            !write_packet(writer, error))
            return false;
        rfx_report_progress(writer->task->watch);
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, writer->task->file->name, "encode it", error);
}

static int compare_frames(const void *a, const void *b)
{
    return RFX_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* A film of several shots also cuts back to its first. */
static bool is_cut(const rfx_feed *feed, int64_t frame)
{
    const int64_t in_lap = frame % feed->period;
    return feed->cut_count > 0 && (in_lap == 0 || bsearch(&in_lap, feed->cuts, feed->cut_count,
                                                          sizeof in_lap, compare_frames));
}

static bool draw_frame(void *context, const rfx_easel *easel, void *slot, int64_t item,
                       rfx_error *error)
{
    const movie_writer *writer = context;
    rfx_video_frame *drawn = slot;
    const int64_t frame = writer->encoder_start + item;
    if (!rfx_draw_video_frame(easel, frame, writer->encoder, drawn, error))
        return false;
    drawn->frame->pts = frame - writer->stretch_start;
    drawn->frame->pict_type = is_cut(easel->feed, frame) ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
    return true;
}

static bool encode_frame(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    return encode(context, ((rfx_video_frame *)slot)->frame, error);
}

/* An encoder that cannot be made to start afresh at a cut stops before it. */
static int64_t encoder_end(const movie_writer *writer, int64_t end)
{
    const rfx_feed *feed = writer->task->feed;
    if (!restarts_at_cuts(writer))
        return end;
    int64_t frame = writer->written + 1;
    while (frame < end && !is_cut(feed, frame))
        frame++;
    return frame;
}

/* Encodes frames before `end` with a fresh encoder, so that they lean on nothing outside. */
static bool run_encoder(movie_writer *writer, int64_t end, rfx_error *error)
{
    if (!(writer->encoder = rfx_video_encoder_open(writer->task, error)))
        return false;
    writer->encoder_start = writer->written;
    const rfx_pass pass = {
        .items = encoder_end(writer, end) - writer->written,
        .slot_size = sizeof(rfx_video_frame),
        .context = writer,
        .make = draw_frame,
        .use = encode_frame,
        .release = rfx_video_frame_free,
    };
    const bool encoded =
        (writer->written == 0 ? writer->task->format->open_muxer(&writer->muxer, writer->task,
                                                                 writer->encoder, error)
                              : check_same_header(writer, error)) &&
        rfx_run_pass(writer->task, &pass, error) && encode(writer, NULL, error);
    rfx_video_encoder_close(&writer->encoder);
    return encoded && (writer->written == writer->encoder_start + pass.items ||
                       rfx_fail(error, "%s: the encoder did not give one packet for each frame",
                                writer->task->file->name));
}

static bool encode_stretch(movie_writer *writer, int64_t frames, rfx_error *error)
{
    writer->stretch_start = writer->written;
    while (writer->written < writer->stretch_start + frames)
        if (!run_encoder(writer, writer->stretch_start + frames, error))
            return false;
    return true;
}

static bool replay_stretch(movie_writer *writer, rfx_error *error)
{
    writer->stretch_start = writer->written;
    for (int64_t i = 0; i < writer->tape.length; i++) {
        if (!rfx_tape_play(&writer->tape, writer->packet, error) || !write_packet(writer, error))
            return false;
        rfx_report_progress(writer->task->watch);
    }
    return true;
}

static bool write_stretches(movie_writer *writer, rfx_error *error)
{
    const int64_t frames = writer->task->feed->frames, period = writer->task->feed->period;
    const int64_t repeat = period >= SHORTEST_REPEAT ? period : FILLED_REPEAT / period * period;
    if (frames < 2 * repeat)
        return encode_stretch(writer, frames, error);

    writer->recording = true;
    bool written = encode_stretch(writer, repeat, error);
    writer->recording = false;
    while (written && frames - writer->written >= repeat)
        written = replay_stretch(writer, error);
    /* A part of a lap cannot be cut from the tape: its frames refer to later ones. */
    return written &&
           (writer->written == frames || encode_stretch(writer, frames - writer->written, error));
}

bool rfx_write_stretches(const rfx_task *task, rfx_error *error)
{
    movie_writer writer = {.task = task, .packet = av_packet_alloc()};
    const bool written = (writer.packet || rfx_out_of_memory(error)) &&
                         rfx_atomic_file_allow_seeking(task->file, error) &&
                         write_stretches(&writer, error) && rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    rfx_tape_free(&writer.tape);
    av_packet_free(&writer.packet);
    return written;
}
