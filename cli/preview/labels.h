/* The window's text. The library sets it, a word at a time, in its built-in font. */
#ifndef PREVIEW_LABELS_H
#define PREVIEW_LABELS_H

#include "rasterfx.h"

#include <SDL.h>

/* In the window's own pixels, of which a dense screen has several to each. */
enum { LINE_HEIGHT = 20 };

typedef struct labels labels;

/* Both are borrowed. */
labels *labels_create(SDL_Renderer *renderer, rfx_context *context);
void labels_destroy(labels **cache);

/* Draws from the top left of `box`, and wraps at its width, for as many lines as its height holds.
 * Gives the size that this takes. A colour that is all zero only measures. */
SDL_Point labels_draw(labels *cache, const char *text, SDL_Rect box, SDL_Color color);

/* On one line. */
int labels_measure(labels *cache, const char *text);

#endif
