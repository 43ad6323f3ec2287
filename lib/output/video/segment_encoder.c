#include "output/video/segment_encoder.h"

#include "output/common/unit_writer.h"
#include "output/video/video_frame.h"
#include "output/video/x264.h"

#include <stdlib.h>

/* A clip that has no segments is drawn this many frames at a time. */
enum { UNPLANNED_FRAMES = 1 << 12 };

static int64_t first_frame_of(const rfx_task *task)
{
    return task->segment ? task->segment->first - task->clip->first : 0;
}

/* A NULL frame drains the encoder. */
static bool encode(rfx_segment_encoder *state, const AVFrame *frame, rfx_error *error)
{
    const rfx_encoder_run *run = state->run;
    int status = avcodec_send_frame(run->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(run->encoder, state->packet)) >= 0) {
        rfx_x264_strip_version(run->encoder, state->packet);
        state->packets++;
        if (!run->sink.write(run->sink.context, state->packet, error))
            return false;
    }
    return status == AVERROR(EAGAIN) || status == AVERROR_EOF ||
           rfx_av_check(status, run->task->file->name, "encode it", error);
}

static bool draw_frame(void *context, rfx_worker *worker, void *slot, int64_t item,
                       rfx_error *error)
{
    const rfx_segment_encoder *state = context;
    return rfx_video_frame_draw(slot, worker, state->drawn.items[item], state->run->encoder, error);
}

static bool encode_frame_and_repeats(void *context, void *slot, int64_t item, rfx_error *error)
{
    rfx_segment_encoder *state = context;
    AVFrame *frame = ((rfx_video_frame *)slot)->frame;
    bool going = true;
    for (int64_t at = state->drawn.items[item]; going && at < state->drawn.items[item + 1]; at++) {
        frame->pts = at - first_frame_of(state->run->task);
        frame->pict_type = state->forces_key_frame ? AV_PICTURE_TYPE_I : AV_PICTURE_TYPE_NONE;
        state->forces_key_frame = false;
        going = encode(state, frame, error);
    }
    return going;
}

/* A frame whose key equals the one before is not drawn. */
static bool encode_frames(rfx_segment_encoder *state, int64_t first, int64_t end, rfx_error *error)
{
    const rfx_task *task = state->run->task;
    const rfx_clip *clip = task->clip;
    state->drawn.count = 0;
    if (!RFX_RESERVE(state->drawn, (size_t)(end - first + 1)))
        return rfx_out_of_memory(error);
    uint64_t before = 0;
    for (int64_t frame = first; frame < end; frame++) {
        const uint64_t key =
            clip->graph ? rfx_clip_summarize(clip, clip->first + frame).key : (uint64_t)frame;
        if (frame == first || key != before)
            state->drawn.items[state->drawn.count++] = frame;
        before = key;
    }
    state->drawn.items[state->drawn.count] = end;
    return rfx_pass_runner_run(&state->runner, (int64_t)state->drawn.count, task->threads,
                               task->monitor, error);
}

static bool encode_whole_clip(rfx_segment_encoder *state, rfx_error *error)
{
    const rfx_clip *clip = state->run->task->clip;
    bool going = true;
    for (size_t i = 0; going && i < clip->segment_count; i++) {
        const rfx_segment *segment = &clip->segments.items[clip->first_segment + i];
        const int64_t first = segment->first - clip->first;
        state->forces_key_frame = first > 0 && segment->opens_shot;
        going = encode_frames(state, first, first + segment->frames, error);
    }
    for (int64_t first = 0; going && !clip->segments.count && first < clip->frames;
         first += UNPLANNED_FRAMES)
        going = encode_frames(state, first, RFX_MIN(first + UNPLANNED_FRAMES, clip->frames), error);
    return going;
}

/* With few new frames, there are few workers, and each shares its frame among threads. */
static bool start_workers(rfx_segment_encoder *state, rfx_error *error)
{
    rfx_task task = *state->run->task;
    task.threads.count = state->run->most_threads;
    rfx_pass pass = {
        .items = task.clip->segments.count ? 1 : task.clip->frames,
        .slot_size = sizeof(rfx_video_frame),
        .context = state,
        .make = draw_frame,
        .use = encode_frame_and_repeats,
        .release = rfx_video_frame_free,
    };
    RFX_EACH (segment, task.clip->segments.items, task.clip->segments.count)
        pass.items = RFX_MAX(pass.items, segment->new_frames);
    return ((state->packet = av_packet_alloc()) || rfx_out_of_memory(error)) &&
           rfx_pass_runner_init(&state->runner, &task, &pass, error);
}

static bool write_header(rfx_segment_encoder *state, rfx_error *error)
{
    const rfx_encoder_run *run = state->run;
    av_packet_unref(state->packet);
    if (run->encoder->extradata_size &&
        !rfx_packet_fill(state->packet, run->encoder->extradata,
                         (size_t)run->encoder->extradata_size, error))
        return false;
    state->packet->pts = state->packet->dts = 0;
    state->packet->flags = RFX_PACKET_IS_HEADER;
    return run->sink.write(run->sink.context, state->packet, error);
}

bool rfx_segment_encoder_run(rfx_segment_encoder *state, const rfx_encoder_run *run,
                             rfx_error *error)
{
    const rfx_task *task = run->task;
    const int64_t first = first_frame_of(task),
                  frames = task->segment ? task->segment->frames : task->clip->frames;
    state->run = run;
    state->packets = 0;
    return (state->packet || start_workers(state, error)) && write_header(state, error) &&
           (task->segment ? encode_frames(state, first, first + frames, error)
                          : encode_whole_clip(state, error)) &&
           encode(state, NULL, error) &&
           (state->packets == frames ||
            rfx_fail(error, "%s: the encoder did not give one packet for each frame",
                     task->file->name));
}

void rfx_segment_encoder_free(void *tools)
{
    rfx_segment_encoder *state = tools;
    rfx_pass_runner_free(&state->runner);
    av_packet_free(&state->packet);
    free(state->drawn.items);
}
