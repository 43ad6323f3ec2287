/* From a shot's time to a source's own, by its layer's `from`, `skip`, `rate` and `play`. */
#ifndef RFX_GRAPH_PLAYBACK_H
#define RFX_GRAPH_PLAYBACK_H

#include "graph/layer.h"

/* What is played. All times are the source's own. */
typedef struct rfx_playback_source {
    /* An animation may be retimed to close a loop, and a video never is. */
    rfx_cycle_kind kind;
    rfx_rational length; /* may be unknown, unless rfx_playback_needs_length */
    /* How long a frame lasts, so that ping-pong does not show the end ones twice; or not given. */
    rfx_rational frame_length;
    /* Going backwards, the time is this much earlier, since a frame's end belongs to the next one.
     * By default a nanosecond. */
    rfx_rational margin;
    /* Optional, in place of `length` and `frame_length`: the start of each frame, and then the end.
     * A GIF keeps these. They must last as long as the node. */
    const rfx_rational *frame_times;
    size_t frame_count;
    bool has_usual_rate; /* nobody chose its pace, so it may be slowed to what a format can show */
} rfx_playback_source;

/* It lives in its source's node. */
typedef struct rfx_playback {
    rfx_playback_source source;
    rfx_play play;
    rfx_rational from, skip;
    bool is_reversed;    /* it starts from the end, which `skip` then counts from too */
    rfx_rational speed;  /* the rate without its sign; not given if that changes */
    rfx_value rate;      /* on the shot's clock */
    rfx_rational turn;   /* the length of the frame at which ping-pong first turns */
    rfx_rational period; /* of one play, there and back for ping-pong; not given if unknown */
    rfx_cycle cycle;     /* it has laps only if it repeats at a steady rate */
} rfx_playback;

/* Frame times for a steady number of frames a second. */
const rfx_rational *rfx_even_frame_times(size_t count, rfx_rational fps, rfx_arena *arena,
                                         rfx_error *error);

/* Only the layer's clock, for a source that plans its own motion. */
void rfx_playback_init(rfx_playback *playback, const rfx_layer *layer);
void rfx_playback_init_without_rate(rfx_playback *playback, const rfx_layer *layer);

/* The same for a source with a length. It also gives the node its motion, which it returns, and
 * makes this the layer's playback. Set the node's traits first. */
rfx_motion *rfx_playback_plan(rfx_playback *playback, const rfx_playback_source *source,
                              rfx_node *node, const rfx_inherited *in, rfx_error *error);

/* Fails if `skip` passes over all of that length, which may be unknown. */
bool rfx_playback_check_skip(const rfx_playback *playback, rfx_rational length, rfx_error *error);

static inline bool rfx_playback_is_steady_forward(const rfx_playback *playback)
{
    return playback->speed.num > 0 && !playback->is_reversed;
}

static inline bool rfx_playback_is_frozen(const rfx_playback *playback)
{
    return rfx_rational_is_set(playback->speed) && playback->speed.num == 0;
}

static inline bool rfx_playback_needs_length(const rfx_playback *playback)
{
    return playback->play != RFX_PLAY_LOOP || !rfx_playback_is_steady_forward(playback);
}

/* How many of the source's seconds have been played at a time in the shot, with its `skip`. */
rfx_rational rfx_playback_played(const rfx_playback *playback, rfx_rational time);

/* The shot's time at which it has first played that much, if it ever does; else not given. */
rfx_rational rfx_playback_reaches(const rfx_playback *playback, rfx_rational played);

/* The source's time to show, from 0 up to its length. `gathered` is the clip's motion. */
rfx_rational rfx_playback_time(const rfx_playback *playback, const rfx_motion *gathered,
                               rfx_rational time);

/* A steady rate without its sign, as the planner has left it. */
rfx_rational rfx_playback_speed(const rfx_playback *playback, const rfx_motion *gathered);

/* The source's seconds to one of the shot's, at that time. It is negative going backwards. */
double rfx_playback_velocity(const rfx_playback *playback, const rfx_motion *gathered,
                             rfx_rational time);

/* For a source with frame times: which frame shows. */
size_t rfx_playback_frame(const rfx_playback *playback, const rfx_motion *gathered,
                          rfx_rational time);

/* The same, at a steady rate: how long that frame still shows; not given if it stays. */
rfx_rational rfx_playback_time_to_change(const rfx_playback *playback, const rfx_motion *gathered,
                                         rfx_rational time);

/* Whether the layer has played once, and is gone. */
bool rfx_layer_is_played_out(const rfx_layer *layer, rfx_rational time);

#endif
