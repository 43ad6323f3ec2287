#include "output/video/x264.h"

#include "output/video/codec_options.h"
#include "output/video/x264_tuning.h"

#include <stdlib.h>
#include <string.h>

#define X264_PARAMS "x264-params"

/* With these, x264 gives the same bytes on any CPU, with any number of threads from
 * fewest_threads up. Stitchable headers do not depend on the CRF. */
#define REPEATABLE "cpu-independent=1:lookahead-threads=1:stitchable=1:mvrange-thread=%d"
enum { MAX_THREADS = 32, MAX_B_FRAMES = 16 };

/* These are checked here, because x264 prints its error for a bad one straight to the terminal. */
static const rfx_param CHOICES[] = {
    {.name = "preset",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("ultrafast", "superfast", "veryfast", "faster", "fast", "medium",
                            "slow", "slower", "veryslow", "placebo")},
    {.name = "codec-option tune",
     .type = RFX_TYPE_CHOICES,
     .choices = RFX_CHOICES("film", "animation", "grain", "stillimage", "psnr", "ssim",
                            "fastdecode", "zerolatency")},
    {.name = "codec-option profile",
     .type = RFX_TYPE_CHOICE,
     .choices = RFX_CHOICES("baseline", "main", "high", "high10", "high422", "high444")},
};

static bool check_choices(const AVDictionary *options, rfx_error *error)
{
    for (size_t i = 0; i < RFX_COUNT(CHOICES); i++) {
        const char *name = CHOICES[i].name, *space = strchr(name, ' ');
        const AVDictionaryEntry *given = av_dict_get(options, space ? space + 1 : name, NULL, 0);
        rfx_choice_pair unused;
        if (given && !rfx_param_store(&CHOICES[i], given->value, &unused, error))
            return false;
    }
    return true;
}

static bool has(const AVDictionary *options, const char *key)
{
    return av_dict_get(options, key, NULL, AV_DICT_MATCH_CASE) != NULL;
}

/* A user's option could make two tunings' headers differ, so with any, all segments get one
 * tuning. */
static rfx_x264_tuning add_tuning(const rfx_task *task, AVDictionary **options)
{
    const rfx_encoding *encoding =
        task->format->takes_encoder_options ? task->encoding : &(rfx_encoding){0};
    rfx_x264_tuning tuning =
        rfx_x264_tuning_choose(task->clip, encoding->codec_options.count ? NULL : task->segment);
    /* A zone would override the user's options. */
    if (encoding->codec_options.count) {
        tuning.params = "";
        av_dict_set(options, "refs", "1", AV_DICT_DONT_OVERWRITE);
    }
    av_dict_parse_string(options, tuning.options, "=", ":", AV_DICT_DONT_OVERWRITE);
    av_dict_set_int(options, "bf", tuning.b_frames, AV_DICT_DONT_OVERWRITE);
    if (!encoding->codec_options.count || !has(*options, "crf"))
        rfx_codec_options_set_crf(options, rfx_x264_tuning_crf(&tuning, encoding->crf));
    return tuning;
}

/* A B-frame's quantiser comes from those of the frames around it, and x264 rounds theirs anew when
 * they finish. With this many threads, they are always still in flight, so the bytes are fixed. */
static int fewest_threads(const AVDictionary *options)
{
    const AVDictionaryEntry *given = av_dict_get(options, "bf", NULL, 0),
                            *preset = av_dict_get(options, "preset", NULL, 0);
    long b_frames = !strcmp(preset->value, "placebo")     ? MAX_B_FRAMES
                    : !strcmp(preset->value, "veryslow")  ? 8
                    : !strcmp(preset->value, "ultrafast") ? 0
                                                          : 3;
    if (given && given->value[0] != '-')
        b_frames = RFX_CLAMP(strtol(given->value, NULL, 10), 0, MAX_B_FRAMES);
    /* Those are a P-frame and its B-frames, the next P-frame, and the first half of its own. */
    return b_frames ? (int)(1 + b_frames + 1 + (b_frames + 1) / 2) : 2;
}

/* Each thread holds about 8 bytes a pixel, so larger frames get no more memory than 4K ones. */
static int most_threads(int64_t pixels)
{
    return (int)RFX_MIN((int64_t)MAX_THREADS * RFX_4K_PIXELS / pixels, MAX_THREADS);
}

bool rfx_x264_configure(const rfx_task *task, AVCodecContext *encoder, AVDictionary **options,
                        rfx_error *error)
{
    const bool sets_quality = has(*options, "b") || has(*options, "qp");
    const bool sets_crf = has(*options, "crf"), sets_preset = has(*options, "preset");
    const int pixels = encoder->width * encoder->height;
    rfx_x264_tuning tuning = {.params = "", .reach = RFX_X264_USUAL_REACH};
    if (sets_preset)
        av_dict_set_int(options, "crf", RFX_X264_PRESET_CRF, AV_DICT_DONT_OVERWRITE);
    else
        tuning = add_tuning(task, options);
    if (sets_quality && !sets_crf)
        av_dict_set(options, "crf", NULL, 0);
    /* Bit rate control depends on how many frames are in flight, so it stays on one thread. */
    if (!task->format->takes_encoder_options || !rfx_encoding_targets_bit_rate(task->encoding))
        encoder->thread_count = RFX_MAX(RFX_MIN(task->threads.count * 3 / 2, most_threads(pixels)),
                                        fewest_threads(*options));
    /* Our tunings do not look ahead above 4K, so a queue for that would only hold frames. */
    const char *queue = pixels > RFX_4K_PIXELS && !sets_preset ? ":sync-lookahead=0" : "";
    const rfx_text params = rfx_text_format(REPEATABLE "%s%s", tuning.reach, tuning.params, queue);
    return rfx_codec_options_prepend(options, X264_PARAMS, params.chars, error) &&
           check_choices(*options, error);
}

bool rfx_x264_looks_ahead(const rfx_task *task)
{
    const rfx_encoding *encoding = task->encoding;
    return strcmp(task->format->codec, RFX_X264) == 0 &&
           (encoding->preset || (!encoding->codec_options.count &&
                                 rfx_x264_tuning_choose(task->clip, task->segment).looks_ahead));
}

void rfx_x264_strip_version(const AVCodecContext *encoder, AVPacket *packet)
{
    static const uint8_t start_code[] = {0, 0, 1}, unregistered_sei[] = {0, 0, 1, 6, 5};
    if (strcmp(encoder->codec->name, RFX_X264) != 0 || !(packet->flags & AV_PKT_FLAG_KEY))
        return;
    /* With repeat-headers, there is a second one after the SPS. */
    for (uint8_t *sei = packet->data;
         (sei = memmem(sei, (size_t)(packet->data + packet->size - sei), unregistered_sei,
                       sizeof unregistered_sei));) {
        const uint8_t *text = sei + sizeof unregistered_sei, *end = packet->data + packet->size;
        const uint8_t *next = memmem(text, (size_t)(end - text), start_code, sizeof start_code);
        if (!next)
            return;
        memmove(sei, next, (size_t)(end - next));
        av_shrink_packet(packet, packet->size - (int)(next - sei));
    }
}
