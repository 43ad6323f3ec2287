/* Joins videos. Video packets are copied, and the sound is encoded again. */
#include "media/container.h"
#include "output/video/muxer.h"
#include "render/join/join.h"
#include "render/output_sound.h"

#include <sys/stat.h>

/* A part from version 0.1 has this tag if the user chose its H.264 level. */
#define CHOSEN_LEVEL_TAG "description"

/* In frames. A part of only one or two frames shows a shorter delay than the others. */
static int64_t reorder_delay(const AVPacket *first, const AVStream *stream, AVRational frame)
{
    return first->dts == AV_NOPTS_VALUE
               ? 0
               : av_rescale_q(first->pts - first->dts, stream->time_base, frame);
}

static bool open_part(rfx_container *file, const char *path, rfx_error *error)
{
    if (!rfx_container_open(file, path, "a part; render parts with --shard K/N", error))
        return false;
    /* A parser would drop the flag of a frame that no other refers to. */
    file->format->flags |= AVFMT_FLAG_NOPARSE;
    return true;
}

static bool check_has_video(const rfx_container *file, rfx_error *error)
{
    return (file->format->nb_streams > 0 &&
            file->format->streams[0]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
            !rfx_av_log_has_error()) ||
           rfx_container_fail_damaged(file, error);
}

/* An MP4 leaves the size of MPEG-4 video, and the pixel format of VP9, to be found by decoding. */
static bool complete_parameters(const rfx_container *file, rfx_error *error)
{
    const AVCodecParameters *video = file->format->streams[0]->codecpar;
    const bool is_complete =
        video->width > 0 && (video->codec_id != AV_CODEC_ID_VP9 || !rfx_container_is(file, "mp4"));
    return is_complete || rfx_container_probe_streams(file, error);
}

static bool check_format(const rfx_join_part *part, const rfx_format *format, rfx_error *error)
{
    static const char *const names[] = {[RFX_FORMAT_MP4] = "an MP4",
                                        [RFX_FORMAT_WEBM] = "a WebM",
                                        [RFX_FORMAT_MOV] = "a MOV",
                                        [RFX_FORMAT_MKV] = "an MKV"};
    return strcmp(part->info.format, rfx_format_names[format->id]) == 0 ||
           rfx_fail(
               error,
               "%s: this is not %s, as the output is; parts are joined without converting them",
               part->name, names[format->id]);
}

static bool add_opened(rfx_join *join, const char *path, const rfx_container *file,
                       rfx_error *error)
{
    const AVDictionary *tags = file->format->metadata;
    const AVDictionaryEntry *label = av_dict_get(tags, RFX_SHARD_LABEL_TAG, NULL, 0);
    if (!label && rfx_av_log_has_error())
        return rfx_container_fail_damaged(file, error);
    rfx_join_part *part = rfx_join_add_part(join, path, label ? label->value : "", "", error);
    if (!part)
        return false;
    rfx_shard_info *info = &part->info;
    if (info->is_from_0_1) {
        snprintf(info->format, sizeof info->format, "%s",
                 rfx_format_names[rfx_container_is(file, "mp4") ? RFX_FORMAT_MP4 : RFX_FORMAT_MKV]);
        info->keeps_level = av_dict_get(tags, CHOSEN_LEVEL_TAG, NULL, 0) != NULL;
    }
    if (!rfx_join_part_is_empty(part)) {
        if (!check_has_video(file, error) || !complete_parameters(file, error))
            return false;
        join->plan.width = file->format->streams[0]->codecpar->width;
        join->plan.height = file->format->streams[0]->codecpar->height;
    }
    return check_format(part, join->output.format, error);
}

bool rfx_join_add_video(rfx_join *join, const char *path, rfx_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return rfx_fail(error,
                        "%s: parts are joined without converting them, so PNGs join into a folder/",
                        path);
    rfx_container file;
    const bool found = open_part(&file, path, error) && add_opened(join, path, &file, error);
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
        /* A ProRes tag names the profile. */
        if (state->task.format->id != RFX_FORMAT_MOV)
            encoder->codec_tag = 0;
        /* The muxer learns of VP9's alpha from the pixel format, which no demuxer gives. */
        if (av_dict_get(stream->metadata, "alpha_mode", NULL, 0))
            encoder->pix_fmt = AV_PIX_FMT_YUVA420P;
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
    if (state->muxer.frames == 0 &&
        !(complete_parameters(file, error) && open_muxer(state, stream, error)))
        return false;
    if (!rfx_muxer_accept_header(&state->muxer, stream->codecpar->extradata,
                                 stream->codecpar->extradata_size))
        return rfx_fail(
            error, "%s: another version of the encoder made this than made %s; render them alike",
            part->name, state->join->parts.items->name);
    state->muxer.h264.keeps_level = part->info.keeps_level;
    AVPacket *packet = state->packet;
    const int64_t first = state->muxer.frames;
    const int64_t end = part->info.end;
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
        if (rfx_join_part_is_empty(part))
            continue;
        rfx_container file = {0};
        going = going && open_part(&file, part->name, error) && check_has_video(&file, error) &&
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
    const rfx_encoding encoding = {.omits_edit_list = join->parts.items->info.omits_edit_list};
    video_joiner state = {
        .join = join,
        .task = {.clip = &clip,
                 .encoding = &encoding,
                 .format = join->output.format,
                 .file = &join->output.file,
                 .monitor = &join->monitor,
                 .header_size = join->parts.items->info.header_size},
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
    RFX_EACH (part, join->parts.items, join->parts.count)
        if (!part->info.is_from_0_1 &&
            !rfx_shard_info_check_file(&part->info, part->name, &join->monitor, error))
            return false;
    rfx_soundtrack soundtrack = {0};
    rfx_sound sound = {.soundtrack = &soundtrack, .end = INT64_MAX};
    const bool joined = rfx_join_load_sound(join, &soundtrack, &sound.count, error) &&
                        mux_parts(join, &sound, error);
    rfx_soundtrack_free(&soundtrack);
    return joined;
}
