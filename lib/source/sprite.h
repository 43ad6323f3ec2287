/* A sprite: cells of one picture, shown in turn. A grid or a sheet's JSON says where they lie. */
#ifndef RFX_SOURCE_SPRITE_H
#define RFX_SOURCE_SPRITE_H

#include "media/sprite/sprite_sheet.h"
#include "source/input.h"

/* All that decides a sprite's pictures. Layers that show the same cells share them. */
typedef struct rfx_cells_request {
    rfx_input_request base;
    const rfx_input_request *image;
    rfx_asset_cache *cache;
    const rfx_sheet_cell *cells;
    size_t count;
    rfx_size size;   /* that holds each of them */
    rfx_size stored; /* that they are then shrunk to; or the same */
    bool is_still;   /* so the one cell becomes an ordinary picture */
} rfx_cells_request;

/* Each cell is a picture of its own, so no filter can reach its neighbours. */
typedef struct rfx_cells_asset {
    rfx_input_asset base; /* its picture is the first cell's, and its palette is of all */
    rfx_picture *pictures;
    size_t count;
    bool is_pixel_art;
} rfx_cells_asset;

/* Gives the request its key and its loader, once the rest is filled in. */
void rfx_cells_request_finish(rfx_cells_request *request);

/* The layer's `cells` of a picture. */
rfx_node *rfx_grid_sprite_create(const rfx_input_asset *image, const rfx_input_request *request,
                                 const rfx_inherited *in, rfx_error *error);

bool rfx_sheet_asset_load(rfx_asset **asset, rfx_bytes file, const char *path, rfx_error *error);

/* NULL for another kind of asset. */
const rfx_sprite_sheet *rfx_input_asset_get_sheet(const rfx_input_asset *asset);

#endif
