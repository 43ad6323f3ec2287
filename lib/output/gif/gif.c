/* GIF. Pictures are drawn on all threads, compared in order, and then compressed on all threads.
 * One lap's packets serve for all later laps. */
#include "base/pipeline.h"
#include "output/common/delay_writer.h"
#include "output/common/format.h"
#include "output/common/packet_spool.h"
#include "output/gif/colors.h"
#include "output/gif/encoder.h"

#include <stdlib.h>

enum { FASTEST_RATE = 50, TICKS_PER_SECOND = 100 };

/* Of a pixel: the pictures that queued frames keep, and the scratch for compressing one. */
enum { WORKER_BYTES_PER_PIXEL = 6 };

typedef struct queued_frame {
    rfx_gif_frame frame; /* all zero if there is none */
    int64_t number;
    AVPacket *packet;
} queued_frame;

typedef struct gif_writer {
    const rfx_task *task;
    rfx_gif_colors colors;
    rfx_gif_screen screen;
    AVBufferPool *pictures;

    /* The latest picture waits for one that differs, which decides what it must erase. */
    rfx_gif_frame latest;
    int64_t latest_number;
    AVBufferRef *first_picture;
    rfx_gif_area first_erased;

    /* A ring with a place for each of the pass's slots. What is queued when an item is used is
     * compressed along with the next item in that slot, and written when that one is used. */
    queued_frame *queue;
    int queue_size;

    rfx_hold hold;
    rfx_rational elapsed;
    rfx_tape tape; /* from the first lap's second frame to the second lap's first */
} gif_writer;

static queued_frame *queued_at(const gif_writer *writer, int64_t item)
{
    return &writer->queue[item % writer->queue_size];
}

static bool write_frame(void *context, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    gif_writer *writer = context;
    const int delay = (int)rfx_delay_until(&writer->elapsed, shown->end, TICKS_PER_SECOND);
    return rfx_gif_write_frame(packet, delay, shown->repeats, writer->task->file, error);
}

static bool compress_queued(void *context, int worker, int slot, int64_t item, rfx_error *error)
{
    (void)worker;
    (void)slot;
    const gif_writer *writer = context;
    queued_frame *queued = queued_at(writer, item);
    if (!queued->frame.picture)
        return true;
    const bool encoded =
        ((queued->packet = av_packet_alloc()) || rfx_out_of_memory(error)) &&
        rfx_gif_frame_encode(&queued->frame, &writer->screen, queued->packet, error);
    rfx_gif_frame_free(&queued->frame);
    return encoded;
}

static bool write_queued(gif_writer *writer, int64_t item, rfx_error *error)
{
    const rfx_feed *feed = writer->task->feed;
    queued_frame *queued = queued_at(writer, item);
    if (!queued->packet)
        return true;
    queued->packet->pts = queued->number;
    const bool recurs = queued->number > 0 && feed->frames > feed->period;
    const bool written = (!recurs || rfx_tape_record(&writer->tape, queued->packet, error)) &&
                         rfx_hold_replace(&writer->hold, queued->packet, queued->number, error);
    av_packet_free(&queued->packet);
    return written;
}

static void queue_latest(gif_writer *writer, int64_t item)
{
    *queued_at(writer, item) = (queued_frame){writer->latest, writer->latest_number, NULL};
    writer->latest = (rfx_gif_frame){0};
}

/* Takes the picture, unless it only repeats the latest. */
static bool add_picture(gif_writer *writer, AVBufferRef **picture, int64_t number, rfx_error *error)
{
    rfx_gif_frame *latest = &writer->latest, next = {0};
    if (latest->picture) {
        if (memcmp(latest->picture->data, (*picture)->data, (*picture)->size) == 0)
            return true;
        if (!(next.previous = av_buffer_ref(latest->picture)))
            return rfx_out_of_memory(error);
        rfx_gif_frame_erase(latest,
                            rfx_gif_frame_vanishing(latest, &writer->screen, (*picture)->data));
        if (latest->erases)
            next.erased = latest->area;
        if (writer->latest_number == 0)
            writer->first_erased = next.erased;
        queue_latest(writer, number);
    } else if (!(writer->first_picture = av_buffer_ref(*picture))) {
        return rfx_out_of_memory(error);
    }
    next.picture = *picture;
    *picture = NULL;
    rfx_gif_frame_crop(&next, &writer->screen);
    writer->latest = next;
    writer->latest_number = number;
    return true;
}

static bool make_item(void *context, const rfx_easel *easel, void *slot, int64_t item,
                      rfx_error *error)
{
    gif_writer *writer = context;
    AVBufferRef **picture = slot;
    return compress_queued(context, 0, 0, item, error) &&
           (*picture || (*picture = av_buffer_pool_get(writer->pictures)) ||
            rfx_out_of_memory(error)) &&
           rfx_gif_draw(&writer->colors, easel, item, (*picture)->data, error);
}

static bool use_item(void *context, void *slot, int64_t item, rfx_error *error)
{
    gif_writer *writer = context;
    rfx_count_frames(writer->task->watch, 1);
    return write_queued(writer, item, error) && add_picture(writer, slot, item, error);
}

