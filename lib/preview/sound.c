/* A preview's sound, which is decoded apart from its frames so that they need not wait for it. */
#include "preview/preview.h"

_Static_assert((int)RFX_PREVIEW_SAMPLE_RATE == RFX_SAMPLE_RATE, "the mix is not resampled");

enum { BLOCK = 512 };

bool rfx_preview_plan_sound(rfx_preview *preview, rfx_error *error)
{
    rfx_render *render = preview->render;
    if (!rfx_render_plan_sound(render, error))
        return false;
    if (!render->targets->clip.sound)
        return true;
    const rfx_heard_sound *heard = &render->heard;
    const rfx_sound *sound = &render->targets->sound;
    const int64_t samples[] = {sound->first, sound->count, sound->end, sound->loop_length};
    const rfx_rational measured[] = {heard->loudness, heard->mix.range.from, heard->mix.range.to};
    uint64_t *key = &preview->info.sound_key;
    *key = rfx_hash_bytes(rfx_hash_bytes(0, samples, sizeof samples), measured, sizeof measured);
    return rfx_mix_hash_tracks(&heard->mix, &render->graph, key, error);
}

bool rfx_preview_load_sound(rfx_preview *preview, rfx_error *error)
{
    return !preview->info.sound_key || preview->mixer.sums ||
           (rfx_render_decode_sound(preview->render, error) &&
            rfx_mixer_init(&preview->mixer, &preview->render->targets->sound, error));
}

bool rfx_preview_read_sound(rfx_preview *preview, int64_t first, int count, float *samples,
                            rfx_error *error)
{
    if (first < 0 || count < 0)
        return rfx_fail(error, "samples count from 0");
    memset(samples, 0, (size_t)count * RFX_CHANNELS * sizeof *samples);
    const int64_t length = preview->mixer.sums ? preview->mixer.sound->count : 0;
    for (int64_t left = RFX_MIN(count, length - first); left > 0; left -= BLOCK, first += BLOCK) {
        double block[BLOCK][RFX_CHANNELS];
        const int mixed = (int)RFX_MIN(left, BLOCK);
        if (!rfx_mixer_read(&preview->mixer, first, mixed, block, error))
            return false;
        for (int i = 0; i < mixed; i++)
            for (int c = 0; c < RFX_CHANNELS; c++)
                *samples++ = (float)block[i][c];
    }
    return true;
}
