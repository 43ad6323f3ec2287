/* What the files beside this one share. Each fills in a part of the public struct. */
#ifndef RFX_INFO_INFO_H
#define RFX_INFO_INFO_H

#include "base/arena.h"
#include "base/monitor.h"

typedef struct rfx_inquiry {
    rfx_info info; /* first, so that the caller's pointer is to both */
    rfx_arena arena;
    rfx_context *own_context; /* unless it was given one */
    rfx_render *render;       /* of a film */
} rfx_inquiry;

/* Anything that a layer takes as its `input`. */
bool rfx_inquiry_read_input(rfx_inquiry *inquiry, const char *path, rfx_context *context,
                            rfx_error *error);

/* Whether the file holds sound, and no picture but its cover. */
struct rfx_input;
bool rfx_input_is_sound(struct rfx_input *input, const rfx_monitor *monitor);
bool rfx_inquiry_read_sounds(rfx_inquiry *inquiry, struct rfx_input *input,
                             const rfx_monitor *monitor, rfx_error *error);

#endif
