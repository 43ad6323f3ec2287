/* How the other threads reach the window's: through SDL's queue. */
#ifndef PREVIEW_EVENTS_H
#define PREVIEW_EVENTS_H

#include "revision.h"

#include <SDL.h>

typedef enum news_kind {
    NEWS_LOADED, /* a revision, which has a problem if it did not load */
    NEWS_SOUND,  /* its sound is decoded, unless there is a problem */
    NEWS_DRAWN,  /* a frame that the window waits for, or a problem in drawing any */
} news_kind;

typedef struct news {
    news_kind kind;
    revision *subject;
    char *problem; /* or NULL */
} news;

/* It holds the revision, and copies the error, which may be NULL. */
void send_news(news_kind kind, revision *subject, const rfx_error *error);

/* False for any other event. Free what it gives. */
bool read_news(const SDL_Event *event, news *item);
void free_news(news *item);

#endif
