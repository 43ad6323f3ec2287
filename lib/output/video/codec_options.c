#include "output/video/codec_options.h"

#include <stdlib.h>
#include <string.h>

void rfx_codec_options_set_crf(AVDictionary **options, double crf)
{
    char text[32];
    snprintf(text, sizeof text, "%de-3", (int)(crf * 1000 + 0.5));
    av_dict_set(options, "crf", text, 0);
}

bool rfx_codec_options_prepend(AVDictionary **options, const char *key, const char *ours,
                               rfx_error *error)
{
    const AVDictionaryEntry *users = av_dict_get(*options, key, NULL, 0);
    char *joined = rfx_asprintf(error, "%s%s%s", ours, users ? ":" : "", users ? users->value : "");
    if (!joined)
        return false;
    av_dict_set(options, key, joined, 0);
    free(joined);
    return true;
}

bool rfx_codec_options_from_encoding(const rfx_encoding *encoding, AVDictionary **options,
                                     rfx_error *error)
{
    if (rfx_rational_is_set(encoding->crf))
        rfx_codec_options_set_crf(options, rfx_rational_to_double(encoding->crf));
    if (encoding->preset)
        av_dict_set(options, "preset", encoding->preset, 0);
    for (size_t i = 0; i < encoding->codec_options.count; i++) {
        const char *pair = encoding->codec_options.items[i], *equals = strchr(pair, '=');
        if (!equals || equals == pair)
            return rfx_fail(error, "--codec-option: '%s' is not KEY=VALUE", pair);
        av_dict_set(options, av_strndup(pair, (size_t)(equals - pair)), equals + 1,
                    AV_DICT_DONT_STRDUP_KEY);
    }
    return true;
}
