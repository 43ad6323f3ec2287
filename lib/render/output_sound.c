#include "render/output_sound.h"

#include "audio/mixer.h"

#include <stdlib.h>

static void close_mixer(void *mixer)
{
    rfx_mixer_free(mixer);
    free(mixer);
}

static void *open_mixer(const void *sound, rfx_error *error)
{
    rfx_mixer *mixer = rfx_alloc(1, sizeof *mixer, error);
    if (!mixer || rfx_mixer_init(mixer, sound, error))
        return mixer;
    close_mixer(mixer);
    return NULL;
}

static bool mix(void *mixer, int64_t first, int count, rfx_stereo_sample *out, rfx_error *error)
{
    return rfx_mixer_read(mixer, first, count, out, error);
}

rfx_output_sound rfx_output_sound_init(const rfx_sound *sound)
{
    return (rfx_output_sound){
        .sample_rate = RFX_SAMPLE_RATE,
        .samples = sound->count,
        .has_true_peak_limit = sound->ceiling == RFX_CEILING_TRUE_PEAK,
        .sound = sound,
        .open = open_mixer,
        .close = close_mixer,
        .mix = mix,
    };
}
