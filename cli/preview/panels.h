/* The window's text: the status line, the controls, an error and the list of keys. */
#ifndef PREVIEW_PANELS_H
#define PREVIEW_PANELS_H

#include "picture.h"
#include "player.h"

void draw_status(const canvas *on, const player *state, playhead at, const picture *shown,
                 SDL_Rect row);

/* Where each control lies, from the top left of rows of that width. Gives their height. */
int lay_out_controls(const canvas *on, const player *state, int width, SDL_Rect *places);
void draw_controls(const canvas *on, const player *state, const SDL_Rect *places);

void draw_problem(const canvas *on, const problem *found, SDL_Rect area);
void draw_keys(const canvas *on, SDL_Rect area);

#endif
