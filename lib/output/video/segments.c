/* Video whose frames refer to each other. Each segment has an encoder of its own, so it opens with
 * a key frame and refers to nothing outside itself, and several can be encoded at once. */
#include "output/common/unit_writer.h"
#include "output/video/containers.h"
#include "output/video/muxer.h"
#include "output/video/segment_encoder.h"
#include "output/video/video_encoder.h"

#include <math.h>
#include <stdlib.h>

/* x265 does not say how far it reorders. */
enum { X265_REORDER_DELAY = 2 };

/* What the encoders that run at once may hold, and about what one holds for each pixel. */
enum { BYTES_PER_THREAD = 128 << 20, MOST_BYTES = 2047 << 20, ENCODER_BYTES_PER_PIXEL = 170 };

/* About two renderers feed an encoder. Each reader of a video decodes from a key frame, which may
 * be far back, so video gets more threads and fewer encoders. */
enum { RENDERERS_PER_ENCODER = 2, THREADS_PER_VIDEO_ENCODER = 3 };

typedef struct segment_writer {
    const rfx_task *task;
    rfx_muxer muxer;
    rfx_units units;
    int *threads; /* by unit */
    /* It describes the stream to the muxer, and then encodes the first unit if that is needed. */
    AVCodecContext *first_encoder;
    uint64_t header_hash; /* of that encoder's header, which the muxer may replace */
    bool is_x265;
} segment_writer;

/* A very short segment's packets show no delay, so the encoder has been asked too. */
static bool write_packet(void *context, AVPacket *packet, rfx_error *error)
{
    segment_writer *writer = context;
    rfx_muxer *muxer = &writer->muxer;
    if (packet->flags & RFX_PACKET_IS_HEADER) {
        rfx_video_encoder_close(&writer->first_encoder);
        return rfx_hash_bytes(0, packet->data, (size_t)packet->size) == writer->header_hash ||
               rfx_muxer_accept_header(muxer, packet->data, packet->size) ||
               rfx_fail(error, "%s: its header changed between runs; use another --codec",
                        writer->task->format->codec);
    }
    if (writer->task->frame_sizes)
        writer->task->frame_sizes[packet->pts] = rfx_packet_stored_size(packet);
    if (muxer->frames == 0 && !writer->is_x265)
        muxer->reorder_delay = RFX_MAX(muxer->reorder_delay, packet->pts - packet->dts);
    return rfx_muxer_write(muxer, packet, error);
}

static rfx_task task_of(const segment_writer *writer, const rfx_unit *unit)
{
    rfx_task task = *writer->task;
    task.segment = unit->segment;
    task.threads.count = writer->threads[unit->original];
    return task;
}

static bool encode_unit(void *context, rfx_worker *worker, const rfx_unit *unit,
                        rfx_packet_sink sink, rfx_monitor *monitor, rfx_error *error)
{
    segment_writer *writer = context;
    rfx_task task = task_of(writer, unit);
    task.monitor = monitor;
    rfx_encoder_run run = {&task, NULL, sink, writer->task->threads.count};
    if (unit->first == 0)
        FFSWAP(AVCodecContext *, run.encoder, writer->first_encoder);
    const bool encoded = (run.encoder || (run.encoder = rfx_video_encoder_open(&task, error))) &&
                         rfx_segment_encoder_run(worker->tools, &run, error);
    rfx_video_encoder_close(&run.encoder);
    return encoded;
}

static int count_encoders(const segment_writer *writer)
{
    const rfx_clip *clip = writer->task->clip;
    const int64_t threads = writer->task->threads.count;
    int64_t count = 0, most = threads;
    for (int i = 0; i < writer->units.count; i++) {
        const rfx_unit *unit = &writer->units.items[i];
        count += unit->original == i;
        if (unit->segment->movements & RFX_MOVES_VIDEO)
            most = threads / THREADS_PER_VIDEO_ENCODER;
    }
    const int64_t bytes = (int64_t)clip->width * clip->height * ENCODER_BYTES_PER_PIXEL +
                          RENDERERS_PER_ENCODER * (int64_t)clip->root->bytes;
    most = RFX_MIN(most, RFX_MIN(threads * BYTES_PER_THREAD, MOST_BYTES) / bytes);
    return clip->motion.has_open_pipe ? 1 : (int)RFX_MAX(RFX_MIN(count, most), 1);
}

