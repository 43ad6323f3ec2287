/* GIF. Pictures are drawn on all threads, compared with the one before in order, compressed on all
 * threads, and written in order. A picture that equals the one before is left out. With loss, a
 * frame depends on what the one before came to show, so they are compressed in order. */
#include "base/pipeline.h"
#include "output/common/delay_writer.h"
#include "output/common/format.h"
#include "output/common/packet_spool.h"
#include "output/gif/colors.h"
#include "output/gif/loss.h"
#include "output/gif/palette_cuts.h"

#include <stdlib.h>

enum { MAX_FPS = 50, TICKS_PER_SECOND = 100 };

/* A worker's memory: the pictures of queued frames, and the scratch for compressing one. With loss,
 * it is their colours too. */
enum { WORKER_BYTES_PER_PIXEL = 6, LOSSY_WORKER_BYTES_PER_PIXEL = 10 };

typedef struct queued_frame {
    rfx_gif_frame frame; /* all zero if there is none */
    int64_t number;
    AVPacket *packet;
} queued_frame;

/* Writes the frames that share one palette. */
typedef struct gif_writer {
    const rfx_task *task;
    int64_t start; /* their first one's number in the file */
    rfx_gif_colors colors;
    rfx_gif_screen screen;
    AVBufferPool *pictures;

    /* All zero without loss. */
    AVBufferPool *color_planes;
    rfx_lookahead lookahead;
    rfx_gif_loss loss;
    rfx_gif_source latest_source; /* all zero too if the latest frame must be exact */

    /* The latest frame is not queued until a different picture comes, since that decides which area
     * the frame must clear after it shows. */
    rfx_gif_frame latest;
    int64_t latest_number;
    rfx_gif_source first; /* it comes again after the last, when the clip loops */
    rfx_rect first_erased;

    /* A ring with one entry per slot of the pass. A frame queued while item n is used is compressed
     * by the worker that makes item n + queue_size, and written when that is used. */
    queued_frame *queue;
    int queue_size;

    rfx_packet_spool spool;
} gif_writer;

static queued_frame *queued_at(const gif_writer *writer, int64_t item)
{
    return &writer->queue[item % writer->queue_size];
}

static bool write_frame(rfx_delay_writer *delays, AVPacket *packet, const rfx_interval *shown,
                        rfx_error *error)
{
    const int delay = (int)rfx_delay_writer_advance(delays, shown->end, TICKS_PER_SECOND);
    return rfx_gif_packet_write(packet, delay, shown->repeats, delays->task->file, error);
}

