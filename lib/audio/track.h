/* A track: one file that plays in a film, and its options. */
#ifndef RFX_AUDIO_TRACK_H
#define RFX_AUDIO_TRACK_H

#include "param/settings.h"

typedef struct rfx_track_options {
    char *input;
    double gain;
    char *track; /* which of the file's audio streams; or NULL for the default */
    bool loop;
    rfx_rational offset, to, skip, fade_in, fade_out;
} rfx_track_options;

/* How a video's own sound is synchronized with its pictures. */
typedef struct rfx_video_sync {
    bool is_embedded;       /* the track is a video's own; else the rest is zero */
    struct rfx_input *pipe; /* to read in place of the path; or NULL */
    double origin;          /* the container's time of the first picture */
    bool is_exact;          /* `origin` is already corrected for the encoder's priming */
    rfx_rational length;    /* of the pictures, if that is known */
    rfx_rational period;    /* at which they repeat, if that is later; the rest is silent */
} rfx_video_sync;

typedef struct rfx_audio_track {
    const char *place;                   /* in a film file, for errors; or NULL */
    const struct rfx_shot_options *shot; /* the shot whose `audio` it is; or NULL */
    rfx_settings settings;
    rfx_track_options options;
    rfx_video_sync video;
    /* How fast it plays, as a tape would; or not given. `skip` counts the file's own time. */
    rfx_rational speed;
} rfx_audio_track;

/* Borrowed. */
typedef struct rfx_tracks {
    const rfx_audio_track *items;
    size_t count;
} rfx_tracks;

/* Keeps only what plays between those times, of which `to` may be absent. False if that is nothing.
 */
bool rfx_track_trim(rfx_audio_track *track, rfx_rational from, rfx_rational to);

/* Plays the track `speed` times as fast, on a clock whose 0 is at `start`. */
bool rfx_track_retime(rfx_audio_track *track, rfx_rational start, rfx_rational speed,
                      rfx_arena *arena, rfx_error *error);

/* The track must own its keyframes, as it does once it is retimed. */
void rfx_track_amplify(rfx_audio_track *track, double gain);

/* Named as on the command line. The first is the input. */
extern const rfx_param rfx_track_params[];

/* Orders tracks by file, and gives 0 for two that decode the same samples. */
int rfx_track_compare_sources(const rfx_audio_track *a, const rfx_audio_track *b);

/* Of all that decides what it plays and when, but for what its file holds. */
uint64_t rfx_track_hash(const rfx_audio_track *track, uint64_t seed);

/* A parameter's key in a film file. */
const char *rfx_track_param_key(const rfx_param *param);

#endif
