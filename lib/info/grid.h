/* Finds a sprite sheet's grid from the transparent gutters between its cells. */
#ifndef RFX_INFO_GRID_H
#define RFX_INFO_GRID_H

#include "image/picture.h"

/* Leaves the columns and rows alone if no grid is evident. */
bool rfx_picture_find_grid(const rfx_picture *picture, int *columns, int *rows, rfx_error *error);

#endif
