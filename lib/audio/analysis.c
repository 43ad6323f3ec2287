#include "audio/analysis.h"

#include "audio/tempo.h"

#include <ebur128.h>

enum { BLOCK = 4096 };

bool rfx_sound_reader_analyze(rfx_sound_reader *reader, rfx_sound_info *sound, rfx_error *error)
{
    const int rate = reader->info.rate;
    rfx_onsets onsets = {0};
    ebur128_state *meter = ebur128_init(RFX_CHANNELS, (unsigned long)rate, EBUR128_MODE_I);
    bool going = (meter || rfx_fail(error, "%s: sound at %d Hz cannot be measured",
                                    reader->container.path, rate)) &&
                 rfx_onsets_init(&onsets, rate, error);
    int64_t end = RFX_NO_END;
    for (int64_t at = 0; going && end == RFX_NO_END; at += BLOCK) {
        rfx_stereo_float block[BLOCK];
        going = rfx_sound_reader_read(reader, 0, at, BLOCK, block, &end, error);
        const int count = (int)RFX_CLAMP(end - at, 0, BLOCK);
        going = going && rfx_onsets_add(&onsets, block, count, error) &&
                (ebur128_add_frames_float(meter, (const float *)block, (size_t)count) ==
                     EBUR128_SUCCESS ||
                 rfx_out_of_memory(error));
    }
    rfx_tempo tempo;
    going = going && rfx_tempo_find(&tempo, &onsets, error);
    if (going) {
        sound->duration = (double)end / rate;
        sound->bpm = tempo.bpm;
        sound->first_beat = tempo.first_beat;
        ebur128_loudness_global(meter, &sound->loudness);
    }
    rfx_onsets_free(&onsets);
    if (meter)
        ebur128_destroy(&meter);
    return going;
}
