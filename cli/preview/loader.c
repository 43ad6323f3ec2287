#include "loader.h"

#include "events.h"
#include "resources.h"
#include "watcher.h"

#include <search.h>

/* In the middle of a save a file may be missing or cut short, so an error waits this long. */
enum { SAVE_MILLISECONDS = 100, MOST_QUIET_FAILURES = 3 };

struct loader {
    const controls *all;
    rfx_context *context;
    watcher files;
    pthread_t thread;
    pthread_mutex_t lock; /* over the rest */
    edits changes;
    bool is_edited, is_stopping;
    void *notes; /* a tree of those that have been printed */
};

static int compare_texts(const void *first, const void *second)
{
    return strcmp(first, second);
}

/* Each load gives its notes again. */
static void print_new_note(void *context, const char *message)
{
    loader *state = context;
    pthread_mutex_lock(&state->lock);
    if (!state->all->given->quiet && !tfind(message, &state->notes, compare_texts)) {
        require_memory(tsearch(require_memory(strdup(message)), &state->notes, compare_texts));
        print_message("note: %s", message);
    }
    pthread_mutex_unlock(&state->lock);
}

static revision *load(loader *state, rfx_error *error)
{
    pthread_mutex_lock(&state->lock);
    const edits changes = state->changes;
    state->is_edited = false;
    pthread_mutex_unlock(&state->lock);
    const rfx_observer observer = {.note = print_new_note, .context = state};
    return load_revision(state->context, state->all, &changes, &observer, error);
}

typedef enum next_step { WAIT, RELOAD, STOP } next_step;

/* Folders are watched first, and each time, since one that was missing may have come. */
static next_step choose_step(loader *state, const revision *last)
{
    if (!watcher_add(&state->files, rfx_preview_files(last->preview)))
        print_new_note(state,
                       "some saves will be missed, since fs.inotify.max_user_watches is used up");
    pthread_mutex_lock(&state->lock);
    const bool is_stopping = state->is_stopping, is_edited = state->is_edited;
    pthread_mutex_unlock(&state->lock);
    return is_stopping ? STOP : is_edited || rfx_preview_is_stale(last->preview) ? RELOAD : WAIT;
}

static void *run(void *context)
{
    loader *state = context;
    revision *last = NULL;
    int failures = 0;
    for (next_step step = RELOAD; step == RELOAD;) {
        rfx_error error;
        revision *loaded = load(state, &error);
        if (loaded->info)
            send_news(NEWS_LOADED, loaded, NULL);
        release_revision(&last);
        last = loaded;
        failures = last->info ? 0 : failures + 1;
        if (failures)
            SDL_Delay(SAVE_MILLISECONDS);
        step = choose_step(state, last);
        if (failures && (step == WAIT || failures > MOST_QUIET_FAILURES))
            send_news(NEWS_LOADED, last, &error);
        while (step == WAIT) {
            failures = 0;
            watcher_wait(&state->files);
            step = choose_step(state, last);
        }
    }
    release_revision(&last);
    return NULL;
}

loader *loader_create(const controls *all, rfx_context *context, rfx_error *error)
{
    loader *state = allocate(1, sizeof *state);
    *state = (loader){all, context, .lock = PTHREAD_MUTEX_INITIALIZER, .changes = no_edits()};
    if (!watcher_init(&state->files, error)) {
        free(state);
        return NULL;
    }
    state->thread = start_thread(run, state);
    return state;
}

void loader_stop(loader *state)
{
    pthread_mutex_lock(&state->lock);
    state->is_stopping = true;
    pthread_mutex_unlock(&state->lock);
    watcher_wake(&state->files);
    pthread_join(state->thread, NULL);
}

void loader_destroy(loader **state)
{
    watcher_free(&(*state)->files);
    tdestroy((*state)->notes, free);
    free(*state);
    *state = NULL;
}

void loader_edit(loader *state, const edits *changes)
{
    pthread_mutex_lock(&state->lock);
    state->changes = *changes;
    state->is_edited = true;
    pthread_mutex_unlock(&state->lock);
    watcher_wake(&state->files);
}
