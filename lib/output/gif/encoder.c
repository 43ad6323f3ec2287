#include "output/gif/encoder.h"

#include "output/gif/lzw.h"

#include <libavutil/intreadwrite.h>
#include <stdlib.h>
#include <string.h>

/* A packet is a graphic control extension, an image descriptor, any local table, and the data. */
enum { FLAGS_AT = 3, DELAY_AT = 4, TRANSPARENT_AT = 6, DESCRIPTOR_AT = 8, TABLE_AT = 18 };
enum { HAS_TRANSPARENT = 1, KEEP = 1 << 2, ERASE = 2 << 2, HAS_LOCAL_TABLE = 0x80 };

/* A sample of an image is compressed both ways, to choose the smaller. It has strips of rows, since
 * a row often repeats the strings of the one above. */
enum { MIN_SAMPLE = 1 << 14, STRIP = 8, MAX_STEP = 24 };

void rfx_gif_screen_init(rfx_gif_screen *screen, int width, int height, const rfx_palette *palette,
                         bool may_have_alpha)
{
    int transparent = 0;
    while (transparent < palette->count && palette->colors[transparent] != RFX_TRANSPARENT)
        transparent++;
    const int largest = RFX_MIN(RFX_MAX(transparent, palette->count - 1), RFX_PALETTE_SIZE - 1);
    *screen = (rfx_gif_screen){
        .width = width,
        .height = height,
        .palette = palette,
        .depth = av_log2((unsigned)largest) + 1,
        .transparent = transparent < RFX_PALETTE_SIZE ? transparent : -1,
        .has_alpha = may_have_alpha && transparent < palette->count,
    };
}

static size_t table_size(const rfx_gif_screen *screen)
{
    return (size_t)3 << screen->depth;
}

static void put_table(uint8_t *out, const rfx_gif_screen *screen)
{
    memset(out, 0, table_size(screen));
    for (ptrdiff_t i = 0; i < screen->palette->count; i++)
        memcpy(out + 3 * i, &screen->palette->colors[i], 3);
}

bool rfx_gif_screen_write_header(const rfx_gif_screen *screen, rfx_atomic_file *file,
                                 rfx_error *error)
{
    enum { WIDTH = 6, HEIGHT = 8, FLAGS = 10, BACKGROUND = 11, TABLE = 13, HAS_TABLE = 0xf0 };
    static const char loop_forever[] = "\x21\xff\x0bNETSCAPE2.0\x03\x01\0\0";
    uint8_t header[TABLE + 3 * RFX_PALETTE_SIZE] = "GIF89a";
    AV_WL16(header + WIDTH, (uint16_t)screen->width);
    AV_WL16(header + HEIGHT, (uint16_t)screen->height);
    header[FLAGS] = (uint8_t)(HAS_TABLE | (screen->depth - 1));
    header[BACKGROUND] = (uint8_t)(screen->has_alpha ? screen->transparent : 0);
    put_table(header + TABLE, screen);
    return rfx_atomic_file_write(file, header, TABLE + table_size(screen), error) &&
           rfx_atomic_file_write(file, loop_forever, sizeof loop_forever, error);
}

rfx_rect rfx_gif_rect_union(rfx_rect a, rfx_rect b)
{
    if (rfx_rect_is_empty(a) || rfx_rect_is_empty(b))
        return rfx_rect_is_empty(a) ? b : a;
    return (rfx_rect){RFX_MIN(a.left, b.left), RFX_MIN(a.top, b.top), RFX_MAX(a.right, b.right),
                      RFX_MAX(a.bottom, b.bottom)};
}

static const uint8_t *row_of(const uint8_t *picture, const rfx_gif_screen *screen, int y)
{
    return picture + (ptrdiff_t)y * screen->width;
}

const uint8_t *rfx_gif_frame_row_before(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                                        int y, uint8_t *scratch)
{
    const uint8_t *row = row_of(frame->previous->data, screen, y);
    const rfx_rect erased = frame->erased;
    if (y < erased.top || y >= erased.bottom)
        return row;
    memcpy(scratch, row, (size_t)screen->width);
    memset(scratch + erased.left, screen->transparent, (size_t)(erased.right - erased.left));
    return scratch;
}

