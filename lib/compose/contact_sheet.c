#include "compose/contact_sheet.h"

#include "graph/worker.h"

#include <math.h>
#include <stdio.h>

enum { USUAL_SIDE = 4, WIDEST = 1920, TALLEST = 2880, GAP = RFX_SHEET_GAP };
/* The limits on the longer side of a frame in a row. */
enum { LEAST_IN_ROW = 480, MOST_IN_ROW = 960 };
enum {
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    DOT = 2,
    CAPTION = GLYPH_HEIGHT * DOT + GAP,
    NARROWEST_CELL = 128
};

#define CAPTION_COLOR 0xffd8d0d0u

typedef struct sheet_renderer {
    rfx_renderer base;
    rfx_worker frames;
    rfx_picture page, frame, thumbnail;
} sheet_renderer;

static rfx_size cell_of(const rfx_contact_sheet *sheet)
{
    return (rfx_size){RFX_MAX(sheet->thumbnail.width, NARROWEST_CELL) + GAP,
                      sheet->thumbnail.height + CAPTION + GAP};
}

static bool open_sheet(rfx_renderer *base, rfx_error *error)
{
    sheet_renderer *renderer = (sheet_renderer *)base;
    const rfx_contact_sheet *sheet = (const rfx_contact_sheet *)base->node;
    return rfx_worker_init(&renderer->frames, sheet->frames, RFX_FORM_RGBA, base->worker->threads,
                           error) &&
           rfx_picture_alloc(&renderer->page, sheet->node.size.width, sheet->node.size.height,
                             error) &&
           rfx_picture_alloc(&renderer->frame, sheet->frames->width, sheet->frames->height,
                             error) &&
           rfx_picture_alloc(&renderer->thumbnail, sheet->thumbnail.width, sheet->thumbnail.height,
                             error);
}

static void close_sheet(rfx_renderer *base)
{
    sheet_renderer *renderer = (sheet_renderer *)base;
    rfx_worker_free(&renderer->frames);
    rfx_picture_free(&renderer->page);
    rfx_picture_free(&renderer->frame);
    rfx_picture_free(&renderer->thumbnail);
}

/* Each glyph's rows are octal digits, from the top. */
static void write_caption(const rfx_picture *page, int left, int top, int width, const char *text)
{
    static const char known[] = "0123456789.s";
    static const int glyphs[] = {075557, 026227, 071747, 071317, 055711, 074717,
                                 074757, 071122, 075757, 075717, 000002, 034216};
    enum { ADVANCE = (GLYPH_WIDTH + 1) * DOT };
    for (int i = 0; text[i] && (i + 1) * ADVANCE <= width; i++) {
        const int glyph = strchr(known, text[i]) ? glyphs[strchr(known, text[i]) - known] : 0;
        for (int y = 0; y < GLYPH_HEIGHT * DOT; y++)
            for (int x = 0; x < GLYPH_WIDTH * DOT; x++)
                if (glyph >> (GLYPH_WIDTH * (GLYPH_HEIGHT - y / DOT) - 1 - x / DOT) & 1)
                    rfx_picture_row(page, top + y)[left + i * ADVANCE + x] = CAPTION_COLOR;
    }
}

static bool paste_frame(sheet_renderer *renderer, int64_t frame, int left, int top,
                        rfx_error *error)
{
    const rfx_clip *clip = renderer->frames.clip;
    rfx_picture *thumbnail = &renderer->thumbnail;
    if (!rfx_worker_draw_rgba(&renderer->frames, frame, renderer->frame.pixels, (size_t)clip->width,
                              error) ||
        !rfx_picture_shrink(clip->kernels, &renderer->frame, thumbnail, error))
        return false;
    for (int y = 0; y < thumbnail->height; y++)
        memcpy(rfx_picture_row(&renderer->page, top + y) + left, rfx_picture_row(thumbnail, y),
               (size_t)thumbnail->width * sizeof(rfx_pixel));
    return true;
}

