#include "events.h"

#include "resources.h"

void send_news(news_kind kind, revision *subject, const rfx_error *error)
{
    SDL_Event event = {.user = {SDL_USEREVENT, .code = (Sint32)kind,
                                .data1 = hold_revision(subject),
                                .data2 = error ? require_memory(strdup(error->message)) : NULL}};
    news lost;
    if (SDL_PushEvent(&event) < 1 && read_news(&event, &lost))
        free_news(&lost);
}

bool read_news(const SDL_Event *event, news *item)
{
    if (event->type == SDL_USEREVENT)
        *item = (news){(news_kind)event->user.code, event->user.data1, event->user.data2};
    return event->type == SDL_USEREVENT;
}

void free_news(news *item)
{
    release_revision(&item->subject);
    free(item->problem);
}
