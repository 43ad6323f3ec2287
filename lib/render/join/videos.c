/* Joins MP4s or MKVs. Video packets are copied, and the sound is encoded again. */
#include "media/container.h"
#include "output/video/muxer.h"
#include "render/join/join.h"
#include "render/output_sound.h"

#include <sys/stat.h>

/* In frames. A part of only one or two frames shows a shorter delay than the others. */
static int64_t reorder_delay(const AVPacket *first, const AVStream *stream, AVRational frame)
{
    return first->dts == AV_NOPTS_VALUE
               ? 0
               : av_rescale_q(first->pts - first->dts, stream->time_base, frame);
}

static bool open_part(rfx_container *file, const char *path, const rfx_format *format,
                      rfx_error *error)
{
    if (!rfx_container_open(file, path, "a part; render parts with --shard K/N", error))
        return false;
    if (!rfx_container_is(file, format->id == RFX_FORMAT_MP4 ? "mp4" : "matroska"))
        return rfx_fail(
            error,
            "%s: this is not an %s, as the output is; parts are joined without converting them",
            path, format->id == RFX_FORMAT_MP4 ? "MP4" : "MKV");
    return (file->format->nb_streams > 0 &&
            file->format->streams[0]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !rfx_av_log_has_error()) ||
           rfx_container_fail_damaged(file, error);
}

bool rfx_join_add_video(rfx_join *join, const char *path, rfx_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return rfx_fail(error,
                        "%s: parts are joined without converting them, so PNGs join into a folder/",
                        path);
    rfx_container file;
    bool found = open_part(&file, path, join->output.format, error);
    if (found) {
        const AVDictionaryEntry *label =
            av_dict_get(file.format->metadata, RFX_SHARD_LABEL_TAG, NULL, 0);
        join->plan.width = file.format->streams[0]->codecpar->width;
        join->plan.height = file.format->streams[0]->codecpar->height;
        found = rfx_join_add_part(join, path, label ? label->value : "", "", error);
    }
    rfx_container_close(&file);
    return found;
}

typedef struct video_joiner {
    rfx_join *join;
    rfx_task task;
    AVRational frame; /* one frame's duration, in seconds */
    rfx_muxer muxer;
    AVPacket *packet;
    int64_t delay; /* the longest reorder delay of any part */
} video_joiner;

static bool find_delay(video_joiner *state, const rfx_join_part *part, const rfx_container *file,
                       rfx_error *error)
{
    (void)part;
    const AVStream *stream = file->format->streams[0];
    if (rfx_container_read(file, stream, state->packet) < 0)
        return rfx_container_fail_damaged(file, error);
    const int64_t delay = reorder_delay(state->packet, stream, state->frame);
    state->delay = RFX_MAX(state->delay, delay);
    return true;
}

static bool open_muxer(video_joiner *state, const AVStream *stream, rfx_error *error)
{
    AVCodecContext *encoder = avcodec_alloc_context3(NULL);
    bool opened = (encoder && avcodec_parameters_to_context(encoder, stream->codecpar) >= 0) ||
                  rfx_out_of_memory(error);
    if (opened) {
        encoder->codec_tag = 0;
        rfx_av_encoder_prepare(encoder, state->task.clip->fps);
        opened =
            state->join->output.format->open_muxer(&state->muxer, &state->task, encoder, error);
        state->muxer.reorder_delay = state->delay;
    }
    avcodec_free_context(&encoder);
    return opened;
}

static bool copy_packets(video_joiner *state, const rfx_join_part *part, const rfx_container *file,
                         rfx_error *error)
{
    const AVStream *stream = file->format->streams[0];
    if (state->muxer.frames == 0 && !open_muxer(state, stream, error))
        return false;
    if (!rfx_muxer_accept_header(&state->muxer, stream->codecpar->extradata,
                                 stream->codecpar->extradata_size))
        return rfx_fail(
            error, "%s: another version of the encoder made this than made %s; render them alike",
            part->name, state->join->parts.items->name);
    if (av_dict_get(file->format->metadata, RFX_CHOSEN_LEVEL_TAG, NULL, 0))
        state->muxer.h264.keeps_level = true;
    AVPacket *packet = state->packet;
    const int64_t first = state->muxer.frames;
    const int64_t end = first + rfx_shard_frame_count(part->info.shard, part->info.frames);
    while (rfx_container_read(file, stream, packet) >= 0) {
        /* Matroska rounds timestamps, but its parts have no reordered frames, so count them. */
        packet->pts = state->delay
                          ? first + av_rescale_q(packet->pts, stream->time_base, state->frame)
                          : state->muxer.frames;
        if (!rfx_muxer_write(&state->muxer, packet, error))
            return false;
        rfx_monitor_add_frames(state->task.monitor, 1);
        rfx_monitor_report(state->task.monitor);
    }
    /* Nothing is decoded here, so a logged error may be the only sign of damage. */
    return (state->muxer.frames == end && !rfx_av_log_has_error()) ||
           rfx_container_fail_damaged(file, error);
}

static bool with_each_part(video_joiner *state,
                           bool (*use)(video_joiner *, const rfx_join_part *, const rfx_container *,
                                       rfx_error *),
                           rfx_error *error)
{
    bool going = true;
    RFX_EACH (part, state->join->parts.items, state->join->parts.count) {
        rfx_container file = {0};
        going = going && open_part(&file, part->name, state->join->output.format, error) &&
                use(state, part, &file, error);
        rfx_container_close(&file);
    }
    return going;
}

static bool mux_parts(rfx_join *join, const rfx_sound *sound, rfx_error *error)
{
    const rfx_plan *plan = &join->plan;
    /* The parts' samples are limited already. */
    rfx_output_sound source = rfx_output_sound_init(sound);
    source.has_true_peak_limit = join->parts.items->info.has_true_peak_limit;
    const rfx_clip clip = {
        .fps = rfx_rational_make(plan->fps.num, plan->fps.den),
        .frames = plan->frames,
        .sound = plan->has_sound ? &source : NULL,
    };
    video_joiner state = {
        .join = join,
        .task = {.clip = &clip,
                 .format = join->output.format,
                 .file = &join->output.file,
                 .monitor = &join->monitor},
        .frame = {(int)plan->fps.den, (int)plan->fps.num},
        .packet = av_packet_alloc(),
    };
    const bool joined =
        (state.packet || rfx_out_of_memory(error)) &&
        rfx_atomic_file_allow_seeking(state.task.file, error) &&
        with_each_part(&state, find_delay, error) && with_each_part(&state, copy_packets, error) &&
        rfx_muxer_finish(&state.muxer, error) && rfx_atomic_file_close(state.task.file, error);
    rfx_muxer_free(&state.muxer);
    av_packet_free(&state.packet);
    return joined;
}

bool rfx_join_write_video(rfx_join *join, rfx_error *error)
{
    rfx_soundtrack soundtrack = {0};
    rfx_sound sound = {.soundtrack = &soundtrack, .end = INT64_MAX};
    const bool joined = rfx_join_load_sound(join, &soundtrack, &sound.count, error) &&
                        mux_parts(join, &sound, error);
    rfx_soundtrack_free(&soundtrack);
    return joined;
}
