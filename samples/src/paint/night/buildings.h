/* What people have built in the valley. Each stands with its middle at `x` and its foot at `y`. */
#ifndef PAINT_NIGHT_BUILDINGS_H
#define PAINT_NIGHT_BUILDINGS_H

#include "../canvas.h"

/* With one storey, it is a house. */
void paint_pagoda(canvas *picture, int x, int y, int storeys);

void paint_bridge(canvas *picture, int x, int y);
void paint_stone_lantern(canvas *picture, int x, int y);

#endif
