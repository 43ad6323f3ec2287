/* Where an atlas's frames lie, and its limits. */
#include "media/input.h"
#include "output/atlas/atlas.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* The side is that of a desktop GPU's largest texture. The others keep it readable as an input. */
enum { LONGEST_SIDE = 16384, MOST_PIXELS = RFX_MAX_INPUT_PIXELS, MOST_FRAMES = 16384 };

void rfx_atlas_free(rfx_atlas *atlas)
{
    RFX_EACH (animation, atlas->animations.items, atlas->animations.count) {
        free(animation->tag);
        free(animation->times);
    }
    free(atlas->animations.items);
    rfx_picture_free(&atlas->page);
}

static int most_rows(rfx_size cell, int columns)
{
    return RFX_MIN(LONGEST_SIDE, MOST_PIXELS / (columns * cell.width)) / cell.height;
}

static int most_frames(rfx_size cell)
{
    int most = 0;
    for (int columns = 1; columns * cell.width <= LONGEST_SIDE; columns++)
        most = RFX_MAX(most, columns * most_rows(cell, columns));
    return RFX_MIN(most, MOST_FRAMES);
}

/* Of the same shape. It is 0 wide if there is none. */
static rfx_size largest_cell(rfx_size shape, int64_t frames)
{
    rfx_size cell = shape;
    while (cell.width > 0 && most_frames(cell) < frames) {
        cell.width--;
        cell.height = RFX_MAX((cell.width * shape.height + shape.width / 2) / shape.width, 1);
    }
    return cell;
}

static void append_limits(rfx_error *error)
{
    rfx_error_append(error,
                     " over an atlas's limit of %d pixels a side, %d megapixels and %d frames",
                     LONGEST_SIDE, MOST_PIXELS / 1000000, MOST_FRAMES);
}

static bool refuse_clip(const rfx_clip *clip, rfx_error *error)
{
    const rfx_size cell = {clip->width, clip->height}, smaller = largest_cell(cell, clip->frames);
    rfx_error_set(error, "%lld frames of %dx%d are", (long long)clip->frames, cell.width,
                  cell.height);
    append_limits(error);
    if (most_frames(cell) > 0)
        rfx_error_append(error, "; %d would fit, with a lower --fps or --duration",
                         most_frames(cell));
    if (smaller.width > 0)
        rfx_error_append(error, "; all would fit at --size %dx%d", smaller.width, smaller.height);
    return false;
}

bool rfx_atlas_add(rfx_atlas *atlas, const rfx_clip *clip, const char *tag, rfx_error *error)
{
    const rfx_size cell = {clip->width, clip->height};
    if (clip->frames > most_frames(cell))
        return refuse_clip(clip, error);
    RFX_EACH (other, atlas->animations.items, atlas->animations.count)
        if (strcmp(other->tag, tag) == 0)
            return rfx_fail(error, "two choices would have the tag '%.200s'", tag);
    const int frames = (int)clip->frames;
    if (!RFX_APPEND(atlas->animations, (rfx_atlas_animation){.cell = cell, .frames = frames}))
        return rfx_out_of_memory(error);
    rfx_atlas_animation *added = &atlas->animations.items[atlas->animations.count - 1];
    if (!(added->tag = rfx_asprintf(error, "%s", tag)) ||
        !(added->times = rfx_alloc((size_t)frames + 1, sizeof *added->times, error)))
        return false;
    for (int i = 0; i <= frames; i++)
        added->times[i] = rfx_clip_time(clip, i);
    atlas->frames += frames;
    atlas->has_alpha |= !clip->opaque;
    atlas->lacks_palette |=
        !clip->palette || !rfx_palette_add(&atlas->indexed.palette, clip->palette->colors,
                                           (size_t)clip->palette->count);
    return true;
}

/* The grid with the shortest long side. Of several, that is the one with the fewest columns. */
static int squarest_columns(const rfx_atlas_animation *animation)
{
    const rfx_size cell = animation->cell;
    int best = 1, shortest = INT_MAX;
    for (int columns = 1; columns <= animation->frames && columns * cell.width <= LONGEST_SIDE;
         columns++) {
        const int rows = RFX_CEIL_DIV(animation->frames, columns),
                  side = RFX_MAX(columns * cell.width, rows * cell.height);
        if (rows <= most_rows(cell, columns) && side < shortest) {
            best = columns;
            shortest = side;
        }
    }
    return best;
}

bool rfx_atlas_lay_out(rfx_atlas *atlas, rfx_error *error)
{
    const size_t count = atlas->animations.count;
    rfx_size size = {0};
    int64_t covered = 0, frames = 0;
    RFX_EACH (animation, atlas->animations.items, count) {
        const rfx_size cell = animation->cell;
        animation->columns = count == 1 ? squarest_columns(animation)
                                        : RFX_MIN(animation->frames, LONGEST_SIDE / cell.width);
        animation->top = size.height;
        size.width = RFX_MAX(size.width, animation->columns * cell.width);
        size.height += RFX_CEIL_DIV(animation->frames, animation->columns) * cell.height;
        covered += (int64_t)animation->frames * cell.width * cell.height;
        frames += animation->frames;
        if (size.height > LONGEST_SIDE || (int64_t)size.width * size.height > MOST_PIXELS ||
            frames > MOST_FRAMES) {
            rfx_error_set(error, "the rows of %zu choices are", count);
            append_limits(error);
            rfx_error_append(
                error, "; the first %td would fit, and ${NAME} in its name makes an atlas for each",
                animation - atlas->animations.items);
            return false;
        }
    }
    if (covered < (int64_t)size.width * size.height) {
        atlas->has_alpha = true;
        atlas->lacks_palette |=
            !rfx_palette_add(&atlas->indexed.palette, &(rfx_pixel){RFX_TRANSPARENT}, 1);
    }
    atlas->node.size = size;
    return true;
}

rfx_rectangle rfx_atlas_cell(const rfx_atlas_animation *animation, int frame)
{
    const rfx_size cell = animation->cell;
    return (rfx_rectangle){frame % animation->columns * cell.width,
                           animation->top + frame / animation->columns * cell.height, cell.width,
                           cell.height};
}
