/* The strip of shots and beats under the picture. */
#ifndef PREVIEW_TIMELINE_H
#define PREVIEW_TIMELINE_H

#include "canvas.h"
#include "drawer.h"

enum { TICK_HEIGHT = 8, TIMELINE_HEIGHT = TICK_HEIGHT + ROW_HEIGHT };

void timeline_draw(const canvas *on, playhead at, SDL_Rect area);

int64_t timeline_frame_at(const revision *shown, SDL_Rect area, int x);

#endif
