/* Where in its loop playback is. The system's clock moves it, and the sound corrects that. Any
 * thread may use it. */
#ifndef PREVIEW_TRANSPORT_H
#define PREVIEW_TRANSPORT_H

#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>

/* Times are in seconds. */
typedef struct position {
    double time;
    double from, to; /* of the loop */
    bool is_playing;
    uint64_t jumps; /* counts the seeks, after which the sound starts afresh */
} position;

typedef struct transport {
    pthread_mutex_t lock;
    position last;
    double read_at; /* by the system's clock */
} transport;

#define TRANSPORT_INIT                          \
    {                                           \
        PTHREAD_MUTEX_INITIALIZER, {.to = 1}, 0 \
    }

/* Monotonic, in seconds. */
double system_time(void);

position transport_read(transport *clock);
void transport_play(transport *clock, bool is_playing);
void transport_seek(transport *clock, double time);

/* The time stays as it is, if it lies in the new loop. */
void transport_set_loop(transport *clock, double from, double to);

/* The sound says what is being heard, unless there has been a seek since it read `jumps`. */
void transport_follow(transport *clock, uint64_t jumps, double heard);

#endif
