#include "events.h"

#include "resources.h"

void send_news(news_kind kind, revision *subject, const rfx_error *error)
{
    news item = {kind, hold_revision(subject),
                 error ? require_memory(strdup(error->message)) : NULL};
    SDL_Event event = {.user = {SDL_USEREVENT, .code = (Sint32)kind}};
    event.user.data1 = item.subject;
    event.user.data2 = item.problem;
    if (SDL_PushEvent(&event) < 1)
        free_news(&item);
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