/* Grows an area over the places in row `y` where `a` and `b` differ. */
static rfx_rect with_differences(rfx_rect area, const uint8_t *a, const uint8_t *b, int width,
                                 int y)
{
    enum { WORD = 8 };
    if (memcmp(a, b, (size_t)width) == 0)
        return area;
    const int left = rfx_count_equal(a, b, width);
    int right = width;
    while (right >= WORD && memcmp(a + right - WORD, b + right - WORD, WORD) == 0)
        right -= WORD;
    while (right > 0 && a[right - 1] == b[right - 1])
        right--;
    return rfx_gif_rect_union(area, (rfx_rect){left, y, right, y + 1});
}

void rfx_gif_frame_crop(rfx_gif_frame *frame, const rfx_gif_screen *screen)
{
    /* The first frame covers the screen, since viewers disagree on what to show round a smaller
     * one. */
    if (!frame->previous) {
        frame->area = (rfx_rect){0, 0, screen->width, screen->height};
        return;
    }
    uint8_t scratch[UINT16_MAX];
    frame->area = (rfx_rect){0};
    for (int y = 0; y < screen->height; y++)
        frame->area =
            with_differences(frame->area, row_of(frame->picture->data, screen, y),
                             rfx_gif_frame_row_before(frame, screen, y, scratch), screen->width, y);
}

static void mask_row(uint8_t *restrict out, const uint8_t *row, const uint8_t *mask, int count,
                     uint8_t transparent)
{
    for (int x = 0; x < count; x++) {
        const uint8_t index = row[x];
        out[x] = mask[x] == transparent ? transparent : index;
    }
}

rfx_rect rfx_gif_frame_rect_to_erase(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                                     const uint8_t *next)
{
    uint8_t remaining[UINT16_MAX];
    rfx_rect area = {0};
    for (int y = 0; screen->has_alpha && y < screen->height; y++) {
        const uint8_t *row = row_of(frame->picture->data, screen, y);
        mask_row(remaining, row, row_of(next, screen, y), screen->width,
                 (uint8_t)screen->transparent);
        area = with_differences(area, row, remaining, screen->width, y);
    }
    return area;
}

void rfx_gif_frame_erase(rfx_gif_frame *frame, rfx_rect area)
{
    frame->area = rfx_gif_rect_union(frame->area, area);
    frame->erases = !rfx_rect_is_empty(area);
}

/* A span that is on screen already becomes transparent, unless that would add a change of index. */
static void hide_unchanged(uint8_t *out, const uint8_t *row, const uint8_t *before, int count,
                           uint8_t transparent)
{
    for (int x = 0; x < count; x++) {
        if (row[x] != before[x])
            continue;
        const int length = rfx_count_equal(row + x, before + x, count - x), end = x + length;
        const int last = RFX_MIN(end, count - 1);
        int edges = (x == 0) + (end == count);
        for (int at = RFX_MAX(x - 1, 0); edges < 2 && at < last; at++) {
            at += rfx_count_equal(row + at, row + at + 1, last - at);
            edges += at < last;
        }
        if (edges == 2)
            memset(out + x, transparent, (size_t)length);
        x = end;
    }
}

/* Copies every `step`th strip of the area, and returns the count of indices. With `changes_only`,
 * those already on screen may become transparent. */
static size_t copy_rows(const rfx_gif_frame *frame, const rfx_gif_screen *screen, int step,
                        bool changes_only, uint8_t *out)
{
    uint8_t scratch[UINT16_MAX];
    const rfx_rect area = rfx_gif_frame_stored_area(frame);
    const int width = area.right - area.left;
    size_t count = 0;
    for (int y = area.top; y < area.bottom; y++) {
        if ((y - area.top) / STRIP % step != step / 2)
            continue;
        const uint8_t *row = row_of(frame->picture->data, screen, y) + area.left;
        memcpy(out + count, row, (size_t)width);
        if (changes_only)
            hide_unchanged(out + count, row,
                           rfx_gif_frame_row_before(frame, screen, y, scratch) + area.left, width,
                           (uint8_t)screen->transparent);
        count += (size_t)width;
    }
    return count;
}

/* The number of runs of one index, as a cheap estimate of the compressed size. */
static size_t count_runs(const uint8_t *indices, size_t count)
{
    enum { BLOCK = 224 }; /* so that the count fits a byte, which vectorises well */
    size_t runs = 1;
    for (size_t start = 1; start < count; start += BLOCK) {
        const size_t end = RFX_MIN(start + BLOCK, count);
        uint8_t edges = 0;
        for (size_t i = start; i < end; i++)
            edges = (uint8_t)(edges + (indices[i] != indices[i - 1]));
        runs += edges;
    }
    return runs;
}

/* Tries both ways on a sample of strips, unless the runs settle it. `indices` has room for two
 * copies of the area, and `out` for its data. */
