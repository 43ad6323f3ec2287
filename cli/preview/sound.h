/* Plays a revision's sound, and keeps the transport in step with it. */
#ifndef PREVIEW_SOUND_H
#define PREVIEW_SOUND_H

#include "events.h"
#include "transport.h"

/* All zero but `clock` is silence. It must not move. */
typedef struct sound {
    transport *clock;
    SDL_AudioDeviceID device; /* 0 while it is closed */
    bool has_no_device;
    atomic_bool is_muted;
    /* These two may be older than the revision that shows, since they last while its sound is the
     * same. */
    revision *playing, *decoding;
    pthread_t decoder;

    /* For the device's thread. */
    uint64_t jumps;
    int64_t next_sample; /* or -1 */
} sound;

void sound_free(sound *state);

/* Starts to decode it, unless it sounds like the last, which plays on until NEWS_SOUND. */
void sound_set_revision(sound *state, revision *shown);

/* False if that news is of a sound that is no longer wanted. */
bool sound_accept(sound *state, const news *item);

/* Opens the device only while there is something to hear, since an idle one still uses the CPU.
 * False, once, if there is none; SDL_GetError then says why. */
bool sound_update_device(sound *state);

#endif
