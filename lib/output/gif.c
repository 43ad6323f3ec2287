/* GIF. Runs of frames are encoded side by side, and one lap's packets serve for all later laps. */
#include "output/format.h"
#include "output/gif_encoder.h"
#include "output/muxer.h"
#include "output/tape.h"

#include <stdlib.h>

/* A run costs one extra frame to start, and waits in memory for its turn. */
enum { LONGEST_RUN = 32, FASTEST_RATE = 50 };

typedef struct gif_writer {
    const rfx_task *task;
    rfx_gif_colors colors;
    rfx_gif_storage storage;
    int trial_sizes[RFX_GIF_STORAGES];
    rfx_muxer muxer;
    rfx_tape tape;
    int64_t encoded_frames; /* the first lap, and the frame that leads from it into the second */
    int64_t runs;
} gif_writer;

typedef struct run {
    AVPacket *packets[LONGEST_RUN];
    AVFrame *scratch[2]; /* the encoder keeps hold of the frame before */
} run;

static int64_t run_start(const gif_writer *writer, int64_t index)
{
    return index * writer->encoded_frames / writer->runs;
}

static int64_t ticks_before(const gif_writer *writer, int64_t frame)
{
    return (int64_t)rfx_round(rfx_over(rfx_whole(frame * RFX_GIF_TICKS), writer->task->feed->fps));
}

/* The frame before `first` goes in first, and the run's first packet replaces its own. */
static bool encode_frames(const gif_writer *writer, rfx_gif_storage storage, const rfx_easel *easel,
                          int64_t first, int64_t end, run *frames, rfx_error *error)
{
    AVCodecContext *encoder = rfx_open_gif_encoder(writer->task, storage, error);
    bool encoded = encoder != NULL;
    for (int64_t frame = RFX_MAX(first - 1, 0); encoded && frame < end; frame++) {
        AVPacket **packet = &frames->packets[RFX_MAX(frame - first, 0)];
        encoded = rfx_keep_going(writer->task->watch, error) &&
                  (*packet || (*packet = av_packet_alloc()) || rfx_out_of_memory(error)) &&
                  rfx_gif_encode(encoder, &writer->colors, easel, frame,
                                 &frames->scratch[frame % 2], *packet, error);
    }
    avcodec_free_context(&encoder);
    return encoded;
}

static bool encode_run(void *context, const rfx_easel *easel, void *slot, int64_t index,
                       rfx_error *error)
{
    const gif_writer *writer = context;
    const int64_t first = run_start(writer, index), end = run_start(writer, index + 1);
    if (!encode_frames(writer, writer->storage, easel, first, end, slot, error))
        return false;
    rfx_count_frames(writer->task->watch, end - first);
    return true;
}

static bool try_storage(void *context, const rfx_easel *easel, void *slot, int64_t storage,
                        rfx_error *error)
{
    gif_writer *writer = context;
    const int64_t frame = writer->encoded_frames / 2;
    if (!encode_frames(writer, (rfx_gif_storage)storage, easel, frame, frame + 1, slot, error))
        return false;
    writer->trial_sizes[storage] = ((run *)slot)->packets[0]->size;
    return true;
}

static bool write_packet(gif_writer *writer, AVPacket *packet, int64_t frame, rfx_error *error)
{
    packet->pts = packet->dts = ticks_before(writer, frame);
    packet->duration = ticks_before(writer, frame + 1) - packet->pts;
    const bool written = rfx_muxer_write(&writer->muxer, packet, error);
    av_packet_unref(packet);
    return written;
}

static bool write_run(void *context, void *slot, int64_t index, rfx_error *error)
{
    gif_writer *writer = context;
    const bool repeats = writer->encoded_frames < writer->task->feed->frames;
    AVPacket **packet = ((run *)slot)->packets;
    for (int64_t frame = run_start(writer, index); frame < run_start(writer, index + 1);
         frame++, packet++)
        if ((repeats && frame > 0 && !rfx_tape_record(&writer->tape, *packet, error)) ||
            !write_packet(writer, *packet, frame, error))
            return false;
    return true;
}

