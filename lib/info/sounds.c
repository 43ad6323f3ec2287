#include "audio/analysis.h"
#include "audio/track_selection.h"
#include "info/info.h"

bool rfx_input_is_sound(rfx_input *input, const rfx_monitor *monitor)
{
    rfx_sound_reader reader;
    bool is_sound = rfx_sound_reader_open(&reader, input, false, monitor, &(rfx_error){0}) &&
                    rfx_sound_reader_count_tracks(&reader) > 0;
    const AVFormatContext *format = reader.container.format;
    for (unsigned i = 0; is_sound && i < format->nb_streams; i++)
        is_sound = format->streams[i]->codecpar->codec_type != AVMEDIA_TYPE_VIDEO ||
                   format->streams[i]->disposition & AV_DISPOSITION_ATTACHED_PIC;
    rfx_sound_reader_close(&reader);
    return is_sound;
}

static bool read_track(rfx_sound_reader *reader, int number, rfx_sound_info *sound,
                       rfx_arena *arena, rfx_error *error)
{
    const rfx_track_label label = rfx_sound_reader_label_track(reader, number);
    *sound = (rfx_sound_info){.duration = NAN, .loudness = NAN};
    return (!label.title[0] || (sound->title = rfx_arena_strdup(arena, label.title, error))) &&
           (!label.language[0] ||
            (sound->language = rfx_arena_strdup(arena, label.language, error))) &&
           (!label.has_decoder || (rfx_sound_reader_select(reader, label.stream, error) &&
                                   rfx_sound_reader_analyze(reader, sound, error)));
}

bool rfx_inquiry_read_sounds(rfx_inquiry *inquiry, rfx_input *input, const rfx_monitor *monitor,
                             rfx_error *error)
{
    rfx_info *info = &inquiry->info;
    rfx_sound_reader reader;
    rfx_sound_info *sounds = NULL;
    bool going =
        rfx_sound_reader_open(&reader, input, info->kind != RFX_KIND_SOUND, monitor, error);
    const int count = going ? rfx_sound_reader_count_tracks(&reader) : 0;
    going = going && RFX_NEW(&inquiry->arena, sounds, (size_t)count, error);
    /* Selecting a track may open the file again, and it may have changed. */
    for (int i = 0; going && i < count; i++)
        going = (i < rfx_sound_reader_count_tracks(&reader) ||
                 rfx_container_fail_damaged(&reader.container, error)) &&
                read_track(&reader, i + 1, &sounds[i], &inquiry->arena, error);
    rfx_sound_reader_close(&reader);
    info->sounds = sounds;
    info->sound_count = (size_t)count;
    return going;
}
