#include "output/gif/loss.h"

#include "output/gif/palette_choice.h"

#include <stdlib.h>

/* The weights of an error that shows for one frame, and of one that is not allowed. The second
 * makes the least error cost too much at any loss, and the greatest still fits 31 bits. */
enum { UNIT_WEIGHT = 3, FIXED_WEIGHT = 11000 };

/* Each band starts a new dictionary, so a small one would cost bytes. */
enum { MIN_BAND_PIXELS = 1 << 16, MAX_BANDS = 16, BAND_BYTES_PER_PIXEL = 2 };

/* Bits of rfx_pixel_changes. */
enum { INTO_FRAME = 1 << RFX_LOOKAHEAD, INTO_NEXT = INTO_FRAME >> 1, AFTER_FRAME = INTO_FRAME - 1 };

/* One row of all that decides a pixel's costs. */
typedef struct row_planes {
    const uint8_t *indices, *first_indices;
    const uint8_t *previous, *before; /* what the last frame showed, and what it left */
    const rfx_pixel *colors, *first_colors;
    const rfx_pixel_changes *changes;
} row_planes;

/* One frame's work, which is split into bands whatever the threads. */
typedef struct frame_bands {
    const rfx_gif_loss *loss;
    const rfx_gif_frame *frame;
    const rfx_gif_source *source;
    int count;
    size_t pixel_count;
    rfx_rect areas[MAX_BANDS];
    rfx_code_writer writers[MAX_BANDS];
} frame_bands;

int rfx_gif_loss_bands(size_t count)
{
    return (int)RFX_CLAMP(count / MIN_BAND_PIXELS, 1, MAX_BANDS);
}

bool rfx_gif_loss_init(rfx_gif_loss *loss, const rfx_gif_screen *screen, int amount,
                       rfx_threads threads, rfx_error *error)
{
    const size_t area = (size_t)screen->width * (size_t)screen->height;
    const int32_t code_cost = UNIT_WEIGHT * amount * (amount + 5);
    *loss = (rfx_gif_loss){.screen = screen, .threads = threads};
    rfx_lossy_lzw_init(&loss->lzw, screen->palette, screen->transparent, code_cost, code_cost / 3);
    return (loss->pixels = rfx_alloc(area, sizeof *loss->pixels, error)) &&
           (loss->data = rfx_alloc(rfx_code_writer_bound(area), 1, error)) &&
           (loss->band_data = rfx_alloc(area, BAND_BYTES_PER_PIXEL, error));
}

void rfx_gif_loss_free(rfx_gif_loss *loss)
{
    rfx_gif_source_free(&loss->first);
    free(loss->pixels);
    free(loss->data);
    free(loss->band_data);
}

/* A pixel that must show this index. */
static rfx_lossy_pixel fixed_pixel(const rfx_gif_screen *screen, uint8_t index, int before)
{
    return (rfx_lossy_pixel){
        .color = screen->palette->colors[index],
        .base = index == screen->transparent ? -RFX_COST_FORBIDDEN : 0,
        .keep_cost = before == index ? 0 : RFX_COST_FORBIDDEN,
        .weight = index == screen->transparent ? 0 : FIXED_WEIGHT,
        .index = index,
    };
}