static void release_run(void *slot)
{
    run *frames = slot;
    for (size_t i = 0; i < RFX_COUNT(frames->packets); i++)
        av_packet_free(&frames->packets[i]);
    for (size_t i = 0; i < RFX_COUNT(frames->scratch); i++)
        av_frame_free(&frames->scratch[i]);
}

/* Storing only changes makes a star field a quarter of the size, and xexex a third larger. */
static bool choose_storage(gif_writer *writer, rfx_error *error)
{
    if (!writer->task->feed->opaque || writer->encoded_frames < 2)
        return true;
    const rfx_pass pass = {
        .form = writer->colors.form,
        .items = RFX_GIF_STORAGES,
        .slot_size = sizeof(run),
        .context = writer,
        .make = try_storage,
        .release = release_run,
    };
    if (!rfx_run_pass(writer->task, &pass, error))
        return false;
    if (writer->trial_sizes[RFX_GIF_CHANGES] < writer->trial_sizes[RFX_GIF_WHOLE_FRAMES])
        writer->storage = RFX_GIF_CHANGES;
    return true;
}

static bool encode_first_lap(gif_writer *writer, rfx_error *error)
{
    const int64_t threads = writer->task->threads;
    const int64_t rounds = RFX_CEIL_DIV(writer->encoded_frames, LONGEST_RUN * threads);
    writer->runs = RFX_MIN(rounds * threads, writer->encoded_frames);
    const rfx_pass pass = {
        .form = writer->colors.form,
        .items = writer->runs,
        .slot_size = sizeof(run),
        .context = writer,
        .make = encode_run,
        .use = write_run,
        .release = release_run,
    };
    return rfx_run_pass(writer->task, &pass, error);
}

static bool replay_later_laps(gif_writer *writer, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    bool written = packet || rfx_out_of_memory(error);
    for (int64_t frame = writer->encoded_frames; written && frame < writer->task->feed->frames;
         frame++) {
        written = rfx_tape_play(&writer->tape, packet, error) &&
                  write_packet(writer, packet, frame, error);
        rfx_count_frames(writer->task->watch, 1);
        rfx_report_progress(writer->task->watch);
    }
    av_packet_free(&packet);
    return written;
}

static bool open_muxer(gif_writer *writer, rfx_error *error)
{
    AVCodecContext *encoder = rfx_open_gif_encoder(writer->task, writer->storage, error);
    if (!encoder)
        return false;
    const int64_t frames = writer->task->feed->frames;
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "final_delay",
                    ticks_before(writer, frames) - ticks_before(writer, frames - 1), 0);
    const bool opened =
        rfx_muxer_open(&writer->muxer, writer->task, NULL, encoder, &options, error);
    avcodec_free_context(&encoder);
    return opened;
}

static bool write_gif(const rfx_task *task, rfx_error *error)
{
    gif_writer writer = {
        .task = task,
        .encoded_frames = RFX_MIN(task->feed->period + 1, task->feed->frames),
    };
    const bool written = rfx_gif_colors_choose(&writer.colors, task, error) &&
                         choose_storage(&writer, error) && open_muxer(&writer, error) &&
                         encode_first_lap(&writer, error) && replay_later_laps(&writer, error) &&
                         rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    rfx_tape_free(&writer.tape);
    rfx_gif_colors_free(&writer.colors);
    return written;
}

const rfx_format rfx_gif = {
    .id = RFX_FORMAT_GIF,
    .alpha = RFX_ALPHA_ON_OR_OFF,
    .fastest_rate = FASTEST_RATE,
    .longest_side = UINT16_MAX,
    .loops = true,
    .takes_indices = true,
    .write = write_gif,
};