static bool changes_are_smaller(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                                size_t area, uint8_t *indices, uint8_t *out)
{
    const int strips = RFX_MAX((frame->area.bottom - frame->area.top) / STRIP, 1);
    const int step = RFX_CLAMP((int)(area / MIN_SAMPLE), 1, RFX_MIN(strips, MAX_STEP));
    const size_t count = copy_rows(frame, screen, step, false, indices);
    uint8_t *whole = indices, *changes = indices + count;
    copy_rows(frame, screen, step, true, changes);
    return (step > 1 && count_runs(changes, count) < count_runs(whole, count) / 8 * 7) ||
           rfx_lzw_compress(changes, count, screen->depth, out) <
               rfx_lzw_compress(whole, count, screen->depth, out);
}

rfx_rect rfx_gif_frame_stored_area(const rfx_gif_frame *frame)
{
    return rfx_rect_is_empty(frame->area) ? (rfx_rect){0, 0, 1, 1} : frame->area;
}

bool rfx_gif_frame_pack(const rfx_gif_frame *frame, const rfx_gif_screen *screen, bool keeps_pixels,
                        const uint8_t *data, size_t size, AVPacket *packet, rfx_error *error)
{
    const size_t data_at = TABLE_AT + (screen->is_local ? table_size(screen) : 0);
    if (size > INT_MAX - data_at || av_new_packet(packet, (int)(data_at + size)) < 0)
        return rfx_out_of_memory(error);
    /* FFmpeg erases to transparent only if the frame names a transparent index. */
    const bool uses_transparent = keeps_pixels || screen->has_alpha;
    const rfx_rect area = rfx_gif_frame_stored_area(frame);
    const int sides[] = {area.left, area.top, area.right - area.left, area.bottom - area.top};
    uint8_t *out = packet->data;
    memcpy(out, (uint8_t[TABLE_AT]){0x21, 0xf9, 4, [DESCRIPTOR_AT] = 0x2c}, TABLE_AT);
    out[FLAGS_AT] = (frame->erases ? ERASE : KEEP) | (uses_transparent ? HAS_TRANSPARENT : 0);
    out[TRANSPARENT_AT] = (uint8_t)(uses_transparent ? screen->transparent : 0);
    for (size_t i = 0; i < RFX_COUNT(sides); i++)
        AV_WL16(out + DESCRIPTOR_AT + 1 + 2 * i, (uint16_t)sides[i]);
    if (screen->is_local) {
        out[TABLE_AT - 1] = (uint8_t)(HAS_LOCAL_TABLE | (screen->depth - 1));
        put_table(out + TABLE_AT, screen);
    }
    memcpy(out + data_at, data, size);
    return true;
}

/* Unchanged pixels can be stored as transparent. That makes a star field a quarter of the size, but
 * xexex a third larger, so it is decided for each frame. */
bool rfx_gif_frame_encode(const rfx_gif_frame *frame, const rfx_gif_screen *screen,
                          AVPacket *packet, rfx_error *error)
{
    const rfx_rect area = rfx_gif_frame_stored_area(frame);
    const size_t count = (size_t)(area.right - area.left) * (size_t)(area.bottom - area.top);
    uint8_t *indices = malloc(2 * count + rfx_code_writer_bound(count));
    if (!indices)
        return rfx_out_of_memory(error);
    uint8_t *out = indices + 2 * count;
    const bool changes_only = frame->previous && screen->transparent >= 0 &&
                              changes_are_smaller(frame, screen, count, indices, out);
    copy_rows(frame, screen, 1, changes_only, indices);
    const size_t size = rfx_lzw_compress(indices, count, screen->depth, out);
    const bool filled = rfx_gif_frame_pack(frame, screen, changes_only, out, size, packet, error);
    free(indices);
    return filled;
}

void rfx_gif_frame_free(rfx_gif_frame *frame)
{
    av_buffer_unref(&frame->picture);
    av_buffer_unref(&frame->previous);
    *frame = (rfx_gif_frame){0};
}

bool rfx_gif_packet_write(AVPacket *packet, int delay, bool repeats, rfx_atomic_file *file,
                          rfx_error *error)
{
    const uint8_t flags = packet->data[FLAGS_AT];
    if (repeats)
        packet->data[FLAGS_AT] = KEEP | (flags & HAS_TRANSPARENT);
    AV_WL16(packet->data + DELAY_AT, (uint16_t)delay);
    const bool written = rfx_atomic_file_write(file, packet->data, (size_t)packet->size, error);
    packet->data[FLAGS_AT] = flags;
    return written;
}