static bool compress_queued(void *context, int worker, int64_t item, rfx_error *error)
{
    (void)worker;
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

static bool write_packet(gif_writer *writer, AVPacket *packet, int64_t number, rfx_error *error)
{
    packet->pts = writer->start + number;
    /* Frame 0 is stored whole, but later periods start with a change from the last picture. So the
     * frames that loop are those from 1 up to and including `period`. */
    const rfx_packet_sink sink = writer->spool.sink;
    return number == 0 ? sink.write(sink.context, packet, error)
                       : rfx_packet_spool_write(&writer->spool, packet, error);
}

static bool write_queued(gif_writer *writer, int64_t item, rfx_error *error)
{
    queued_frame *queued = queued_at(writer, item);
    const bool written =
        !queued->packet || write_packet(writer, queued->packet, queued->number, error);
    av_packet_free(&queued->packet);
    return written;
}

static bool write_latest_with_loss(gif_writer *writer, rfx_error *error)
{
    AVPacket *packet = av_packet_alloc();
    const bool written =
        (packet || rfx_out_of_memory(error)) &&
        rfx_gif_loss_encode(&writer->loss, &writer->latest, &writer->latest_source, packet,
                            error) &&
        (packet->size == 0 || write_packet(writer, packet, writer->latest_number, error));
    av_packet_free(&packet);
    return written;
}

/* Writes the latest frame if it is lossy, or else queues it, and gives what it erases. */
static bool end_latest(gif_writer *writer, int64_t item, rfx_rect *erased, rfx_error *error)
{
    rfx_gif_frame *latest = &writer->latest;
    const bool is_lossy = writer->latest_source.colors;
    const bool ended = !is_lossy || write_latest_with_loss(writer, error);
    *erased = latest->erases ? latest->area : (rfx_rect){0};
    if (is_lossy)
        rfx_gif_frame_free(latest);
    else
        *queued_at(writer, item) = (queued_frame){*latest, writer->latest_number, NULL};
    *latest = (rfx_gif_frame){0};
    return ended;
}

/* Moves the source into the latest frame, unless their pictures are equal. */
static bool add_picture(gif_writer *writer, rfx_gif_source *source, int64_t number,
                        rfx_error *error)
{
    rfx_gif_frame *latest = &writer->latest, next = {0};
    const AVBufferRef *picture = source->indices;
    if (latest->picture) {
        if (memcmp(latest->picture->data, picture->data, picture->size) == 0)
            return true;
        if (!(next.previous = av_buffer_ref(latest->picture)))
            return rfx_out_of_memory(error);
        rfx_gif_frame_erase(latest,
                            rfx_gif_frame_rect_to_erase(latest, &writer->screen, picture->data));
        const bool ended = end_latest(writer, number, &next.erased, error);
        if (writer->latest_number == 0)
            writer->first_erased = next.erased;
        *latest = next;
        if (!ended)
            return false;
    } else if (!(writer->first.indices = av_buffer_ref(picture))) {
        return rfx_out_of_memory(error);
    }
    latest->picture = source->indices;
    rfx_gif_source_free(&writer->latest_source);
    writer->latest_source = (rfx_gif_source){NULL, source->colors, source->changes};
    *source = (rfx_gif_source){0};
    if (!writer->latest_source.colors || !latest->previous)
        rfx_gif_frame_crop(latest, &writer->screen);
    writer->latest_number = number;
    return true;
}

/* Gives the lookahead a source, and adds the one that leaves it. */
static bool add_through_lookahead(gif_writer *writer, rfx_gif_source *source, rfx_error *error)
{
    const int64_t number = writer->lookahead.steps - RFX_LOOKAHEAD;
    const bool added = rfx_lookahead_step(&writer->lookahead, source, error) &&
                       (number < 0 || add_picture(writer, source, number, error));
    rfx_gif_source_free(source);
    return added;
}

static bool take_plane(AVBufferPool *pool, AVBufferRef **plane, rfx_error *error)
{
    return !pool || *plane || (*plane = av_buffer_pool_get(pool)) || rfx_out_of_memory(error);
}

static bool compress_and_draw(void *context, rfx_worker *worker, void *slot, int64_t item,
                              rfx_error *error)
{
    gif_writer *writer = context;
    rfx_gif_source *source = slot;
    return compress_queued(context, 0, item, error) &&
           take_plane(writer->pictures, &source->indices, error) &&
           take_plane(writer->color_planes, &source->colors, error) &&
           rfx_gif_colors_draw(&writer->colors, worker, item, source->indices->data,
                               source->colors ? (void *)source->colors->data : NULL, error);
}

static bool write_and_compare(void *context, void *slot, int64_t item, rfx_error *error)
{
    gif_writer *writer = context;
    rfx_monitor_add_frames(writer->task->monitor, 1);
    if (writer->color_planes)
        return add_through_lookahead(writer, slot, error);
    return write_queued(writer, item, error) && add_picture(writer, slot, item, error);
}

static void release_source(void *slot)
{
    rfx_gif_source_free(slot);
}

/* Compresses and writes all that is queued, oldest first from `item`. */
static bool drain_queue(gif_writer *writer, int64_t item, rfx_error *error)
{
    bool written =
        rfx_parallel_for(writer->task->threads, writer->queue_size, compress_queued, writer, error);
    for (int i = 0; written && i < writer->queue_size; i++)
        written = write_queued(writer, item + i, error);
    return written;
}

/* Adds the first picture again after the last, and writes all that is left. If the clip loops, that
 * frame must clear the same area as frame 0 did, so that frame 1 is valid after either. */
static bool finish_period(gif_writer *writer, rfx_error *error)
{
    const rfx_clip *clip = writer->task->clip;
    for (int i = 0; writer->color_planes && i < RFX_LOOKAHEAD; i++)
        if (!rfx_monitor_check(writer->task->monitor, error) ||
            !add_through_lookahead(writer, &(rfx_gif_source){0}, error))
            return false;
    if (!compress_queued(writer, 0, clip->period, error) ||
        !write_queued(writer, clip->period, error) ||
        !add_picture(writer, &writer->first, clip->period, error) ||
        !drain_queue(writer, clip->period + 1, error))
        return false;
    if (writer->latest_number == clip->frames)
        return true;
    if (clip->frames > clip->period) {
        /* Frame 1 is a change from just what frame 0 shows, so this one can have no loss. */
        if (writer->latest_number > 0 && writer->latest_source.colors) {
            rfx_gif_source_free(&writer->latest_source);
            rfx_gif_frame_crop(&writer->latest, &writer->screen);
        }
        rfx_gif_frame_erase(&writer->latest, writer->first_erased);
    }
    return end_latest(writer, 0, &(rfx_rect){0}, error) && compress_queued(writer, 0, 0, error) &&
           write_queued(writer, 0, error);
}

static bool start_loss(gif_writer *writer, size_t area, rfx_error *error)
{
    const int amount = writer->task->encoding->gif_lossy;
    return amount == 0 ||
           (((writer->color_planes = av_buffer_pool_init(area * sizeof(rfx_pixel), NULL)) ||
             rfx_out_of_memory(error)) &&
            rfx_lookahead_init(&writer->lookahead, area, error) &&
            rfx_gif_loss_init(&writer->loss, &writer->screen, amount, writer->task->threads,
                              error));
}

static bool encode_first_period(gif_writer *writer, rfx_error *error)
{
    const rfx_clip *clip = writer->task->clip;
    const size_t area = (size_t)clip->width * (size_t)clip->height;
    const rfx_pass pass = {
        .form = writer->colors.form,
        .items = clip->period,
        .slot_size = sizeof(rfx_gif_source),
        .context = writer,
        .make = compress_and_draw,
        .use = write_and_compare,
        .release = release_source,
        .toolkit.bytes_held =
            area * (writer->task->encoding->gif_lossy ? LOSSY_WORKER_BYTES_PER_PIXEL
                                                      : WORKER_BYTES_PER_PIXEL),
    };
    /* The pass holds its threads until it ends, so it leaves some to the bands of lossy frames. */
    rfx_task drawing = *writer->task;
    if (drawing.encoding->gif_lossy)
        drawing.threads.count -=
            RFX_MIN(rfx_gif_loss_bands(area) - 1, drawing.threads.count * 2 / 3);
    const int slots = rfx_pass_slots(&drawing, &pass);
    if (!(writer->queue = rfx_alloc((size_t)slots, sizeof *writer->queue, error)))
        return false;
    writer->queue_size = slots;
    return ((writer->pictures = av_buffer_pool_init(area, NULL)) || rfx_out_of_memory(error)) &&
           start_loss(writer, area, error) && rfx_run_pass(&drawing, &pass, error) &&
           finish_period(writer, error);
}

static bool write_frames(gif_writer *writer, rfx_packet_sink sink, rfx_error *error)
{
    const rfx_clip *clip = writer->task->clip;
    rfx_gif_screen_init(&writer->screen, clip->width, clip->height, writer->colors.palette,
                        !clip->opaque);
    writer->screen.is_local = writer->start > 0;
    writer->spool = rfx_packet_spool_init(sink, clip->period, clip->frames);
    return (writer->screen.is_local ||
            rfx_gif_screen_write_header(&writer->screen, writer->task->file, error)) &&
           encode_first_period(writer, error) &&
           rfx_packet_spool_replay(&writer->spool, writer->task->monitor, error);
}

static bool write_with_one_palette(const rfx_task *whole, int64_t start, int64_t end,
                                   rfx_packet_sink sink, rfx_error *error)
{
    rfx_clip clip = *whole->clip;
    clip.first += start;
    clip.frames = end - start;
    clip.period = RFX_MIN(clip.period, clip.frames);
    rfx_task task = *whole;
    task.clip = &clip;
    gif_writer writer = {.task = &task, .start = start};
    const bool written =
        rfx_gif_colors_init(&writer.colors, &task, error) && write_frames(&writer, sink, error);
    RFX_EACH (queued, writer.queue, writer.queue_size) {
        rfx_gif_frame_free(&queued->frame);
        av_packet_free(&queued->packet);
    }
    free(writer.queue);
    rfx_gif_frame_free(&writer.latest);
    rfx_gif_source_free(&writer.first);
    rfx_gif_source_free(&writer.latest_source);
    rfx_gif_loss_free(&writer.loss);
    rfx_lookahead_free(&writer.lookahead);
    av_buffer_pool_uninit(&writer.color_planes);
    av_buffer_pool_uninit(&writer.pictures);
    rfx_packet_spool_free(&writer.spool);
    rfx_gif_colors_free(&writer.colors);
    return written;
}

static bool write_gif(const rfx_task *task, rfx_error *error)
{
    rfx_delay_writer delays = {0};
    rfx_palette_cuts cuts = {0};
    bool going =
        rfx_format_check(task, task->file->name, error) &&
        rfx_delay_writer_init(&delays, task, rfx_rational_make(UINT16_MAX, TICKS_PER_SECOND),
                              write_frame, NULL, error) &&
        rfx_palette_cuts_find(&cuts, task, error);
    for (size_t i = 0; going && i < cuts.count; i++)
        going = write_with_one_palette(task, cuts.items[i],
                                       i + 1 < cuts.count ? cuts.items[i + 1] : task->clip->frames,
                                       rfx_delay_writer_sink(&delays), error);
    going = going && rfx_delay_writer_finish(&delays, error) &&
            rfx_atomic_file_write(task->file, ";", 1, error);
    free(cuts.items);
    rfx_delay_writer_free(&delays);
    return going;
}

const rfx_format rfx_gif_format = {
    .id = RFX_FORMAT_GIF,
    .alpha = RFX_ALPHA_BINARY,
    .max_fps = MAX_FPS,
    .max_side = UINT16_MAX,
    .loops = true,
    .takes_palette = true,
    .reuse = RFX_REUSES_LAPS,
    .write = write_gif,
};
