/* A preview writes no file, so it can simply end when it cannot get a thread or a little memory. */
#ifndef PREVIEW_RESOURCES_H
#define PREVIEW_RESOURCES_H

#include "arguments.h"
#include "text.h"

#include <pthread.h>
#include <stdlib.h>

static inline _Noreturn void give_up(const char *reason)
{
    print_message("%s", reason);
    _Exit(EXIT_TROUBLE);
}

static inline void *require_memory(void *memory)
{
    if (!memory)
        give_up("out of memory");
    return memory;
}

/* All zero. */
static inline void *allocate(size_t count, size_t size)
{
    return require_memory(calloc(count ? count : 1, size));
}

static inline pthread_t start_thread(void *(*run)(void *context), void *context)
{
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, context) != 0)
        give_up("cannot start a thread");
    return thread;
}

#endif
