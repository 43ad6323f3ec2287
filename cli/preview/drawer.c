#include "drawer.h"

#include "costs.h"
#include "events.h"
#include "resources.h"
#include "transport.h"

#include <sys/resource.h>

enum { MOST_THREADS = 8, MOST_AHEAD = 240, REMEMBERED_KEYS = 1024 };

/* Sound, the window and a reload come first. On Linux this is one thread's. */
enum { NICENESS = 5 };

#define SECONDS_AHEAD 1.0
/* Full frames show only in runs this long, or the picture would flicker between sizes. */
#define SECONDS_OF_FULL_RUN 0.4
#define SECONDS_BETWEEN_RETRIES 1.0

typedef struct remembered_key {
    uint64_t revision, key;
    int64_t frame;
} remembered_key;

typedef struct task {
    int64_t frame;
    detail size;
} task;

struct drawer {
    pthread_t threads[MOST_THREADS];
    int thread_count;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t moved;
    bool is_stopping;
    playhead at;
    int64_t last_shown; /* or where the playhead last jumped to */
    bool is_waiting;    /* the frame at the playhead was not ready */
    frame_id newest;    /* the last that was drawn while paused */
    shot_costs *costs;  /* of each shot */
    bool lacks_size[DETAIL_COUNT];
    remembered_key keys[REMEMBERED_KEYS];
    frame_cache cache;
};

static frame_id id_of(drawer *state, int64_t frame, detail size)
{
    const revision *shown = state->at.shown;
    remembered_key *known = &state->keys[frame % REMEMBERED_KEYS];
    if (known->revision != shown->number || known->frame != frame)
        *known =
            (remembered_key){shown->number, rfx_preview_frame_key(shown->preview, frame), frame};
    return (frame_id){known->key, size};
}

/* The largest that is no larger than `size`; or NULL. */
static cached_frame *find(drawer *state, int64_t frame, detail size, bool must_be_ready)
{
    for (; size < DETAIL_COUNT; size++) {
        cached_frame *found = frame_cache_find(&state->cache, id_of(state, frame, size));
        if (found && (!must_be_ready || found->state == FRAME_READY)) {
            found->number = frame;
            found->is_obsolete = false;
            return found;
        }
    }
    return NULL;
}

static bool has_full(drawer *state, int64_t frame)
{
    const cached_frame *found = find(state, frame, FULL_SIZE, false);
    return found && found->id.size == FULL_SIZE;
}

static int64_t frames_in(const drawer *state, double seconds)
{
    return (int64_t)ceil(seconds * state->at.shown->fps);
}

static int64_t count_fitting_frames(const drawer *state)
{
    const rfx_preview_info *info = state->at.shown->info;
    const size_t bytes = (size_t)info->width * (size_t)info->height * sizeof(uint32_t);
    return (int64_t)SDL_min(state->cache.budget / bytes, MOST_CACHED_FRAMES);
}

static shot_costs *costs_at(const drawer *state, int64_t frame)
{
    return &state->costs[shot_at(state->at.shown, frame)];
}

static detail choose_size(const drawer *state, int64_t frame)
{
    detail size =
        costs_choose_size(costs_at(state, frame), state->at.shown->fps, state->thread_count);
    while (state->lacks_size[size])
        size--;
    return size;
}

/* A frame that would be late is passed over. With `upgrades`, one that is only a draft is missing
 * too, if the full loop would fit in the cache or its cost should be measured again. */
static bool find_missing(drawer *state, bool upgrades, task *next)
{
    const playhead *at = &state->at;
    const int64_t fitting = count_fitting_frames(state);
    const shot_costs *costs = costs_at(state, at->frame);
    const int64_t lead = frames_in(
        state, costs_estimate(costs, upgrades ? FULL_SIZE : choose_size(state, at->frame)));
    const int64_t ahead =
        SDL_min(frames_in(state, SECONDS_AHEAD), SDL_min(fitting / 2 + 1, MOST_AHEAD));
    for (int64_t i = 0; i < SDL_min(ahead, length_of(at->loop)); i++) {
        const int64_t frame = advance_in(at->loop, at->frame, lead + i);
        if (upgrades ? has_full(state, frame) : find(state, frame, FULL_SIZE, false) != NULL)
            continue;
        *next = (task){frame, upgrades ? FULL_SIZE : choose_size(state, frame)};
        return !upgrades || length_of(at->loop) * 5 / 4 < fitting ||
               choose_size(state, frame) == FULL_SIZE ||
               system_time() > costs_at(state, frame)->last_full + SECONDS_BETWEEN_RETRIES;
    }
    return false;
}

static bool choose_task(drawer *state, task *next)
{
    const playhead *at = &state->at;
    *next = (task){at->frame, FULL_SIZE};
    if (!at->shown)
        return false;
    return at->is_playing ? find_missing(state, false, next) || find_missing(state, true, next)
                          : !has_full(state, at->frame);
}

