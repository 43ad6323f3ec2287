/* Which of a file's sound tracks is played. The choice depends on the file alone. */
#ifndef RFX_AUDIO_TRACK_SELECTION_H
#define RFX_AUDIO_TRACK_SELECTION_H

#include "audio/reader.h"

/* Selects the track that `asked` names by its number from 1, its title or its language. If that is
 * NULL, selects the default track unless it is silent, and lists the others in a note. */
bool rfx_sound_reader_choose_track(rfx_sound_reader *reader, const char *asked,
                                   const rfx_monitor *monitor, rfx_error *error);

#endif
