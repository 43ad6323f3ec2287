/* Cuts a sprite's cells out of its image. */
#include "base/hash.h"
#include "source/sprite.h"

#include <stdlib.h>

/* A smaller cell lies in the middle of the picture. */
static bool cut(const rfx_picture *image, const rfx_sheet_cell *cell, rfx_size size,
                rfx_picture *out, rfx_error *error)
{
    if (!rfx_picture_alloc(out, size.width, size.height, error))
        return false;
    memset(out->pixels, 0, rfx_picture_area(out) * sizeof *out->pixels);
    const int left = (size.width - cell->whole.width) / 2 + cell->left,
              top = (size.height - cell->whole.height) / 2 + cell->top;
    const int right = RFX_MIN(cell->size.width, cell->whole.width - cell->left),
              bottom = RFX_MIN(cell->size.height, cell->whole.height - cell->top);
    for (int y = RFX_MAX(-cell->top, 0); y < bottom; y++) {
        rfx_pixel *row = rfx_picture_row(out, top + y);
        for (int x = RFX_MAX(-cell->left, 0); x < right; x++)
            row[left + x] =
                cell->quarter_turns
                    ? rfx_picture_row(image, cell->y + x)[cell->x + cell->size.height - 1 - y]
                    : rfx_picture_row(image, cell->y + y)[cell->x + x];
    }
    rfx_pixel all = RFX_BLACK;
    RFX_EACH (pixel, out->pixels, rfx_picture_area(out))
        all &= *pixel;
    out->opaque = all == RFX_BLACK;
    return true;
}

static bool shrink(rfx_picture *picture, rfx_size size, rfx_error *error)
{
    if (size.width == picture->width && size.height == picture->height)
        return true;
    rfx_picture whole = *picture;
    const bool shrunk = rfx_picture_alloc(picture, size.width, size.height, error) &&
                        rfx_picture_shrink(rfx_kernels_for(rfx_cpu_best()), &whole, picture, error);
    picture->opaque = whole.opaque;
    rfx_picture_free(&whole);
    return shrunk;
}

static void free_cells(rfx_asset *base)
{
    rfx_cells_asset *asset = (rfx_cells_asset *)base;
    RFX_EACH (picture, asset->pictures, asset->count)
        rfx_picture_free(picture);
    free(asset->pictures);
}

static bool cut_all(rfx_asset **asset, const rfx_picture *image, const rfx_cells_request *request,
                    rfx_error *error)
{
    rfx_cells_asset *cells = rfx_alloc(1, sizeof *cells, error);
    if (!cells)
        return false;
    *asset = &cells->base.base;
    **asset = (rfx_asset){.free_contents = free_cells, .bytes = sizeof *cells};
    if (!(cells->pictures = rfx_alloc(request->count, sizeof *cells->pictures, error)))
        return false;
    rfx_source_picture *source = &cells->base.source;
    bool opaque = cells->is_pixel_art = source->few_colors = true;
    RFX_EACH (cell, request->cells, request->count) {
        rfx_picture *picture = &cells->pictures[cells->count++];
        if (!cut(image, cell, request->size, picture, error) ||
            !shrink(picture, request->stored, error))
            return false;
        rfx_picture_find_blank_rows(picture);
        const size_t area = rfx_picture_area(picture);
        opaque &= picture->opaque;
        source->few_colors =
            source->few_colors && rfx_palette_add(&source->palette, picture->pixels, area);
        cells->is_pixel_art =
            source->few_colors ||
            (cells->is_pixel_art && rfx_palette_add(&(rfx_palette){0}, picture->pixels, area));
        (*asset)->bytes += area * sizeof(rfx_pixel);
    }
    source->picture = cells->pictures[0];
    source->picture.opaque = opaque;
    return true;
}

static bool cut_one(rfx_asset **asset, const rfx_picture *image, const rfx_cells_request *request,
                    rfx_error *error)
{
    rfx_picture picture;
    return cut(image, request->cells, request->size, &picture, error) &&
           rfx_picture_asset_create(asset, picture, error);
}

static bool load(const rfx_asset_request *base, rfx_asset **asset, const rfx_monitor *monitor,
                 rfx_error *error)
{
    const rfx_cells_request *request = (const rfx_cells_request *)base;
    rfx_asset *held = rfx_asset_acquire(request->cache, &request->image->base, monitor, error);
    const rfx_source_picture *image = held ? &((const rfx_input_asset *)held)->source : NULL;
    bool going = image != NULL;
    /* Files are known to be unchanged only by their times. */
    RFX_EACH (cell, request->cells, request->count)
        going =
            going &&
            ((image->picture.pixels &&
              rfx_sheet_cell_fits(cell, (rfx_size){image->picture.width, image->picture.height})) ||
             rfx_fail(error, "%s: it changed during the render", request->image->path));
    going =
        going && (request->is_still ? cut_one : cut_all)(asset, &image->picture, request, error);
    if (going) {
        rfx_source_picture *source = &((rfx_input_asset *)*asset)->source;
        source->key = base->key;
        source->stored_palette = image->stored_palette;
    }
    rfx_asset_release(held);
    return going;
}

void rfx_cells_request_finish(rfx_cells_request *request)
{
    const int numbers[] = {request->stored.width, request->stored.height, request->is_still};
    request->base = *request->image;
    request->base.base = (rfx_asset_request){
        .key = rfx_hash_bytes(rfx_hash_bytes(request->image->base.key, numbers, sizeof numbers),
                              request->cells, request->count * sizeof *request->cells),
        .load = load,
    };
}
