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

/* To libvpx, b=0 asks for constant quality. A file of statistics is for rate control too. */
bool rfx_encoding_targets_bit_rate(const rfx_encoding *encoding)
{
    static const char *const words[] = {"maxrate=", "bitrate", "vbv", "tbr=", "mbr=", "pass"};
    RFX_EACH (pair, encoding->codec_options.items, encoding->codec_options.count) {
        if (av_strstart(*pair, "b=", NULL) && strcmp(*pair, "b=0") != 0)
            return true;
        RFX_EACH (word, words, RFX_COUNT(words))
            if (strstr(*pair, *word))
                return true;
    }
    return false;
}

int rfx_encoding_sound_kbps(const rfx_encoding *encoding)
{
    return encoding && encoding->sound_kbps ? encoding->sound_kbps : RFX_USUAL_SOUND_KBPS;
}
