/* Which of a file's sound tracks is played. The choice depends on the file alone. */
#ifndef RFX_AUDIO_CHOICE_H
#define RFX_AUDIO_CHOICE_H

#include "audio/reader.h"

/* Selects the track that `asked` names by its number from 1, its title or its language. If that is
 * NULL it takes the default one unless that is silent, and tells `noted` of the others. */
bool rfx_choose_sound_stream(rfx_sound_reader *reader, const char *asked, const rfx_watch *noted,
                             rfx_error *error);

#endif
