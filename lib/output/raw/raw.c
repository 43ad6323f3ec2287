/* The uncompressed formats: y4m, rgba and null. */
#include "image/picture.h"
#include "output/common/format.h"

#include <stdlib.h>
#include <string.h>

#define Y4M_FRAME_MARK "FRAME\n"

/* Small frames are drawn in batches of about this size, so that threads seldom synchronise. */
enum { BATCH_BYTES = 1 << 19, Y4M_MARK_SIZE = sizeof Y4M_FRAME_MARK - 1 };

typedef struct raw_writer {
    const rfx_task *task;
    size_t frame_size;
    size_t overrun; /* the bytes that drawing a frame may write past its end */
    bool (*draw)(rfx_worker *worker, int64_t frame, void *bytes, rfx_error *error);
} raw_writer;

typedef struct batch {
    uint32_t *buffer;
    int64_t frames;
} batch;

static int64_t frames_per_batch(const raw_writer *writer)
{
    return (int64_t)RFX_MAX(BATCH_BYTES / writer->frame_size, 1);
}

static bool draw_batch(void *context, rfx_worker *worker, void *slot, int64_t item,
                       rfx_error *error)
{
    const raw_writer *writer = context;
    batch *drawn = slot;
    const int64_t most = frames_per_batch(writer), first = item * most;
    const size_t capacity = (size_t)most * writer->frame_size + writer->overrun;
    if (!drawn->buffer && !(drawn->buffer = rfx_pixels_alloc(RFX_CEIL_DIV(capacity, 4), error)))
        return false;
    drawn->frames = RFX_MIN(most, worker->clip->frames - first);
    for (int64_t i = 0; i < drawn->frames; i++)
        if (!writer->draw(worker, first + i, (char *)drawn->buffer + (size_t)i * writer->frame_size,
                          error))
            return false;
    rfx_monitor_add_frames(writer->task->monitor, drawn->frames);
    return true;
}

static bool write_batch(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    const raw_writer *writer = context;
    const batch *drawn = slot;
    return rfx_atomic_file_write(writer->task->file, drawn->buffer,
                                 (size_t)drawn->frames * writer->frame_size, error);
}

static void release_batch(void *slot)
{
    free(((batch *)slot)->buffer);
}

static bool write_frames(raw_writer *writer, rfx_error *error)
{
    const rfx_pass pass = {
        .items = RFX_CEIL_DIV(writer->task->clip->frames, frames_per_batch(writer)),
        .slot_size = sizeof(batch),
        .context = writer,
        .make = draw_batch,
        .use = writer->task->file ? write_batch : NULL,
        .release = release_batch,
    };
    return rfx_run_pass(writer->task, &pass, error);
}

static size_t area(int width, int height)
{
    return (size_t)width * (size_t)height;
}

static bool draw_rgba(rfx_worker *worker, int64_t frame, void *bytes, rfx_error *error)
{
    return rfx_worker_draw_rgba(worker, frame, bytes, (size_t)worker->clip->width, error);
}

static bool write_rgba(const rfx_task *task, rfx_error *error)
{
    raw_writer writer = {
        .task = task,
        .frame_size = area(task->clip->width, task->clip->height) * sizeof(rfx_pixel),
        .draw = draw_rgba,
    };
    return write_frames(&writer, error);
}

static bool draw_y4m(rfx_worker *worker, int64_t frame, void *bytes, rfx_error *error)
{
    const int width = worker->clip->width, height = worker->clip->height;
    const size_t luma_size = area(rfx_even(width), rfx_even(height)), chroma_size = luma_size / 4;
    uint8_t *luma = (uint8_t *)memcpy(bytes, Y4M_FRAME_MARK, Y4M_MARK_SIZE) + Y4M_MARK_SIZE;
    uint8_t *const planes[3] = {luma, luma + luma_size, luma + luma_size + chroma_size};
    const int strides[3] = {rfx_even(width), rfx_even(width) / 2, rfx_even(width) / 2};
    if (!rfx_worker_draw_yuv(worker, frame, planes, strides, error))
        return false;

    /* y4m allows an odd size, so remove the column and row that padded the luma plane. */
    if (luma_size != area(width, height)) {
        for (int y = 1; y < height; y++)
            memmove(luma + area(width, y), luma + area(strides[0], y), (size_t)width);
        memmove(luma + area(width, height), planes[1], 2 * chroma_size);
    }
    return true;
}

static bool write_y4m(const rfx_task *task, rfx_error *error)
{
    const rfx_clip *clip = task->clip;
    const size_t luma_size = area(clip->width, clip->height);
    const size_t even_size = area(rfx_even(clip->width), rfx_even(clip->height));
    raw_writer writer = {
        .task = task,
        .frame_size = Y4M_MARK_SIZE + luma_size + even_size / 2,
        .overrun = even_size - luma_size,
        .draw = draw_y4m,
    };
    const rfx_text header =
        rfx_text_format("YUV4MPEG2 W%d H%d F%d:%d Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\n",
                        clip->width, clip->height, (int)clip->fps.num, (int)clip->fps.den);
    return rfx_atomic_file_write_text(task->file, &header, error) && write_frames(&writer, error);
}

const rfx_format rfx_y4m_format = {.id = RFX_FORMAT_Y4M, .write = write_y4m};

const rfx_format rfx_rgba_format = {
    .id = RFX_FORMAT_RGBA,
    .alpha = RFX_ALPHA_FULL,
    .write = write_rgba,
};

const rfx_format rfx_null_format = {
    .id = RFX_FORMAT_NULL,
    .storage = RFX_NOT_STORED,
    .alpha = RFX_ALPHA_FULL,
    .write = write_rgba,
};
