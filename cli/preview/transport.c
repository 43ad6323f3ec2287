#include "transport.h"

#include <math.h>
#include <time.h>

/* Sound is asked for unevenly, so a small difference is made up a share at a time. */
#define SMALL_DIFFERENCE 0.15
#define SHARE 0.1

double system_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void set_time(position *at, double time)
{
    const double length = at->to - at->from;
    at->time = time >= at->from && time < at->to
                   ? time
                   : time - floor((time - at->from) / length) * length;
}

static position *lock_at_present(transport *clock)
{
    pthread_mutex_lock(&clock->lock);
    const double now = system_time();
    if (clock->last.is_playing)
        set_time(&clock->last, clock->last.time + now - clock->read_at);
    clock->read_at = now;
    return &clock->last;
}

position transport_read(transport *clock)
{
    const position at = *lock_at_present(clock);
    pthread_mutex_unlock(&clock->lock);
    return at;
}

void transport_play(transport *clock, bool is_playing)
{
    position *at = lock_at_present(clock);
    at->jumps += at->is_playing != is_playing;
    at->is_playing = is_playing;
    pthread_mutex_unlock(&clock->lock);
}

void transport_seek(transport *clock, double time)
{
    position *at = lock_at_present(clock);
    at->jumps++;
    set_time(at, time);
    pthread_mutex_unlock(&clock->lock);
}

void transport_set_loop(transport *clock, double from, double to)
{
    position *at = lock_at_present(clock);
    at->from = from;
    at->to = to;
    at->jumps += at->time < from || at->time >= to;
    set_time(at, at->time);
    pthread_mutex_unlock(&clock->lock);
}

void transport_follow(transport *clock, uint64_t jumps, double heard)
{
    position *at = lock_at_present(clock);
    const double difference = remainder(heard - at->time, at->to - at->from);
    if (at->is_playing && at->jumps == jumps)
        set_time(at, at->time + difference * (fabs(difference) < SMALL_DIFFERENCE ? SHARE : 1));
    pthread_mutex_unlock(&clock->lock);
}
