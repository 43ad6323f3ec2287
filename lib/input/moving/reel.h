/* A moving picture: a video, an animation or numbered stills. It loops, and any number of threads
 * can each ask it for the picture at a time. */
#ifndef RFX_INPUT_MOVING_REEL_H
#define RFX_INPUT_MOVING_REEL_H

#include "input/moving/numbered.h"
#include "input/moving/printer.h"
#include "input/moving/reader.h"

typedef struct rfx_reel rfx_reel;

typedef struct rfx_reel_facts {
    rfx_video_kind kind;
    bool is_still;      /* it has one frame after all */
    bool always_opaque; /* no frame can have alpha */
    bool shows_alpha;   /* one is known to */
    rfx_rational rate;  /* nominal; not given for an animation */
    bool has_sound;
    double origin;
    rfx_input *input;          /* or NULL, and then */
    const rfx_numbered *files; /* these are its frames */
} rfx_reel_facts;

/* Each gives the first picture too. `still_rate` is for frames that have no times. The first takes
 * the input, whatever comes of it. */
rfx_reel *rfx_reel_of(rfx_input *input, const char *wanted, rfx_rational still_rate,
                      rfx_picture *first, const rfx_watch *watch, rfx_error *error);
rfx_reel *rfx_reel_of_files(const char *path, bool is_folder, rfx_rational still_rate,
                            rfx_picture *first, rfx_error *error);
void rfx_reel_free(rfx_reel *reel);

const rfx_reel_facts *rfx_facts_of(const rfx_reel *reel);

/* In seconds. Finding it takes all of a pipe, so unless it is `needed` it may be left not given. */
bool rfx_reel_length(rfx_reel *reel, bool needed, rfx_rational *length, const rfx_watch *watch,
                     rfx_error *error);

/* For an animation, the exact start of each of its `count` frames and then its end, in seconds.
 * They last as long as the reel. For anything else `count` is 0. */
bool rfx_reel_frame_times(rfx_reel *reel, const rfx_rational **times, size_t *count,
                          const rfx_watch *watch, rfx_error *error);

/* One thread's place in a reel. Set the first five fields, and leave the rest zero. */
typedef struct rfx_cursor {
    rfx_reel *reel;
    rfx_cpu cpu;
    int threads; /* that draw the film */
    double step; /* seconds between its frames */
    const rfx_watch *watch;

    rfx_picture picture;
    double shown; /* which frame that is */
    bool follows_shared;
    rfx_reader *own_reader; /* for when it is far from the other threads */
    AVFrame *frame;
    rfx_printer printer;
} rfx_cursor;

/* Fills `picture`, which keeps its size. */
bool rfx_cursor_show(rfx_cursor *cursor, rfx_rational time, rfx_error *error);
void rfx_cursor_close(rfx_cursor *cursor);

#endif
