#include "output/common/encoding.h"

#include <libavutil/avstring.h>
#include <string.h>

/* The level may be an option of its own, or a key inside x264-params or x264opts. */
bool rfx_encoding_sets_level(const rfx_encoding *encoding)
{
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
        for (const char *key = *pair; (key = strstr(key, "level")); key++)
            if (key == *pair || key[-1] == '=' || key[-1] == ':')
                return true;
    return false;
}

static bool mentions_any(const rfx_encoding *encoding, const char *const *texts)
{
    for (; *texts; texts++)
        RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
            if (strstr(*pair, *texts))
                return true;
    return false;
}

/* To libvpx, b=0 asks for constant quality. */
static bool sets_bit_rate(const rfx_encoding *encoding)
{
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
        if (av_strstart(*pair, "b=", NULL) && strcmp(*pair, "b=0") != 0)
            return true;
    return false;
}

bool rfx_encoding_overrides_crf(const rfx_encoding *encoding)
{
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count)
        if (strstr(*pair, "crf=") || av_strstart(*pair, "qp=", NULL))
            return true;
    return sets_bit_rate(encoding);
}

/* A file of statistics is for rate control too. */
bool rfx_encoding_targets_bit_rate(const rfx_encoding *encoding)
{
    return sets_bit_rate(encoding) ||
           mentions_any(encoding,
                        RFX_CHOICES("maxrate=", "bitrate", "vbv", "tbr=", "mbr=", "pass"));
}

/* Rate control must see the whole clip, and these options count frames from its start. */
bool rfx_encoding_needs_one_encoder(const rfx_encoding *encoding)
{
    return rfx_encoding_targets_bit_rate(encoding) ||
           mentions_any(encoding, RFX_CHOICES("zones=", "qpfile="));
}

int rfx_encoding_sound_kbps(const rfx_encoding *encoding)
{
    return encoding && encoding->sound_kbps ? encoding->sound_kbps : RFX_USUAL_SOUND_KBPS;
}
