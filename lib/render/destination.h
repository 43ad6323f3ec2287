/* --for: a destination's defaults for a job's outputs, and its rules. Without one, each step does
 * nothing. */
#ifndef RFX_RENDER_DESTINATION_H
#define RFX_RENDER_DESTINATION_H

#include "render/render.h"

/* Once the formats are chosen: finds the project's row of the table, and refuses a format or a
 * codec that it does not take. */
bool rfx_render_choose_destination(rfx_render *render, rfx_error *error);

/* The project's destination, unless the target is a reference, a contact sheet or not stored. */
const rfx_destination *rfx_target_destination(const rfx_render *render, const rfx_target *target);

/* Sets the rate, if it is left open and the film's own would be rejected. */
bool rfx_render_choose_delivered_rate(const rfx_render *render, rfx_rational *fps,
                                      rfx_error *error);

/* Passes on the destination's limits on length, for frames of this size. A sheet or a reference
 * gets them too, so that it shows the clip that is delivered. */
void rfx_render_limit_length(const rfx_render *render, rfx_size size, rfx_timing_params *params);

/* Once the films are timed: puts the destination's encoder options before the user's. */
bool rfx_render_add_delivered_encoding(rfx_render *render, rfx_error *error);

/* These refuse what would be rejected: the first by its plan, and the second once it is written. */
bool rfx_target_check_delivery(const rfx_render *render, const rfx_target *target,
                               rfx_error *error);
bool rfx_target_check_delivered_bytes(const rfx_render *render, const rfx_target *target,
                                      const rfx_task *task, rfx_error *error);

#endif