static rfx_lossy_pixel weigh_pixel(const rfx_gif_loss *loss, const row_planes *row, int x)
{
    const rfx_gif_screen *screen = loss->screen;
    const rfx_pixel color = row->colors[x], *palette = screen->palette->colors;
    const rfx_pixel_changes changes = row->changes[x];
    const uint8_t index = row->indices[x];
    const int before = row->before ? row->before[x] : screen->transparent;
    const bool stays = !(changes.any & AFTER_FRAME);
    if (index == screen->transparent)
        return fixed_pixel(screen, index, index);
    if (row->previous && !(changes.any & INTO_FRAME))
        return fixed_pixel(screen, row->previous[x], before);

    /* What is still at first may be a backdrop, which is covered soon but comes back. */
    const bool is_backdrop = !row->previous && !(changes.any & INTO_NEXT);
    const int frames =
        RFX_LOOKAHEAD + 1 -
        (is_backdrop ? 0 : av_log2((changes.visible & (unsigned)AFTER_FRAME) << 1 | 1u));
    const int weight = UNIT_WEIGHT * frames;
    const int32_t base = weight * rfx_squared_distance(color, palette[index]);
    /* A backdrop that is uncovered looks as it did, and so as it will when the clip loops. */
    if (row->previous && stays && color == row->first_colors[x] &&
        weight * rfx_squared_distance(color, palette[row->first_indices[x]]) - base <=
            loss->lzw.max_cost)
        return fixed_pixel(screen, row->first_indices[x], before);
    /* What is kept where motion stops would stay as a trail. */
    const bool may_keep = before != screen->transparent && (!stays || before == index);
    return (rfx_lossy_pixel){
        .color = color,
        .base = base,
        .keep_cost = may_keep
                         ? RFX_MAX(weight * rfx_squared_distance(color, palette[before]) - base, 0)
                         : RFX_COST_FORBIDDEN,
        .weight = (uint16_t)weight,
        .index = index,
    };
}

/* Fills the costs of a band of the screen, and finds the bounds of what is worth drawing there. */
static bool weigh_band(void *context, int worker, int64_t band, rfx_error *error)
{
    (void)worker;
    (void)error;
    frame_bands *bands = context;
    const rfx_gif_loss *loss = bands->loss;
    const rfx_gif_frame *frame = bands->frame;
    const rfx_gif_source *source = bands->source;
    const rfx_gif_screen *screen = loss->screen;
    const int32_t negligible = loss->lzw.max_cost / 4;
    uint8_t scratch[UINT16_MAX];
    rfx_rect area = {0};
    const int bottom = screen->height * ((int)band + 1) / bands->count;
    for (int y = screen->height * (int)band / bands->count; y < bottom; y++) {
        const ptrdiff_t start = (ptrdiff_t)y * screen->width;
        const row_planes row = {
            .indices = frame->picture->data + start,
            .first_indices = loss->first.indices->data + start,
            .previous = frame->previous ? frame->previous->data + start : NULL,
            .before = frame->previous ? rfx_gif_frame_row_before(frame, screen, y, scratch) : NULL,
            .colors = (const rfx_pixel *)(void *)source->colors->data + start,
            .first_colors = (const rfx_pixel *)(void *)loss->first.colors->data + start,
            .changes = (const rfx_pixel_changes *)source->changes->data + start,
        };
        rfx_lossy_pixel *pixels = loss->pixels + start;
        for (int x = 0; x < screen->width; x++)
            pixels[x] = weigh_pixel(loss, &row, x);
        int left = 0, right = screen->width;
        while (left < right && pixels[left].keep_cost <= negligible)
            left++;
        while (left < right && pixels[right - 1].keep_cost <= negligible)
            right--;
        area = rfx_gif_rect_union(area, (rfx_rect){left, y, right, y + 1});
    }
    bands->areas[band] = area;
    return true;
}

static bool compress_band(void *context, int worker, int64_t band, rfx_error *error)
{
    (void)worker;
    (void)error;
    frame_bands *bands = context;
    const rfx_gif_loss *loss = bands->loss;
    const size_t start = bands->pixel_count * (size_t)band / (size_t)bands->count,
                 end = bands->pixel_count * (size_t)(band + 1) / (size_t)bands->count;
    /* On this thread's stack, since neighbours in the array share a cache line. */
    rfx_code_writer writer =
        band == 0 ? rfx_code_writer_init(loss->data, loss->screen->depth)
                  : rfx_code_writer_init_part(loss->band_data + start * BAND_BYTES_PER_PIXEL,
                                              loss->screen->depth);
    rfx_lossy_lzw_compress(&loss->lzw, loss->pixels + start, end - start, &writer);
    bands->writers[band] = writer;
    return true;
}