/* Gives up the lock while it draws. */
static void draw(drawer *state, revision *shown, const rfx_preview_info *info, task next)
{
    const playhead *at = &state->at;
    cached_frame *frame =
        frame_cache_add(&state->cache, id_of(state, next.frame, next.size), info->width,
                        info->height, (playback_order){shown, at->loop, state->last_shown});
    frame->number = next.frame;
    const double started = system_time();
    if (next.size == FULL_SIZE)
        costs_at(state, next.frame)->last_full = started;
    pthread_cond_signal(&state->moved);
    pthread_mutex_unlock(&state->lock);

    rfx_error error = {"out of memory for a frame"};
    const bool drawn =
        frame->pixels && rfx_render_draw(info->render, 0, next.frame, frame->pixels,
                                         (size_t)info->width * sizeof *frame->pixels, &error);
    pthread_mutex_lock(&state->lock);
    frame->state = drawn ? FRAME_READY : FRAME_FAILED;
    if (at->shown == shown && drawn)
        costs_add(costs_at(state, next.frame), next.size, system_time() - started);
    if (!at->is_playing)
        state->newest = frame->id;
    if (at->shown != shown && !drawn)
        frame_cache_drop_failures(&state->cache);
    else if (!drawn || state->is_waiting)
        send_news(NEWS_DRAWN, shown, drawn ? NULL : &error);
}

static void *run(void *context)
{
    drawer *state = context;
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + NICENESS);
    pthread_mutex_lock(&state->lock);
    while (!state->is_stopping) {
        task next;
        if (!choose_task(state, &next)) {
            pthread_cond_wait(&state->moved, &state->lock);
            continue;
        }
        /* Planning a draft and freeing a revision are both too slow to hold the lock for. */
        revision *shown = hold_revision(state->at.shown);
        pthread_mutex_unlock(&state->lock);
        const rfx_preview_info *info = revision_at_size(shown, next.size);
        pthread_mutex_lock(&state->lock);
        if (state->at.shown == shown && !info)
            state->lacks_size[next.size] = true;
        else if (state->at.shown == shown &&
                 !frame_cache_find(&state->cache, id_of(state, next.frame, next.size)))
            draw(state, shown, info, next);
        pthread_mutex_unlock(&state->lock);
        release_revision(&shown);
        pthread_mutex_lock(&state->lock);
    }
    pthread_mutex_unlock(&state->lock);
    return NULL;
}

drawer *drawer_create(int threads, size_t cache_bytes)
{
    drawer *state = allocate(1, sizeof *state);
    pthread_mutex_init(&state->lock, NULL);
    pthread_cond_init(&state->moved, NULL);
    state->cache.budget = cache_bytes;
    state->thread_count = SDL_min(threads, MOST_THREADS);
    for (int i = 0; i < state->thread_count; i++)
        state->threads[i] = start_thread(run, state);
    return state;
}

void drawer_destroy(drawer **handle)
{
    drawer *state = *handle;
    if (!state)
        return;
    pthread_mutex_lock(&state->lock);
    state->is_stopping = true;
    pthread_cond_broadcast(&state->moved);
    pthread_mutex_unlock(&state->lock);
    for (int i = 0; i < state->thread_count; i++)
        pthread_join(state->threads[i], NULL);
    frame_cache_free(&state->cache);
    release_revision(&state->at.shown);
    free(state->costs);
    free(state);
    *handle = NULL;
}

static bool has_drafts_ahead(drawer *state)
{
    const playhead *at = &state->at;
    for (int64_t i = 0; i < SDL_min(frames_in(state, SECONDS_OF_FULL_RUN), MOST_AHEAD); i++) {
        const cached_frame *found =
            find(state, advance_in(at->loop, at->frame, i), FULL_SIZE, true);
        if (found && found->id.size != FULL_SIZE)
            return true;
    }
    return false;
}

/* The latest since the one that was last shown. */
static const cached_frame *find_while_playing(drawer *state)
{
    const playhead *at = &state->at;
    const bool prefers_draft = has_drafts_ahead(state);
    const int64_t behind = SDL_min(distance_in(at->loop, state->last_shown, at->frame), MOST_AHEAD);
    for (int64_t i = 0; i <= behind; i++) {
        const int64_t frame = advance_in(at->loop, at->frame, -i);
        const cached_frame *found = prefers_draft ? find(state, frame, HALF_SIZE, true) : NULL;
        if (found || (found = find(state, frame, FULL_SIZE, true))) {
            state->last_shown = frame;
            state->is_waiting = i > 0;
            return found;
        }
    }
    return NULL;
}

/* A drag may leave each frame before it is drawn, and the latest is then better than none. */
static const cached_frame *find_while_paused(drawer *state)
{
    const cached_frame *found = find(state, state->at.frame, FULL_SIZE, true);
    state->is_waiting = !found || found->id.size != FULL_SIZE;
    if (!found && (found = frame_cache_find(&state->cache, state->newest)) &&
        found->state != FRAME_READY)
        found = NULL;
    state->newest = (frame_id){0};
    return found;
}

void drawer_update(drawer *state, playhead at,
                   void (*show)(void *context, const cached_frame *frame), void *context)
{
    pthread_mutex_lock(&state->lock);
    revision *before = state->at.shown;
    if (at.shown != before) {
        free(state->costs);
        state->costs = allocate(at.shown->shot_count, sizeof *state->costs);
        memset(state->lacks_size, 0, sizeof state->lacks_size);
        frame_cache_drop_failures(&state->cache);
    }
    if (at.shown != before || at.jumps != state->at.jumps || !is_in(at.loop, state->last_shown))
        state->last_shown = at.frame;
    hold_revision(at.shown);
    state->at = at;
    state->is_waiting = true;
    const cached_frame *best = at.is_playing ? find_while_playing(state) : find_while_paused(state);
    if (best)
        show(context, best);
    pthread_cond_signal(&state->moved);
    pthread_mutex_unlock(&state->lock);
    release_revision(&before);
}