static bool draw_page(rfx_renderer *base, rfx_rational time, const rfx_view *view, rfx_error *error)
{
    (void)time;
    (void)view;
    sheet_renderer *renderer = (sheet_renderer *)base;
    const rfx_contact_sheet *sheet = (const rfx_contact_sheet *)base->node;
    const rfx_size cell = cell_of(sheet);
    rfx_pixels_fill(renderer->page.pixels, (int)rfx_picture_area(&renderer->page),
                    RFX_SHEET_BACKGROUND);
    for (int i = 0; i < sheet->count; i++) {
        /* From the middle of its share, since a film often starts and ends in black. */
        const int64_t frame = sheet->chosen.count
                                  ? sheet->chosen.numbers[i]
                                  : (2 * i + 1) * sheet->frames->frames / (2 * sheet->count);
        const int left = GAP + i % sheet->grid.width * cell.width,
                  top = GAP + i / sheet->grid.width * cell.height;
        if (!paste_frame(renderer, frame, left, top, error))
            return false;
        const long long hundredths = llround(
            100 * rfx_rational_to_double(rfx_timing_time_of(&sheet->frames->timing, frame)));
        char caption[64];
        snprintf(caption, sizeof caption, "%lld  %lld.%02llds", (long long)frame, hundredths / 100,
                 hundredths % 100);
        write_caption(&renderer->page, left, top + sheet->thumbnail.height + GAP / 2, cell.width,
                      caption);
    }
    return true;
}

static rfx_sampler_result copy_row(rfx_renderer *base, int y, rfx_pixel *out)
{
    const rfx_picture *page = &((const sheet_renderer *)base)->page;
    memcpy(out, rfx_picture_row(page, y), (size_t)page->width * sizeof *out);
    return RFX_SPAN_DRAWN;
}

static const rfx_node_ops OPS = {sizeof(sheet_renderer), open_sheet, close_sheet, draw_page,
                                 .row = copy_row};

static void lay_out(rfx_contact_sheet *sheet, const rfx_clip *frames, rfx_size grid, int count,
                    double scale)
{
    *sheet = (rfx_contact_sheet){
        .node = {.ops = &OPS, .traits.opaque = true},
        .frames = frames,
        .grid = grid,
        .thumbnail = {(int)fmax(round(frames->width * scale), 1),
                      (int)fmax(round(frames->height * scale), 1)},
        .count = count,
    };
    sheet->node.size = (rfx_size){GAP + grid.width * cell_of(sheet).width,
                                  GAP + grid.height * cell_of(sheet).height};
}

void rfx_contact_sheet_init(rfx_contact_sheet *sheet, const rfx_clip *frames, rfx_size grid)
{
    if (!grid.width)
        grid = (rfx_size){USUAL_SIDE, USUAL_SIDE};
    const int count = (int)RFX_MIN(grid.width * grid.height, frames->frames);
    grid = (rfx_size){RFX_MIN(grid.width, count), RFX_CEIL_DIV(count, grid.width)};
    const double scale = fmin(fmin((double)WIDEST / grid.width / frames->width,
                                   (double)TALLEST / grid.height / frames->height),
                              1);
    lay_out(sheet, frames, grid, count, scale);
}

/* The longer side sets the scale, so that a film's wide and tall shapes show text at one size. */
void rfx_contact_sheet_init_row(rfx_contact_sheet *sheet, const rfx_clip *frames, int columns)
{
    const int count = (int)RFX_MIN(columns ? columns : USUAL_SIDE, frames->frames);
    /* Rows of one frame are laid side by side, to fill the columns. */
    const int across = count == 1 && columns ? columns : count;
    const double side = RFX_CLAMP(WIDEST / across, LEAST_IN_ROW, MOST_IN_ROW);
    lay_out(sheet, frames, (rfx_size){count, 1}, count,
            fmin(side / RFX_MAX(frames->width, frames->height), 1));
}

void rfx_contact_sheet_init_chosen(rfx_contact_sheet *sheet, const rfx_clip *frames,
                                   const rfx_sheet_frames *chosen)
{
    rfx_contact_sheet_init_row(sheet, frames, chosen->count);
    sheet->chosen = *chosen;
}