static void release_picture(void *slot)
{
    av_buffer_unref(slot);
}

/* Compresses and writes all that is queued, oldest first from `item`. */
static bool drain_queue(gif_writer *writer, int64_t item, rfx_error *error)
{
    const int threads = RFX_MIN(writer->task->threads, writer->queue_size);
    bool written = rfx_share_out(writer->queue_size, threads, compress_queued, writer, error);
    for (int i = 0; written && i < writer->queue_size; i++)
        written = write_queued(writer, item + i, error);
    return written;
}

/* The first picture follows the last, and must leave the screen as it did the first time. */
static bool close_lap(gif_writer *writer, rfx_error *error)
{
    const rfx_feed *feed = writer->task->feed;
    if (!compress_queued(writer, 0, 0, feed->period, error) ||
        !write_queued(writer, feed->period, error) ||
        !add_picture(writer, &writer->first_picture, feed->period, error) ||
        !drain_queue(writer, feed->period + 1, error))
        return false;
    if (writer->latest_number == feed->frames)
        return true;
    if (feed->frames > feed->period)
        rfx_gif_frame_erase(&writer->latest, writer->first_erased);
    queue_latest(writer, 0);
    return compress_queued(writer, 0, 0, 0, error) && write_queued(writer, 0, error);
}

static bool encode_first_lap(gif_writer *writer, rfx_error *error)
{
    const rfx_feed *feed = writer->task->feed;
    const size_t area = (size_t)feed->width * (size_t)feed->height;
    const rfx_pass pass = {
        .form = writer->colors.form,
        .items = feed->period,
        .slot_size = sizeof(AVBufferRef *),
        .context = writer,
        .make = make_item,
        .use = use_item,
        .release = release_picture,
        .toolkit.bytes_held = area * WORKER_BYTES_PER_PIXEL,
    };
    const int slots = rfx_pass_slots(writer->task, &pass);
    if (!(writer->queue = rfx_alloc((size_t)slots, sizeof *writer->queue, error)))
        return false;
    writer->queue_size = slots;
    return ((writer->pictures = av_buffer_pool_init(area, NULL)) || rfx_out_of_memory(error)) &&
           rfx_run_pass(writer->task, &pass, error) && close_lap(writer, error);
}

static bool replay_later_laps(gif_writer *writer, rfx_error *error)
{
    const rfx_feed *feed = writer->task->feed;
    AVPacket *packet = av_packet_alloc();
    bool written = packet || rfx_out_of_memory(error);
    int64_t counted = feed->period;
    while (written && writer->tape.length > 0) {
        const int64_t lap = 1 + writer->tape.played / writer->tape.length;
        written = rfx_tape_play(&writer->tape, packet, error);
        const int64_t frame = lap * feed->period + packet->pts;
        if (!written || frame >= feed->frames)
            break;
        written = rfx_hold_replace(&writer->hold, packet, frame, error);
        rfx_count_frames(writer->task->watch, frame - counted);
        rfx_report_progress(writer->task->watch);
        counted = frame;
    }
    rfx_count_frames(writer->task->watch, feed->frames - counted);
    av_packet_free(&packet);
    return written;
}

static bool write_frames(gif_writer *writer, rfx_error *error)
{
    const rfx_feed *feed = writer->task->feed;
    rfx_atomic_file *file = writer->task->file;
    rfx_gif_screen_init(&writer->screen, feed->width, feed->height, writer->colors.palette,
                        !feed->opaque);
    return rfx_hold_init(&writer->hold, feed, rfx_ratio(UINT16_MAX, TICKS_PER_SECOND), write_frame,
                         writer, error) &&
           rfx_gif_write_header(&writer->screen, file, error) && encode_first_lap(writer, error) &&
           replay_later_laps(writer, error) && rfx_hold_finish(&writer->hold, error) &&
           rfx_atomic_file_write(file, ";", 1, error);
}

static bool write_gif(const rfx_task *task, rfx_error *error)
{
    gif_writer writer = {.task = task, .elapsed = rfx_whole(0)};
    const bool written = rfx_format_check(task, task->file->name, error) &&
                         rfx_gif_colors_init(&writer.colors, task, error) &&
                         write_frames(&writer, error);
    RFX_EACH (queued, writer.queue, writer.queue_size) {
        rfx_gif_frame_free(&queued->frame);
        av_packet_free(&queued->packet);
    }
    free(writer.queue);
    rfx_gif_frame_free(&writer.latest);
    av_buffer_unref(&writer.first_picture);
    av_buffer_pool_uninit(&writer.pictures);
    rfx_hold_free(&writer.hold);
    rfx_tape_free(&writer.tape);
    rfx_gif_colors_free(&writer.colors);
    return written;
}

const rfx_format rfx_gif_format = {
    .id = RFX_FORMAT_GIF,
    .alpha = RFX_ALPHA_BINARY,
    .max_fps = FASTEST_RATE,
    .max_side = UINT16_MAX,
    .loops = true,
    .takes_palette = true,
    .write = write_gif,
};
