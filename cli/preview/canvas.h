/* What the parts of the window are drawn with. */
#ifndef PREVIEW_CANVAS_H
#define PREVIEW_CANVAS_H

#include "labels.h"

enum { MARGIN = 8, ROW_HEIGHT = LINE_HEIGHT + 6 };

#define BACKDROP_COLOR ((SDL_Color){16, 16, 22, 255})
#define BAR_COLOR ((SDL_Color){28, 28, 38, 255})
#define BLOCK_COLOR ((SDL_Color){46, 46, 64, 255})
#define ACTIVE_COLOR ((SDL_Color){70, 72, 122, 255})
#define TEXT_COLOR ((SDL_Color){232, 230, 240, 255})
#define DIM_COLOR ((SDL_Color){142, 142, 166, 255})
#define ACCENT_COLOR ((SDL_Color){255, 196, 72, 255})

typedef struct canvas {
    SDL_Renderer *renderer;
    labels *labels;
} canvas;

static inline void fill(const canvas *on, SDL_Rect area, SDL_Color color)
{
    SDL_SetRenderDrawBlendMode(on->renderer,
                               color.a == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(on->renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(on->renderer, &area);
}

/* One line, halfway down the row, that ends by the row's right. Gives the x at which it ends. */
static inline int put_line(const canvas *on, const char *text, int x, SDL_Rect row, SDL_Color color)
{
    const SDL_Rect box = {x, row.y + (row.h - LINE_HEIGHT) / 2, row.x + row.w - x, LINE_HEIGHT};
    return x + labels_draw(on->labels, text, box, color).x;
}

#endif
