/* A single PNG, and a sequence of them. */
#include "output/common/format.h"
#include "output/png/encoder.h"

/* Encodes one frame of the first lap, and writes it wherever it recurs. */
static bool write_to_sequence(void *context, const rfx_easel *easel, void *slot, int64_t item,
                              rfx_error *error)
{
    const rfx_task *task = context;
    rfx_png_encoder *png = slot;
    if (!rfx_png_encode(png, easel, item, error))
        return false;
    for (int64_t frame = item; frame < task->feed->frames; frame += task->feed->period) {
        if (!rfx_sequence_write(task->sequence, frame, png->file, png->file_size, task->watch,
                                error))
            return false;
        rfx_count_frames(task->watch, 1);
    }
    return true;
}

static bool encode(void *context, const rfx_easel *easel, void *slot, int64_t item,
                   rfx_error *error)
{
    (void)context;
    return rfx_png_encode(slot, easel, item, error);
}

static bool write_to_file(void *context, void *slot, int64_t item, rfx_error *error)
{
    (void)item;
    const rfx_task *task = context;
    const rfx_png_encoder *png = slot;
    rfx_count_frames(task->watch, 1);
    return rfx_atomic_file_write(task->file, png->file, png->file_size, error);
}

static bool write_pngs(const rfx_task *task, rfx_error *error)
{
    const rfx_pass pass = {
        .form = rfx_png_form(task->feed),
        .items = task->feed->period,
        .slot_size = sizeof(rfx_png_encoder),
        .context = (void *)task,
        .make = task->sequence ? write_to_sequence : encode,
        .use = task->sequence ? NULL : write_to_file,
        .release = rfx_png_encoder_free,
    };
    return rfx_run_pass(task, &pass, error);
}

const rfx_format rfx_png_format = {
    .id = RFX_FORMAT_PNG,
    .alpha = RFX_ALPHA_FULL,
    .one_frame = true,
    .takes_palette = true,
    .write = write_pngs,
};

const rfx_format rfx_png_sequence_format = {
    .id = RFX_FORMAT_PNG,
    .storage = RFX_STORED_AS_SEQUENCE,
    .joinable = true,
    .alpha = RFX_ALPHA_FULL,
    .takes_palette = true,
    .write = write_pngs,
};
