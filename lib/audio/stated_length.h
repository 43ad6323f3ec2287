/* What a sound file's headers say of its length. */
#ifndef RFX_AUDIO_STATED_LENGTH_H
#define RFX_AUDIO_STATED_LENGTH_H

#include "media/container.h"

typedef struct rfx_stated_length {
    int64_t bytes;      /* the least size of a complete file; or 0 */
    int64_t duration;   /* of its only stream, in that stream's time base; or 0 */
    int64_t mp3_frames; /* or 0 */
    int mp3_padding;    /* the samples that the encoder added, at both ends together */
} rfx_stated_length;

/* Call it straight after opening the container, before probing estimates what is not stated. */
rfx_stated_length rfx_stated_length_read(const rfx_container *container);

/* Whether the file is as large as it states. True for a pipe that has not ended. */
bool rfx_file_has_stated_size(const rfx_container *container, AVStream *stream,
                              rfx_stated_length stated);

/* The most samples of padding that any encoder adds. */
enum { RFX_MAX_PADDING = 8192 };

/* How many samples come before the encoder's padding; or RFX_NO_END. */
int64_t rfx_stated_length_unpadded(const rfx_container *container, AVStream *stream,
                                   rfx_stated_length stated, int rate);

/* Where an APE tag at the file's end starts; or RFX_NO_END. */
int64_t rfx_ape_tag_find(const rfx_container *container);

#endif