/* A segment gets threads for twice its share of the work that is left, so that a costly or a late
 * one does not end up running on a few cores while the others idle. */
static bool share_threads(segment_writer *writer, int encoders, rfx_error *error)
{
    const int all = writer->task->threads.count, least = RFX_CEIL_DIV(all, encoders);
    if (!(writer->threads = rfx_alloc((size_t)writer->units.count, sizeof(int), error)))
        return false;
    double left = 0;
    for (int i = (int)writer->units.count; i-- > 0;) {
        const rfx_unit *unit = &writer->units.items[i];
        left += unit->original == i ? unit->segment->cost : 0;
        const double share = unit->original == i ? unit->segment->cost / left : 0;
        writer->threads[i] = (int)RFX_CLAMP(ceil(2 * all * share), least, all);
    }
    return true;
}

static bool open_muxer(segment_writer *writer, const rfx_task *first, rfx_error *error)
{
    const AVCodecContext *encoder = writer->first_encoder = rfx_video_encoder_open(first, error);
    if (!encoder || !first->format->open_muxer(&writer->muxer, writer->task, encoder, error))
        return false;
    writer->header_hash = rfx_hash_bytes(0, encoder->extradata, (size_t)encoder->extradata_size);
    writer->is_x265 = strcmp(encoder->codec->name, "libx265") == 0;
    writer->muxer.reorder_delay = writer->is_x265 ? X265_REORDER_DELAY : encoder->has_b_frames;
    return true;
}

static bool write_units(segment_writer *writer, rfx_error *error)
{
    if (!rfx_units_plan(&writer->units, writer->task, error))
        return false;
    const int encoders = count_encoders(writer), threads = writer->task->threads.count;
    if (!share_threads(writer, encoders, error))
        return false;
    const rfx_task first = task_of(writer, writer->units.items);
    const rfx_unit_writer units = {
        .units = &writer->units,
        .toolkit = {.size = sizeof(rfx_segment_encoder), .release = rfx_segment_encoder_free},
        .context = writer,
        .encode = encode_unit,
        .sink = {write_packet, writer},
    };
    /* With a cache, even one encoder works ahead, while cached segments and sound are written. */
    rfx_task task = *writer->task;
    const bool works_ahead =
        encoders > 1 || (task.cache && threads > 1 && !task.clip->motion.has_open_pipe);
    task.threads = (rfx_threads){works_ahead ? task.threads.pool : NULL, encoders};
    /* The threads that feed the encoders mostly wait, as do workers that have drawn ahead. */
    if (works_ahead)
        rfx_thread_pool_reserve(task.threads.pool, 3 * threads + encoders);
    return open_muxer(writer, &first, error) && rfx_unit_writer_run(&units, &task, error);
}

static bool count_and_write_packet(void *context, AVPacket *packet, rfx_error *error)
{
    rfx_monitor *monitor = ((segment_writer *)context)->task->monitor;
    rfx_monitor_add_frames(monitor, !(packet->flags & RFX_PACKET_IS_HEADER));
    rfx_monitor_report(monitor);
    return rfx_monitor_check(monitor, error) && write_packet(context, packet, error);
}

static bool write_with_one_encoder(segment_writer *writer, rfx_error *error)
{
    const rfx_task *task = writer->task;
    rfx_segment_encoder state = {0};
    rfx_encoder_run run = {task, NULL, {count_and_write_packet, writer}, task->threads.count};
    const bool opened = open_muxer(writer, task, error);
    FFSWAP(AVCodecContext *, run.encoder, writer->first_encoder);
    const bool written = opened && rfx_segment_encoder_run(&state, &run, error);
    rfx_video_encoder_close(&run.encoder);
    rfx_segment_encoder_free(&state);
    return written;
}

bool rfx_video_write_segments(const rfx_task *task, rfx_error *error)
{
    segment_writer writer = {.task = task};
    const bool written = rfx_atomic_file_allow_seeking(task->file, error) &&
                         (rfx_task_needs_one_encoder(task) ? write_with_one_encoder(&writer, error)
                                                           : write_units(&writer, error)) &&
                         rfx_muxer_finish(&writer.muxer, error);
    rfx_video_encoder_close(&writer.first_encoder);
    rfx_muxer_free(&writer.muxer);
    free(writer.units.items);
    free(writer.threads);
    return written;
}
