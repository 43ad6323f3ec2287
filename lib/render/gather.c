#include "render/gather.h"

#include "render/files.h"

#include <libavutil/avstring.h>
#include <string.h>

/* A label is a title in the built-in font, at its own size. No byte of it is wider than the em. */
enum { EM = 16, LABEL_HEIGHT = 28, LABEL_TOP = 8, LONGEST_LABEL = 480 };

bool rfx_render_can_be_gathered(const rfx_render *render)
{
    RFX_EACH (target, render->targets, render->target_count)
        if (!rfx_target_is_sheet(render, target) && !rfx_target_is_atlas(render, target))
            return false;
    return true;
}

/* Keeps a label on one line, and spells out what is not text, or not ASCII if that is asked. */
static rfx_text printable(const char *label, bool is_ascii)
{
    rfx_text text = {""};
    const uint8_t *next = (const uint8_t *)label, *end = next + strlen(label);
    while (next < end && strlen(text.chars) < LONGEST_LABEL) {
        const uint8_t *first = next;
        int32_t code;
        if (av_utf8_decode(&code, &next, end, 0) < 0)
            rfx_text_append(&text, "?");
        else if (code < ' ' || code == 0x2028 || code == 0x2029 ||
                 (code >= 0x7f && (is_ascii || code < 0xa0)))
            rfx_text_append(&text, "<U+%04X>", (unsigned)code);
        else
            rfx_text_append(&text, "%.*s", (int)(next - first), (const char *)first);
    }
    return text;
}

static rfx_render *plan_label(const char *text, rfx_context *context, rfx_error *error)
{
    const rfx_text size = rfx_text_format("%zux%d", EM * strlen(text) + 2 * (size_t)RFX_SHEET_GAP,
                                          LABEL_HEIGHT),
                   offset = rfx_text_format("%d,%d", RFX_SHEET_GAP, LABEL_TOP);
    const rfx_choice options[] = {
        {"text", text},
        {"size", size.chars},
        {"text-size", "16"},
        {"text-width", "100%"},
        {"text-anchor", "top-left"},
        {"text-offset", offset.chars},
        {"threads", "1"},
        {"background", RFX_SHEET_BACKGROUND_NAME},
    };
    rfx_job *job = rfx_job_create("still", NULL, error);
    bool going = job != NULL;
    RFX_EACH (option, options, RFX_COUNT(options))
        going = going && rfx_job_set(job, option->name, option->value, error);
    rfx_render *render = going ? rfx_render_create_in(context, job, NULL, error) : NULL;
    rfx_job_destroy(&job);
    return render;
}

static bool draw_into(const rfx_picture *picture, const rfx_render *render, rfx_error *error)
{
    return rfx_render_draw(render, 0, 0, picture->pixels,
                           (size_t)picture->width * sizeof(rfx_pixel), error);
}

/* The columns up to the last that has ink, and a gap after that. */
static int inked_width(const rfx_picture *picture)
{
    int width = 0;
    for (int y = 0; y < picture->height; y++)
        for (int x = width; x < picture->width; x++)
            if (rfx_picture_row(picture, y)[x] != RFX_SHEET_BACKGROUND)
                width = x + 1;
    return RFX_MIN(width + RFX_SHEET_GAP, picture->width);
}

/* A label never fails for want of a font. If it is `exact`, it uses no installed one. */
static bool add_label(rfx_picture_table *page, int column, int row, const char *label,
                      bool is_exact, rfx_context *context, rfx_error *error)
{
    rfx_render *render = plan_label(printable(label, false).chars, context, error);
    if (!render || (is_exact && render->report.font_files.count)) {
        rfx_render_destroy(&render);
        render = plan_label(printable(label, true).chars, context, error);
    }
    rfx_picture drawn = {0}, *kept = NULL;
    if (render && rfx_picture_alloc(&drawn, render->targets->clip.width, LABEL_HEIGHT, error) &&
        draw_into(&drawn, render, error))
        kept = rfx_picture_table_add(page, column, row,
                                     (rfx_size){inked_width(&drawn), LABEL_HEIGHT}, error);
    for (int y = 0; kept && y < LABEL_HEIGHT; y++)
        memcpy(rfx_picture_row(kept, y), rfx_picture_row(&drawn, y),
               (size_t)kept->width * sizeof(rfx_pixel));
    rfx_picture_free(&drawn);
    rfx_render_destroy(&render);
    return kept != NULL;
}

bool rfx_gather_row(rfx_gathered_sheet *sheet, const rfx_render *render, const char *label,
                    rfx_context *context, bool dry_run, rfx_error *error)
{
    /* Choices of one frame lie side by side, in as many columns as --sheet-grid has. */
    const rfx_contact_sheet *own = &render->targets->sheet;
    const int columns = own->count == 1 ? render->project.options.part.sheet_grid.width : 1;
    if (sheet->column > 0 && sheet->column >= RFX_MIN(columns, sheet->columns)) {
        sheet->column = 0;
        sheet->row += 2;
    }
    sheet->columns = columns;
    const int column = sheet->column++;
    const rfx_picture *frames = NULL;
    return add_label(&sheet->page, column, sheet->row, label, render->graph.exact_option, context,
                     error) &&
           (frames = rfx_picture_table_add(&sheet->page, column, sheet->row + 1, own->node.size,
                                           error)) &&
           (dry_run ||
            (draw_into(frames, render, error) && rfx_render_check_inputs(render, error)));
}
