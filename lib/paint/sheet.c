#include "paint/sheet.h"

#include "output/common/task.h"
#include "paint/painter.h"

#include <stdlib.h>

enum { USUAL_SIDE = 4, WIDEST = 1920, TALLEST = 2880, GAP = 8 };
enum {
    GLYPH_WIDTH = 3,
    GLYPH_HEIGHT = 5,
    DOT = 2,
    CAPTION = GLYPH_HEIGHT * DOT + GAP,
    NARROWEST_CELL = 128
};

#define PAPER 0xff282020u
#define INK 0xffd8d0d0u

typedef struct sheet_painter {
    const rfx_sheet *sheet;
    rfx_easel easel;
    rfx_picture page, frame, thumbnail;
} sheet_painter;

static rfx_size cell_of(const rfx_sheet *sheet)
{
    return (rfx_size){RFX_MAX(sheet->thumbnail.width, NARROWEST_CELL) + GAP,
                      sheet->thumbnail.height + CAPTION + GAP};
}

static rfx_size page_of(const rfx_sheet *sheet)
{
    return (rfx_size){GAP + sheet->grid.width * cell_of(sheet).width,
                      GAP + sheet->grid.height * cell_of(sheet).height};
}

static void close_sheet(rfx_painter *handle)
{
    sheet_painter *painter = (sheet_painter *)handle;
    rfx_close_easel(&painter->easel);
    rfx_picture_free(&painter->page);
    rfx_picture_free(&painter->frame);
    rfx_picture_free(&painter->thumbnail);
    free(painter);
}

static rfx_painter *open_sheet(const void *context, rfx_form form, int threads, rfx_error *error)
{
    sheet_painter *painter = rfx_alloc(1, sizeof *painter, error);
    if (!painter)
        return NULL;
    const rfx_sheet *sheet = painter->sheet = context;
    if (rfx_open_easel(&painter->easel, &sheet->frames, form, threads, error) &&
        rfx_picture_alloc(&painter->page, page_of(sheet).width, page_of(sheet).height, error) &&
        rfx_picture_alloc(&painter->frame, sheet->frames.width, sheet->frames.height, error) &&
        rfx_picture_alloc(&painter->thumbnail, sheet->thumbnail.width, sheet->thumbnail.height,
                          error))
        return (rfx_painter *)painter;
    close_sheet((rfx_painter *)painter);
    return NULL;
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
                    rfx_picture_row(page, top + y)[left + i * ADVANCE + x] = INK;
    }
}

static bool paste_frame(sheet_painter *painter, int64_t frame, int left, int top, rfx_error *error)
{
    const rfx_feed *feed = painter->easel.feed;
    rfx_picture *thumbnail = &painter->thumbnail;
    if (!rfx_draw_rgba(feed, painter->easel.painter, frame, painter->frame.pixels,
                       (size_t)feed->width, error) ||
        !rfx_shrink(feed->kernels, &painter->frame, thumbnail, error))
        return false;
    for (int y = 0; y < thumbnail->height; y++)
        memcpy(rfx_picture_row(&painter->page, top + y) + left, rfx_picture_row(thumbnail, y),
               (size_t)thumbnail->width * sizeof(rfx_pixel));
    return true;
}

static bool draw_page(rfx_painter *handle, int64_t only_frame, rfx_error *error)
{
    (void)only_frame;
    sheet_painter *painter = (sheet_painter *)handle;
    const rfx_sheet *sheet = painter->sheet;
    const rfx_size cell = cell_of(sheet);
    rfx_fill(painter->page.pixels, (int)rfx_picture_area(&painter->page), PAPER);
    for (int i = 0; i < sheet->count; i++) {
        /* From the middle of its share, since a film often starts and ends in black. */
        const int64_t frame = (2 * i + 1) * sheet->frames.frames / (2 * sheet->count);
        const int left = GAP + i % sheet->grid.width * cell.width,
                  top = GAP + i / sheet->grid.width * cell.height;
        if (!paste_frame(painter, frame, left, top, error))
            return false;
        const long long hundredths =
            llround(100 * rfx_to_double(rfx_time_of_frame(sheet->timing, frame)));
        char caption[64];
        snprintf(caption, sizeof caption, "%lld  %lld.%02llds", (long long)frame, hundredths / 100,
                 hundredths % 100);
        write_caption(&painter->page, left, top + sheet->thumbnail.height + GAP / 2, cell.width,
                      caption);
    }
    return true;
}

static void copy_row(rfx_painter *handle, int y, rfx_pixel *out)
{
    const rfx_picture *page = &((const sheet_painter *)handle)->page;
    memcpy(out, rfx_picture_row(page, y), (size_t)page->width * sizeof *out);
}

rfx_feed rfx_feed_of_sheet(rfx_sheet *sheet, const rfx_film *film, rfx_size grid)
{
    const rfx_feed frames = rfx_feed_of(film);
    if (!grid.width)
        grid = (rfx_size){USUAL_SIDE, USUAL_SIDE};
    const int count = (int)RFX_MIN(grid.width * grid.height, frames.frames);
    grid = (rfx_size){RFX_MIN(grid.width, count), RFX_CEIL_DIV(count, grid.width)};
    const double scale = fmin(fmin((double)WIDEST / grid.width / frames.width,
                                   (double)TALLEST / grid.height / frames.height),
                              1);
    *sheet = (rfx_sheet){
        .frames = frames,
        .timing = &film->timing,
        .grid = grid,
        .thumbnail = {(int)fmax(round(frames.width * scale), 1),
                      (int)fmax(round(frames.height * scale), 1)},
        .count = count,
    };
    return (rfx_feed){
        .width = page_of(sheet).width,
        .height = page_of(sheet).height,
        .fps = frames.fps,
        .frames = 1,
        .period = 1,
        .opaque = true,
        .kernels = frames.kernels,
        .film = sheet,
        .open = open_sheet,
        .close = close_sheet,
        .seek = draw_page,
        .row = copy_row,
    };
}
