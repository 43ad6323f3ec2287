#include "render/batch_gather.h"

#include "render/files.h"

void rfx_gathered_rows_init(rfx_gathered_rows *rows)
{
    *rows = (rfx_gathered_rows){0};
    rfx_picture_table_init(&rows->sheet.page, RFX_SHEET_BACKGROUND);
}

void rfx_gathered_rows_free(rfx_gathered_rows *rows)
{
    rfx_picture_table_free(&rows->sheet.page);
    rfx_atlas_free(&rows->atlas);
}

typedef struct gathered_row {
    const rfx_batch *batch;
    const rfx_render *render;
    size_t index;
    const char *label;
} gathered_row;

typedef bool row_handler(rfx_gathered_rows *into, gathered_row row, rfx_error *error);

static bool add_to_sheet(rfx_gathered_rows *into, gathered_row row, rfx_error *error)
{
    return rfx_gather_row(&into->sheet, row.render, row.label, row.batch->context,
                          row.batch->is_dry_run, error);
}

static bool add_to_atlas(rfx_gathered_rows *into, gathered_row row, rfx_error *error)
{
    return rfx_atlas_add(&into->atlas, &row.render->targets->film, row.render->tag, error);
}

static bool draw_into_atlas(rfx_gathered_rows *into, gathered_row row, rfx_error *error)
{
    const rfx_render *render = row.render;
    return rfx_atlas_draw(&into->atlas, row.index, &render->targets->film, render->graph.threads,
                          &render->monitor, &into->atlas.page, error) &&
           rfx_render_check_inputs(render, error);
}

static bool load_rows(const rfx_batch *batch, const rfx_batch_item *item, row_handler *handle,
                      rfx_gathered_rows *into, rfx_strings *notes, rfx_error *error)
{
    for (size_t i = 0; i < item->combinations.count; i++) {
        const size_t *combination = &item->combinations.items[i];
        const rfx_text label = rfx_each_describe(item->each, combination, 1);
        rfx_render *row = rfx_batch_item_read(batch, item, *combination, error);
        const bool added = row && rfx_monitor_check(&batch->context->monitor, error) &&
                           rfx_batch_load(batch, row, notes, error) &&
                           handle(into, (gathered_row){batch, row, i, label.chars}, error);
        rfx_render_destroy(&row);
        if (!added)
            return rfx_error_prefix(error, label.chars);
    }
    return true;
}

/* An atlas's rows are loaded twice, since its size must be known before any is drawn. */
bool rfx_batch_gather(const rfx_batch *batch, const rfx_batch_item *item, rfx_render *first,
                      rfx_gathered_rows *into, rfx_strings *notes, rfx_error *error)
{
    if (!first->project.options.part.atlas) {
        first->gathered = &into->sheet.page.node;
        return load_rows(batch, item, add_to_sheet, into, notes, error);
    }
    first->gathered_atlas = &into->atlas;
    return load_rows(batch, item, add_to_atlas, into, notes, error) &&
           (rfx_atlas_lay_out(&into->atlas, error) ||
            rfx_error_prefix(error, first->targets->output.path)) &&
           (batch->is_dry_run || load_rows(batch, item, draw_into_atlas, into, NULL, error));
}
