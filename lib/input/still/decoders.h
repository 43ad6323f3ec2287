/* Each library's way into a still. */
#ifndef RFX_INPUT_STILL_DECODERS_H
#define RFX_INPUT_STILL_DECODERS_H

#include "base/error.h"
#include "input/still/metadata.h"
#include "kernel/picture.h"

typedef struct rfx_decoding {
    rfx_bytes file;
    const char *name, *kind; /* for errors: the file's, and its format's */
    rfx_picture picture;     /* as it is stored */
    rfx_metadata metadata;   /* which a decoder may add to */
    rfx_error *error;
} rfx_decoding;

/* After a failure too, free the picture and the profile. */
typedef bool rfx_decoder(rfx_decoding *job);
rfx_decoder rfx_decode_stb, rfx_decode_bmp, rfx_decode_jpeg, rfx_decode_webp, rfx_decode_tiff,
    rfx_decode_heif, rfx_decode_psd, rfx_decode_qoi, rfx_decode_sun, rfx_decode_ffmpeg;

bool rfx_looks_like_tga(rfx_bytes head);

/* Checks the size, and allocates the picture. */
bool rfx_start_picture(rfx_decoding *job, int64_t width, int64_t height);

/* Rows of RGB or RGBA. Samples of over 8 bits are uint16_t. */
typedef struct rfx_samples {
    const uint8_t *rows;
    size_t stride;
    int channels, bits;
} rfx_samples;

/* Fills the picture from samples that are coded as the metadata's `cicp` says, and then clears that
 * and the profile. */
bool rfx_tone_map(rfx_decoding *job, const rfx_samples *samples);

/* Each sets the error and returns false. */
bool rfx_refuse_cut(const rfx_decoding *job);
bool rfx_cannot_decode(const rfx_decoding *job, const char *reason);

#endif
