/* The user's options for encoders. */
#ifndef RFX_OUTPUT_COMMON_ENCODING_H
#define RFX_OUTPUT_COMMON_ENCODING_H

#include "param/param.h"

typedef enum rfx_gif_dither {
    RFX_GIF_DITHER_AUTO,
    RFX_GIF_DITHER_NONE,
    RFX_GIF_DITHER_BAYER
} rfx_gif_dither;

/* The CRFs that apply when none is given. */
#define RFX_X264_USUAL_CRF 20
#define RFX_X264_PRESET_CRF 18
#define RFX_VP9_USUAL_CRF 28
#define RFX_WEBP_USUAL_CRF 15

enum { RFX_USUAL_SOUND_KBPS = 192 };

/* Above this size, encoders are set up to hold fewer frames. */
enum { RFX_4K_PIXELS = 4096 * 2160 };

typedef struct rfx_encoding {
    rfx_rational crf;
    char *preset, *codec;
    rfx_strings codec_options;
    int gif_colors; /* from 2 to 256, or 0 for 256 */
    rfx_gif_dither gif_dither;
    int gif_lossy;           /* from 0, which is exact, to 100 */
    int sound_kbps;          /* or 0 for RFX_USUAL_SOUND_KBPS */
    bool has_bt709_transfer; /* as its tag, in place of sRGB */
    bool omits_edit_list;    /* of an MP4 */
} rfx_encoding;

static inline int rfx_encoding_gif_colors(const rfx_encoding *encoding)
{
    return encoding->gif_colors ? encoding->gif_colors : 256;
}

/* Whether the user's options choose the codec's level. */
bool rfx_encoding_sets_level(const rfx_encoding *encoding);

/* Whether they set the quality, so that --crf has no effect. */
bool rfx_encoding_overrides_crf(const rfx_encoding *encoding);
/* Whether they ask for any kind of rate control. */
bool rfx_encoding_targets_bit_rate(const rfx_encoding *encoding);
/* Whether they rule out encoding each segment by itself. */
bool rfx_encoding_needs_one_encoder(const rfx_encoding *encoding);

/* The encoding may be NULL. */
int rfx_encoding_sound_kbps(const rfx_encoding *encoding);

#endif
