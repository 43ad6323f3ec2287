/* Which frames of a film show all its shots and titles, for a row of a contact sheet. */
#ifndef RFX_RENDER_SHEET_FRAMES_H
#define RFX_RENDER_SHEET_FRAMES_H

#include "compose/contact_sheet.h"

/* A frame from late in each shot, when its titles have arrived, and one for each title that those
 * miss. Gives none if that would be too few or too many. The clip must hold all of the shots. */
rfx_sheet_frames rfx_choose_sheet_frames(const rfx_clip *film, const rfx_spec *shots,
                                         size_t shot_count);

#endif
