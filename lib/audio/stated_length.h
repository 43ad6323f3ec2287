/* What a sound file's headers say of its length. */
#ifndef RFX_AUDIO_STATED_LENGTH_H
#define RFX_AUDIO_STATED_LENGTH_H

#include "audio/sample.h"
#include "input/container.h"

typedef struct rfx_stated_length {
    int64_t bytes;      /* that the file must have; or 0 */
    int64_t duration;   /* that its one stream must reach, in that stream's ticks; or 0 */
    int64_t mp3_frames; /* or 0 */
    int mp3_padding;    /* the samples at both ends of those that the encoder added */
} rfx_stated_length;

/* Call it straight after the container is opened, before a study guesses at what is not stated. */
rfx_stated_length rfx_stated_length_of(const rfx_container *container);

/* Whether the file has all the bytes that it states. A pipe has until it ends. */
bool rfx_has_stated_bytes(const rfx_container *container, AVStream *stream,
                          rfx_stated_length stated);

/* In samples. No encoder adds more. */
enum { RFX_MOST_PADDING = 8192 };

/* How many samples come before the encoder's padding; or RFX_NO_END. */
int64_t rfx_unpadded_length(const rfx_container *container, AVStream *stream,
                            rfx_stated_length stated, int rate);

/* Where an APE tag at the file's end starts; or RFX_NO_END. */
int64_t rfx_end_tag_position(const rfx_container *container);

#endif
