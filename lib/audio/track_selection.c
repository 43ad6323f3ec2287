#include "audio/track_selection.h"

#include "base/text.h"

#include <libavutil/avstring.h>

/* Samples up to this level are only dither, and count as silence. */
#define SILENCE_THRESHOLD (4.0f / RFX_FULL_SCALE)

/* A pipe may never end. */
enum { MAX_PIPED_SECONDS = 60, BLOCK = 4096 };

/* By its number from 1; or NULL. */
static const AVStream *track_of(const rfx_sound_reader *reader, int number)
{
    const AVFormatContext *format = reader->container.format;
    for (unsigned i = 0; i < format->nb_streams; i++)
        if (format->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && --number == 0)
            return format->streams[i];
    return NULL;
}

static const char *tag_of(const AVStream *stream, const char *key)
{
    const AVDictionaryEntry *tag = av_dict_get(stream->metadata, key, NULL, 0);
    return tag && strcmp(tag->value, "und") != 0 ? tag->value : "";
}

/* MP4 stores the title as the tag "name", or in place of the muxer's default handler name. */
static const char *title_of(const AVStream *stream)
{
    const char *title = tag_of(stream, "title"), *name = tag_of(stream, "name"),
               *handler = tag_of(stream, "handler_name");
    const bool is_generic = strstr(handler, "Handle") || strstr(handler, "Core Media");
    return title[0] ? title : name[0] || is_generic ? name : handler;
}

int rfx_sound_reader_count_tracks(const rfx_sound_reader *reader)
{
    int count = 0;
    while (track_of(reader, count + 1))
        count++;
    return count;
}

rfx_track_label rfx_sound_reader_label_track(const rfx_sound_reader *reader, int number)
{
    const AVStream *stream = track_of(reader, number);
    return (rfx_track_label){stream->index, title_of(stream), tag_of(stream, "language"),
                             avcodec_find_decoder(stream->codecpar->codec_id) != NULL};
}

static void describe(const rfx_sound_reader *reader, int number, rfx_text *text)
{
    const AVStream *stream = track_of(reader, number);
    const char *title = title_of(stream), *language = tag_of(stream, "language");
    rfx_text_append(text, "%d", number);
    if (title[0] || language[0])
        rfx_text_append(text, " (%.60s%s%.20s)", title, title[0] && language[0] ? ", " : "",
                        language);
}

static void list_tracks(const rfx_sound_reader *reader, int left_out, rfx_text *text)
{
    for (int number = 1, listed = 0; track_of(reader, number); number++) {
        if (number == left_out)
            continue;
        rfx_text_append(text, "%s", listed++ ? ", " : "");
        describe(reader, number, text);
    }
}

static bool select_track(rfx_sound_reader *reader, int number, rfx_error *error)
{
    const AVStream *stream = track_of(reader, number);
    return stream ? rfx_sound_reader_select(reader, stream->index, error)
                  : rfx_container_fail_damaged(&reader->container, error);
}

static bool select_named(rfx_sound_reader *reader, const char *asked, rfx_error *error)
{
    char *rest;
    const long number = strtol(asked, &rest, 10);
    if (!*rest && number > 0 && number < INT_MAX && track_of(reader, (int)number))
        return select_track(reader, (int)number, error);
    const AVStream *stream;
    for (int by_language = 0; asked[0] && by_language < 2; by_language++)
        for (int n = 1; (stream = track_of(reader, n)); n++)
            if (!av_strcasecmp(asked, by_language ? tag_of(stream, "language") : title_of(stream)))
                return select_track(reader, n, error);
    rfx_text tracks = {""};
    list_tracks(reader, 0, &tracks);
    return rfx_fail(error, "%s: it has no sound track '%s'; it has %s", reader->container.path,
                    asked, tracks.chars);
}

/* Selects the track, and reads it until it is not silent. */
static bool probe_track(rfx_sound_reader *reader, int number, bool *is_audible, rfx_error *error)
{
    *is_audible = false;
    if (!avcodec_find_decoder(track_of(reader, number)->codecpar->codec_id))
        return true;
    if (!select_track(reader, number, error))
        return false;
    int64_t end = RFX_NO_END;
    const int64_t most =
        rfx_input_is_pipe(reader->input) ? (int64_t)MAX_PIPED_SECONDS * reader->info.rate : end;
    for (int64_t at = 0; !*is_audible && end == RFX_NO_END && at < most; at += BLOCK) {
        rfx_stereo_float block[BLOCK];
        if (!rfx_sound_reader_read(reader, 0, at, BLOCK, block, &end, error))
            return false;
        for (int i = 0; i < BLOCK; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                *is_audible |= fabsf(block[i].channels[c]) > SILENCE_THRESHOLD;
    }
    return true;
}

static int default_track(const rfx_sound_reader *reader)
{
    for (int number = 1; track_of(reader, number); number++)
        if (track_of(reader, number)->disposition & AV_DISPOSITION_DEFAULT)
            return number;
    return 1;
}

bool rfx_sound_reader_choose_track(rfx_sound_reader *reader, const char *asked,
                                   const rfx_monitor *monitor, rfx_error *error)
{
    if (!track_of(reader, 1))
        return rfx_fail(error, "%s: it holds no sound", reader->container.path);
    if (asked || !track_of(reader, 2))
        return select_named(reader, asked ? asked : "1", error);
    const int preferred = default_track(reader);
    int chosen = preferred;
    bool is_audible;
    if (!probe_track(reader, preferred, &is_audible, error))
        return false;
    for (int number = 1; !is_audible && track_of(reader, number); number++) {
        if (number != preferred && !probe_track(reader, number, &is_audible, error))
            return false;
        chosen = is_audible ? number : preferred;
    }
    rfx_text text = {""};
    describe(reader, chosen, &text);
    if (chosen != preferred)
        rfx_text_append(&text, ", as track %d is silent", preferred);
    rfx_text_append(&text,
                    "; %s chooses another: ", reader->is_of_video ? "--track" : "--audio-track");
    list_tracks(reader, chosen, &text);
    rfx_monitor_note(monitor, "%s: playing sound track %s", reader->container.path, text.chars);
    return is_audible || select_track(reader, preferred, error);
}
