/* The interface that each still format's decoder implements. */
#ifndef RFX_MEDIA_STILL_DECODERS_H
#define RFX_MEDIA_STILL_DECODERS_H

#include "base/error.h"
#include "image/picture.h"
#include "media/convert/tone_map.h"
#include "media/input.h"

typedef struct rfx_still_decoder {
    rfx_bytes file;
    const char *name, *format_name; /* for error messages */
    rfx_picture picture;            /* as it is stored */
    rfx_metadata metadata;          /* a decoder may add to it */
    rfx_error *error;
} rfx_still_decoder;

/* The caller frees the picture and the profile, after a failure too. */
typedef bool rfx_still_decode_fn(rfx_still_decoder *decoder);
rfx_still_decode_fn rfx_still_decode_stb, rfx_still_decode_bmp, rfx_still_decode_jpeg,
    rfx_still_decode_webp, rfx_still_decode_tiff, rfx_still_decode_heif, rfx_still_decode_psd,
    rfx_still_decode_qoi, rfx_still_decode_sun, rfx_still_decode_ffmpeg;

bool rfx_still_probe_tga(rfx_bytes head);

/* Checks the size, and allocates the picture. */
bool rfx_still_decoder_alloc_picture(rfx_still_decoder *decoder, int64_t width, int64_t height);

/* Fills the picture from HDR or linear samples, and then clears the metadata's colour space. */
bool rfx_still_decoder_tone_map(rfx_still_decoder *decoder, const rfx_rgb_samples *samples);

/* Each sets the error and returns false. */
bool rfx_still_decoder_fail_truncated(const rfx_still_decoder *decoder);
bool rfx_still_decoder_fail(const rfx_still_decoder *decoder, const char *reason);

#endif
