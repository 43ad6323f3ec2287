/* A sound reader's container, packets and decoder. */
#ifndef RFX_AUDIO_READER_DECODING_H
#define RFX_AUDIO_READER_DECODING_H

#include "audio/reader.h"

/* With more than this since the decoder started, the file is damaged. */
enum { RFX_MAX_BAD_PACKETS = 2 };

static inline AVStream *rfx_sound_reader_stream(const rfx_sound_reader *reader)
{
    return reader->container.format->streams[reader->stream];
}

/* It closes the container first, if that is open. */
bool rfx_sound_reader_open_container(rfx_sound_reader *reader, rfx_error *error);
/* Goes back to the first packet of the selected stream. */
bool rfx_sound_reader_rewind(rfx_sound_reader *reader, rfx_error *error);
/* Fills `packet`, and returns as av_read_frame does. */
int rfx_sound_reader_read_packet(rfx_sound_reader *reader);

bool rfx_sound_reader_start_decoder(rfx_sound_reader *reader, rfx_error *error);
/* Appends a frame's samples to `decoded`, or sets `ended`. */
bool rfx_sound_reader_decode_frame(rfx_sound_reader *reader, rfx_error *error);

#endif
