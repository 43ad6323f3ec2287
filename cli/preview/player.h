/* The preview's state, and all that can be done to it. Only the window's thread uses it. */
#ifndef PREVIEW_PLAYER_H
#define PREVIEW_PLAYER_H

#include "drawer.h"
#include "loader.h"
#include "problem.h"
#include "sound.h"

/* It must not move. */
typedef struct player {
    controls all;
    edits changes;
    size_t selected; /* among the numbers, and then the variants */

    rfx_context *context;
    loader *loader;
    drawer *drawer;
    transport clock;
    sound sound;

    revision *shown; /* the last that loaded; or NULL */
    problem problem;
    frame_range loop;
    bool loops_one_shot;
} player;

/* Starts to load. After a failure too, free it. */
bool player_init(player *state, const arguments *given, rfx_error *error);
void player_free(player *state);

void player_take_news(player *state, const news *item);

/* The rest need a revision that has loaded. */

playhead player_playhead(player *state);
void player_play(player *state, bool is_playing);

/* If one shot is looping, that frame's shot takes its place. */
void player_seek(player *state, int64_t frame);
void player_step_frames(player *state, int64_t frames);
void player_step_shot(player *state, int direction);
void player_loop_one_shot(player *state, bool loops);

size_t player_count_controls(const player *state);

/* Changes the selected control. A variant moves by one choice. */
void player_adjust(player *state, double steps);
void player_reset_control(player *state);

/* Goes through every combination of the variants. */
void player_step_variants(player *state, int direction);

#endif
