#include "sound.h"

#include "resources.h"

enum { RATE = RFX_PREVIEW_SAMPLE_RATE, CHANNELS = 2, BUFFER_SAMPLES = 1024 };

/* A buffer is filled as the one before it starts to play. */
#define LATENCY ((double)BUFFER_SAMPLES / RATE)

static void fill_buffer(void *context, Uint8 *bytes, int size)
{
    sound *state = context;
    const position at = transport_read(state->clock);
    if (state->next_sample < 0 || state->jumps != at.jumps)
        state->next_sample = llround(at.time * RATE);
    state->jumps = at.jumps;
    transport_follow(state->clock, at.jumps, (double)state->next_sample / RATE - LATENCY);

    const frame_range loop = {llround(at.from * RATE), llround(at.to * RATE)};
    float *samples = (float *)(void *)bytes;
    memset(bytes, 0, (size_t)size);
    for (int left = size / (CHANNELS * (int)sizeof *samples), count; left > 0; left -= count) {
        state->next_sample = advance_in(loop, state->next_sample, 0);
        count = (int)SDL_min(left, loop.end - state->next_sample);
        /* What cannot be read back from its temporary file is silent. */
        if (state->playing && at.is_playing && !state->is_muted)
            rfx_preview_read_sound(state->playing->preview, state->next_sample, count, samples,
                                   &(rfx_error){0});
        state->next_sample += count;
        samples += count * CHANNELS;
    }
}

static void *decode(void *context)
{
    revision *wanted = context;
    rfx_error error;
    send_news(NEWS_SOUND, wanted, rfx_preview_load_sound(wanted->preview, &error) ? NULL : &error);
    return NULL;
}

/* Takes the reference. */
static void play(sound *state, revision *next)
{
    SDL_LockAudioDevice(state->device);
    revision *before = state->playing;
    state->playing = next;
    SDL_UnlockAudioDevice(state->device);
    release_revision(&before);
}

static void stop_decoding(sound *state)
{
    if (!state->decoding)
        return;
    rfx_preview_cancel(state->decoding->preview);
    pthread_join(state->decoder, NULL);
    release_revision(&state->decoding);
}

static bool has_key(const revision *held, uint64_t key)
{
    return held && held->info->sound_key == key;
}

void sound_set_revision(sound *state, revision *shown)
{
    const uint64_t key = shown->info->sound_key;
    if (has_key(state->decoding, key))
        return;
    stop_decoding(state);
    if (!key) {
        play(state, NULL);
    } else if (!has_key(state->playing, key)) {
        state->decoding = hold_revision(shown);
        state->decoder = start_thread(decode, shown);
    }
}

bool sound_accept(sound *state, const news *item)
{
    if (item->subject != state->decoding)
        return false;
    pthread_join(state->decoder, NULL);
    play(state, item->problem ? NULL : hold_revision(state->decoding));
    release_revision(&state->decoding);
    return true;
}

static void close_device(sound *state)
{
    if (state->device)
        SDL_CloseAudioDevice(state->device);
    state->device = 0;
}

bool sound_update_device(sound *state)
{
    const bool is_wanted = state->playing && transport_read(state->clock).is_playing;
    if (!is_wanted)
        close_device(state);
    if (!is_wanted || state->device || state->has_no_device)
        return true;
    const SDL_AudioSpec wanted = {RATE,
                                  AUDIO_F32SYS,
                                  CHANNELS,
                                  .samples = BUFFER_SAMPLES,
                                  .callback = fill_buffer,
                                  .userdata = state};
    state->next_sample = -1;
    if (SDL_WasInit(SDL_INIT_AUDIO) || SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
        state->device = SDL_OpenAudioDevice(NULL, false, &wanted, NULL, 0);
    if (state->device)
        SDL_PauseAudioDevice(state->device, false);
    state->has_no_device = !state->device;
    return !state->has_no_device;
}

void sound_free(sound *state)
{
    close_device(state);
    if (SDL_WasInit(SDL_INIT_AUDIO))
        SDL_QuitSubSystem(SDL_INIT_AUDIO);
    stop_decoding(state);
    release_revision(&state->playing);
}
