/* The settings that a file may be written with, from the best to the smallest. */
#ifndef RFX_RENDER_BUDGET_LADDER_H
#define RFX_RENDER_BUDGET_LADDER_H

#include "output/common/task.h"

/* In the order in which they are given up. */
typedef enum rfx_rung_setting {
    RFX_RUNG_CRF,
    RFX_RUNG_GIF_LOSSY,
    RFX_RUNG_GIF_COLORS,
    RFX_RUNG_SOUND_KBPS,
    RFX_RUNG_FPS,
    RFX_RUNG_SIDE, /* the longer one */
    RFX_RUNG_SETTING_COUNT
} rfx_rung_setting;

typedef struct rfx_budget {
    int64_t max_bytes;
    bool keeps[RFX_RUNG_SETTING_COUNT]; /* those that the user chose */
    bool keeps_usual_quality;           /* where a better one would fit too */
    int art_pixel; /* the side of pixel art's blocks, which shrinks by whole factors; or 0 */
} rfx_budget;

typedef struct rfx_rung {
    double values[RFX_RUNG_SETTING_COUNT]; /* 0 for one that is left as the task has it */
    int64_t frames;
    rfx_size size;
    int divisor; /* of pixel art's size; else 0 */
    /* About the logarithm of how many times smaller it makes the file. Only differences count. */
    double position;
} rfx_rung;

typedef struct rfx_ladder {
    const rfx_task *task;
    rfx_budget budget;
    const struct rfx_ladder_shape *shape;
    rfx_rung usual; /* what the task would be written with under no limit */
    rfx_rung top;   /* no rung after the first few has more frames or pixels */
    RFX_LIST(rfx_rung) rungs;
} rfx_ladder;

/* The task is borrowed. After a failure too, free the rungs' items. */
bool rfx_ladder_init(rfx_ladder *ladder, const rfx_task *task, const rfx_budget *budget,
                     rfx_error *error);

/* A rate, and pixel art's size, fall by whole factors, and so can leave much of the limit unused.
 * This says whether such a step leads to that rung. */
bool rfx_ladder_has_gap_above(const rfx_ladder *ladder, int index);

/* Starts the ladder again from below that step, so that what was given up before it comes back. */
bool rfx_ladder_restart_at(rfx_ladder *ladder, int index, rfx_error *error);

/* An animation's last rung that gives up only its CRF or its GIF's loss. */
int rfx_ladder_find_most_loss(const rfx_ladder *ladder);

/* Starts it again, with those two left as the task has them. */
bool rfx_ladder_restart_without_loss(rfx_ladder *ladder, rfx_error *error);

/* The first rung that is at the position or past it, or else the last. */
int rfx_ladder_find(const rfx_ladder *ladder, double position);

/* With the same bits on every machine, since the choice of a rung follows from it. */
double rfx_ladder_log(double value);

#endif
