/* MP4. One lap is encoded, and its packets are written again for each lap after it. */
#include "output/format.h"
#include "output/muxer.h"
#include "output/tape.h"
#include "output/video_encoder.h"

#include <string.h>

#define CONTAINER "mp4"

/* Each repeat opens with a key frame, so a shorter lap is repeated several times inside one. */
enum { SHORTEST_REPEAT = 48, FILLED_REPEAT = 240 };

/* The most that the index takes: its fixed boxes, then for each frame a size, a reordering
 * offset, and at worst a key frame entry and a chunk of its own. */
enum { INDEX_BASE_BYTES = 1024, INDEX_BYTES_PER_FRAME = 4 + 8 + 4 + 8 + 12 };

/* So that the index stays under 2 GiB. */
enum { MOST_FRAMES = 50000000 };

typedef struct mp4_writer {
    const rfx_task *task;
    AVCodecContext *encoder;
    AVPacket *packet;
    rfx_muxer muxer;
    rfx_tape tape;
    bool recording;
    int64_t stretch_start; /* the frame that the current packets count from */
    int64_t written;
    int64_t reorder_delay;
} mp4_writer;

/* Room for the index is kept at the front, which spares `faststart`'s copy of the whole file. */
static bool open_muxer(rfx_muxer *muxer, const rfx_task *task, const AVCodecContext *encoder,
                       rfx_error *error)
{
    const rfx_feed *feed = task->feed;
    const int64_t sound_packets =
        feed->sound ? feed->sound->count / RFX_FEWEST_PACKET_SAMPLES + 2 : 0;
    const int64_t index_size = INDEX_BASE_BYTES * (1 + (feed->sound || feed->part)) +
                               encoder->extradata_size +
                               INDEX_BYTES_PER_FRAME * (feed->frames + sound_packets);
    if (index_size > INT32_MAX)
        return rfx_fail(error, "%s: this is too long for one MP4 with sound", task->file->name);
    AVDictionary *options = NULL;
    av_dict_set_int(&options, "moov_size", index_size, 0);
    /* A multiple of the rate, so that the duration is exact. */
    av_dict_set_int(&options, "movie_timescale",
                    (int64_t)(RFX_CEIL_DIV(1000, feed->fps.num) * feed->fps.num), 0);
    /* A part's sound is lossless, so that joining can encode it once, with no seams. */
    return rfx_muxer_open(muxer, task, (rfx_wrapping){CONTAINER, feed->part ? "alac" : "aac"},
                          encoder, &options, error);
}

static bool check_same_header(const mp4_writer *writer, rfx_error *error)
{
    const AVCodecContext *now = writer->encoder;
    return rfx_muxer_has_header(&writer->muxer, now->extradata, now->extradata_size) ||
           rfx_fail(error, "%s: its header changed between runs; use another --codec",
                    now->codec->name);
}

/* Decode times are ours: an encode of one or two frames would start them with another delay. */
static bool write_packet(mp4_writer *writer, rfx_error *error)
{
    AVPacket *packet = writer->packet;
    packet->pts += writer->stretch_start;
    packet->dts = writer->written++ - writer->reorder_delay;
    packet->duration = 1;
    rfx_count_frames(writer->task->watch, 1);
    return rfx_muxer_write(&writer->muxer, packet, error);
}

/* A NULL frame drains the encoder. */
static bool encode(mp4_writer *writer, const AVFrame *frame, rfx_error *error)
{
    int status = avcodec_send_frame(writer->encoder, frame);
    while (status >= 0 && (status = avcodec_receive_packet(writer->encoder, writer->packet)) >= 0) {
        if (writer->written == 0)
            writer->reorder_delay = writer->packet->pts - writer->packet->dts;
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

static bool draw_frame(void *context, const rfx_easel *easel, void *slot, int64_t item,
                       rfx_error *error)
{
    const mp4_writer *writer = context;
    AVFrame **frame = slot;
    if (!rfx_av_prepare_frame(frame, AV_PIX_FMT_YUV420P, rfx_even(easel->feed->width),
                              rfx_even(easel->feed->height), error))
        return false;
    (*frame)->pts = item;
    return rfx_draw_yuv(easel, writer->stretch_start + item, (*frame)->data, (*frame)->linesize,
                        error);
}

static bool encode_frame(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    return encode(context, *(AVFrame **)slot, error);
}

static void release_frame(void *slot)
{
    av_frame_free(slot);
}

/* Encodes the next `frames` with a fresh encoder, so that they lean on nothing outside. */
static bool encode_stretch(mp4_writer *writer, int64_t frames, rfx_error *error)
{
    const rfx_pass pass = {
        .items = frames,
        .slot_size = sizeof(AVFrame *),
        .context = writer,
        .make = draw_frame,
        .use = encode_frame,
        .release = release_frame,
    };
    writer->stretch_start = writer->written;
    writer->encoder = rfx_open_video_encoder(writer->task, CONTAINER, error);
    const bool encoded =
        writer->encoder &&
        (writer->written == 0 ? open_muxer(&writer->muxer, writer->task, writer->encoder, error)
                              : check_same_header(writer, error)) &&
        rfx_run_pass(writer->task, &pass, error) && encode(writer, NULL, error);
    avcodec_free_context(&writer->encoder);
    return encoded && (writer->written == writer->stretch_start + frames ||
                       rfx_fail(error, "%s: the encoder did not give one packet for each frame",
                                writer->task->file->name));
}

static bool replay_stretch(mp4_writer *writer, rfx_error *error)
{
    writer->stretch_start = writer->written;
    for (int64_t i = 0; i < writer->tape.length; i++) {
        if (!rfx_tape_play(&writer->tape, writer->packet, error) || !write_packet(writer, error))
            return false;
        rfx_report_progress(writer->task->watch);
    }
    return true;
}

static bool write_stretches(mp4_writer *writer, rfx_error *error)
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

static bool write_mp4(const rfx_task *task, rfx_error *error)
{
    mp4_writer writer = {.task = task, .packet = av_packet_alloc()};
    const bool written = (writer.packet || rfx_out_of_memory(error)) &&
                         rfx_file_allow_seeking(task->file, error) &&
                         write_stretches(&writer, error) && rfx_muxer_finish(&writer.muxer, error);
    rfx_muxer_free(&writer.muxer);
    rfx_tape_free(&writer.tape);
    av_packet_free(&writer.packet);
    return written;
}

static bool check_encoding(const rfx_task *task, rfx_error *error)
{
    AVCodecContext *encoder = rfx_open_video_encoder(task, CONTAINER, error);
    const bool opened = encoder != NULL;
    avcodec_free_context(&encoder);
    return opened;
}

const rfx_format rfx_mp4 = {
    .id = RFX_FORMAT_MP4,
    .most_frames = MOST_FRAMES,
    .even_size = true,
    .check_encoding = check_encoding,
    .open_muxer = open_muxer,
    .write = write_mp4,
};
