/* Which of a file's sound tracks is played. The choice depends on the file alone. */
#ifndef RFX_AUDIO_TRACK_SELECTION_H
#define RFX_AUDIO_TRACK_SELECTION_H

#include "audio/reader.h"

/* Selects the track that `asked` names by its number from 1, its title or its language. If that is
 * NULL, selects the default track unless it is silent, and lists the others in a note. */
bool rfx_sound_reader_choose_track(rfx_sound_reader *reader, const char *asked,
                                   const rfx_monitor *monitor, rfx_error *error);

/* Its texts may be empty, and last until a track is selected. */
typedef struct rfx_track_label {
    int stream;
    const char *title, *language;
    bool has_decoder;
} rfx_track_label;

int rfx_sound_reader_count_tracks(const rfx_sound_reader *reader);

/* `number` runs from 1 to that count. */
rfx_track_label rfx_sound_reader_label_track(const rfx_sound_reader *reader, int number);

#endif