/* Moves the area's pixels to the front, and returns their count. */
static size_t pack_area(rfx_gif_loss *loss, rfx_rect area)
{
    const size_t width = (size_t)(area.right - area.left);
    size_t count = 0;
    for (ptrdiff_t y = area.top; y < area.bottom; y++, count += width)
        memmove(loss->pixels + count, loss->pixels + y * loss->screen->width + area.left,
                width * sizeof *loss->pixels);
    return count;
}

/* Draws the stored indices over what was on screen, as a decoder will. Returns how many of them
 * show another colour than the picture had. */
static size_t show_area(const rfx_gif_loss *loss, rfx_gif_frame *frame, rfx_rect area)
{
    const rfx_gif_screen *screen = loss->screen;
    const int transparent = screen->transparent;
    const rfx_lossy_pixel *pixel = loss->pixels;
    uint8_t scratch[UINT16_MAX], shown[UINT16_MAX];
    size_t errors = 0;
    for (int y = 0; y < screen->height; y++) {
        uint8_t *row = frame->picture->data + (ptrdiff_t)y * screen->width;
        memcpy(shown, frame->previous ? rfx_gif_frame_row_before(frame, screen, y, scratch) : row,
               (size_t)screen->width);
        const int right = y >= area.top && y < area.bottom ? area.right : 0;
        for (int x = area.left; x < right; x++, pixel++) {
            shown[x] = pixel->index == transparent ? shown[x] : pixel->index;
            errors += shown[x] != row[x];
        }
        memcpy(row, shown, (size_t)screen->width);
    }
    return errors;
}

/* Where colours are too far apart to swap, plain LZW may store the same pixels in fewer bytes. */
static bool try_plain(const rfx_gif_screen *screen, const rfx_gif_frame *frame, AVPacket *packet,
                      rfx_error *error)
{
    AVPacket *plain = av_packet_alloc();
    const bool tried =
        (plain || rfx_out_of_memory(error)) && rfx_gif_frame_encode(frame, screen, plain, error);
    if (tried && plain->size < packet->size) {
        av_packet_unref(packet);
        av_packet_move_ref(packet, plain);
    }
    av_packet_free(&plain);
    return tried;
}

bool rfx_gif_loss_encode(rfx_gif_loss *loss, rfx_gif_frame *frame, const rfx_gif_source *source,
                         AVPacket *packet, rfx_error *error)
{
    const rfx_gif_screen *screen = loss->screen;
    if (!frame->previous && (!(loss->first.indices = av_buffer_ref(frame->picture)) ||
                             !(loss->first.colors = av_buffer_ref(source->colors))))
        return rfx_out_of_memory(error);
    frame_bands bands = {.loss = loss,
                         .frame = frame,
                         .source = source,
                         .count = rfx_gif_loss_bands(frame->picture->size)};
    if (!rfx_parallel_for(loss->threads, bands.count, weigh_band, &bands, error))
        return false;
    RFX_EACH (area, bands.areas, bands.count)
        frame->area = rfx_gif_rect_union(frame->area, *area);
    if (rfx_rect_is_empty(frame->area) && rfx_rect_is_empty(frame->erased)) {
        show_area(loss, frame, frame->area);
        return true;
    }
    const rfx_rect area = rfx_gif_frame_stored_area(frame);
    bands.pixel_count = pack_area(loss, area);
    bands.count = rfx_gif_loss_bands(bands.pixel_count);
    if (!rfx_parallel_for(loss->threads, bands.count, compress_band, &bands, error))
        return false;
    for (int i = 1; i < bands.count; i++)
        rfx_code_writer_append(&bands.writers[0], &bands.writers[i]);
    const size_t size = rfx_code_writer_finish(bands.writers[0]);
    const bool is_nearly_exact = show_area(loss, frame, area) <= bands.pixel_count / 16;
    return rfx_gif_frame_pack(frame, screen, frame->previous && screen->transparent >= 0,
                              loss->data, size, packet, error) &&
           (!is_nearly_exact || try_plain(screen, frame, packet, error));
}
