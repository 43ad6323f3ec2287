#include "audio/choice.h"

#include <libavutil/avstring.h>

/* Dither reaches this, and nobody hears it. */
#define LOUDEST_SILENCE (4.0f / RFX_FULL_SCALE)

/* A pipe may never end. */
enum { MOST_PIPED_SECONDS = 60, BLOCK = 4096 };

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

/* An MP4 keeps it as a name, or in place of the handler's, which otherwise tells nothing. */
static const char *title_of(const AVStream *stream)
{
    const char *title = tag_of(stream, "title"), *name = tag_of(stream, "name"),
               *handler = tag_of(stream, "handler_name");
    const bool is_stock = strstr(handler, "Handle") || strstr(handler, "Core Media");
    return title[0] ? title : name[0] || is_stock ? name : handler;
}

static void describe(const rfx_sound_reader *reader, int number, rfx_error *text)
{
    const AVStream *stream = track_of(reader, number);
    const char *title = title_of(stream), *language = tag_of(stream, "language");
    rfx_extend_error(text, "%d", number);
    if (title[0] || language[0])
        rfx_extend_error(text, " (%.60s%s%.20s)", title, title[0] && language[0] ? ", " : "",
                         language);
}

static void list_tracks(const rfx_sound_reader *reader, int left_out, rfx_error *text)
{
    for (int number = 1, listed = 0; track_of(reader, number); number++) {
        if (number == left_out)
            continue;
        rfx_extend_error(text, "%s", listed++ ? ", " : "");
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
    rfx_set_error(error, "%s: it has no sound track '%s'; it has ", reader->container.path, asked);
    list_tracks(reader, 0, error);
    return false;
}

/* Selects the track, and reads it up to its first sound. */
static bool listen(rfx_sound_reader *reader, int number, bool *is_heard, rfx_error *error)
{
    *is_heard = false;
    if (!avcodec_find_decoder(track_of(reader, number)->codecpar->codec_id))
        return true;
    if (!select_track(reader, number, error))
        return false;
    int64_t end = RFX_NO_END;
    const int64_t most =
        rfx_input_is_pipe(reader->input) ? (int64_t)MOST_PIPED_SECONDS * reader->facts.rate : end;
    for (int64_t at = 0; !*is_heard && end == RFX_NO_END && at < most; at += BLOCK) {
        rfx_float_pair block[BLOCK];
        if (!rfx_sound_reader_read(reader, 0, at, BLOCK, block, &end, error))
            return false;
        for (int i = 0; i < BLOCK; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                *is_heard |= fabsf(block[i].channels[c]) > LOUDEST_SILENCE;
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

bool rfx_choose_sound_stream(rfx_sound_reader *reader, const char *asked, const rfx_watch *noted,
                             rfx_error *error)
{
    if (!track_of(reader, 1))
        return rfx_fail(error, "%s: it holds no sound", reader->container.path);
    if (asked || !track_of(reader, 2))
        return select_named(reader, asked ? asked : "1", error);
    const int usual = default_track(reader);
    int chosen = usual;
    bool is_heard;
    if (!listen(reader, usual, &is_heard, error))
        return false;
    for (int number = 1; !is_heard && track_of(reader, number); number++) {
        if (number != usual && !listen(reader, number, &is_heard, error))
            return false;
        chosen = is_heard ? number : usual;
    }
    rfx_error text = {""};
    describe(reader, chosen, &text);
    if (chosen != usual)
        rfx_extend_error(&text, ", as track %d is silent", usual);
    rfx_extend_error(&text,
                     "; %s chooses another: ", reader->is_of_video ? "--track" : "--audio-track");
    list_tracks(reader, chosen, &text);
    rfx_note(noted, "%s: playing sound track %s", reader->container.path, text.message);
    return is_heard || select_track(reader, usual, error);
}
