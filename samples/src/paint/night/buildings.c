#include "buildings.h"

#include "../maths.h"
#include "night.h"
#include "stencil.h"

#include <stdlib.h>

static const finish tiles = {woodland, 0.15, 0.36, 0.8, 0, 0, 0};

static void cut_centred(int x, int top, int reach, int height)
{
    cut_box(x - reach, top, 2 * reach + 1, height);
}

/* The slope sags and the eaves turn up. */
static void cut_roof(int x, int eaves, int reach, int height)
{
    for (int aside = -reach; aside <= reach; aside++) {
        const double inward = fmin(1, 1.45 * (reach - abs(aside)) / reach);
        const int curl = abs(aside) == reach ? 2 : abs(aside) > reach - 3 ? 1 : 0;
        const int thickness = 2 + (int)((height - 2) * inward * inward);
        cut_box(x + aside, eaves - curl - thickness, 1, thickness);
    }
}

void paint_pagoda(canvas *picture, int x, int y, int storeys)
{
    enum { STOREY = 11, WALL = 6 };
    for (int storey = 0; storey < storeys; storey++) {
        const int reach = 4 + storeys - storey;
        const int eaves = y - storey * STOREY - WALL;
        fill(picture, x - reach, eaves, 2 * reach + 1, WALL, lamplight[1]);
        fill(picture, x - reach + 1, eaves + 1, 2 * reach - 1, WALL - 2, lamplight[2]);
        for (int window = -(reach - 2) / 3; window <= (reach - 2) / 3; window++)
            fill(picture, x + 3 * window - 1, eaves + 1, 2, 3, lamplight[6 - abs(window)]);
        cut_roof(x, eaves, reach + (storeys > 1 ? 8 : 5), STOREY - WALL + 1);
        paint_stencil(picture, tiles);
    }
    if (storeys > 1) {
        const int ridge = y - storeys * STOREY;
        cut_centred(x, ridge - 14, 0, 14);
        for (int ring = 1; ring <= 4; ring++)
            cut_centred(x, ridge - 2 * ring - 1, ring == 1 ? 2 : 1, 1);
        cut_centred(x, y, storeys + 8, 3);
        cut_centred(x, y + 3, storeys + 11, 12);
        paint_stencil(picture, (finish){woodland, 0.22, 0.12, 1, 0, 0, 0});
    }
}

static int deck_height(int aside)
{
    return 46 - aside * aside / 900;
}

void paint_bridge(canvas *picture, int x, int y)
{
    enum { REACH = 110, SPAN = 32, ARCH = 12 };
    for (int aside = -REACH; aside <= REACH; aside++) {
        const int from_crown = wrap(aside + SPAN / 2, SPAN) - SPAN / 2;
        const int deck = y - deck_height(aside);
        const int spring = y - deck_height(aside - from_crown) + ARCH + 6;
        const double rise_squared = (ARCH + 0.5) * (ARCH + 0.5) - from_crown * from_crown;
        const int underside = rise_squared > 0 ? spring - (int)sqrt(rise_squared) : y;
        cut_box(x + aside, deck, 1, underside - deck);
        cut_box(x + aside, deck - 3, 1, aside % 4 ? 1 : 3);
        if (from_crown == -SPAN / 2)
            cut_box(x + aside, deck - 8, 1, 8);
    }
    paint_stencil(picture, (finish){woodland, 0.34, 0.16, 1.5, 0.72, y, 36});
    for (int aside = -5 * SPAN / 2; aside < REACH; aside += SPAN) {
        const int top = y - deck_height(aside) - 11;
        fill(picture, x + aside - 1, top - 1, 3, 1, woodland[4]);
        fill(picture, x + aside - 1, top, 3, 4, lamplight[4]);
        fill(picture, x + aside, top + 1, 1, 2, lamplight[7]);
    }
}

void paint_stone_lantern(canvas *picture, int x, int y)
{
    cut_centred(x, y - 5, 8, 9);
    cut_centred(x, y - 8, 5, 3);
    cut_centred(x, y - 21, 3, 13);
    cut_centred(x, y - 23, 5, 2);
    cut_centred(x, y - 26, 8, 3);
    cut_centred(x, y - 36, 6, 10);
    cut_roof(x, y - 36, 13, 8);
    cut_oval(x, y - 46, 2.4, 3.5);
    paint_stencil(picture, (finish){woodland, 0.08, 0.3, 1.2, 0, 0, 0});
    fill(picture, x - 9, y - 36, 19, 1, lamplight[2]);
    fill(picture, x - 7, y - 26, 15, 1, lamplight[3]);
    for (int down = -4; down <= 3; down++)
        for (int aside = -4; aside <= 4; aside++)
            plot(picture, x + aside, y - 31 + down,
                 shade(lamplight, abs(aside) == 2 ? 0.3 : 1.05 - 0.09 * length_of(aside, down)));
}
