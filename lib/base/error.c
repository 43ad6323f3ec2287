#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void rfx_error_set(rfx_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void rfx_error_append(rfx_error *error, const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

bool rfx_error_prefix(rfx_error *error, const char *place)
{
    /* A file's key is the option's name without its dashes, so drop them. */
    const rfx_error cause = *error;
    const bool names_option = strncmp(cause.message, "--", 2) == 0;
    return place && rfx_fail(error, "%s: %.1500s", place, cause.message + 2 * names_option);
}

void rfx_error_suggest(rfx_error *error, const char *typed, const char *const *names)
{
    const char *closest = rfx_suggest(typed, names);
    if (closest)
        rfx_error_append(error, "; did you mean '%s'? Choose from", closest);
    else
        rfx_error_append(error, "; choose from");
    for (size_t i = 0; names[i]; i++)
        if (names[i][0])
            rfx_error_append(error, "%s %s", i ? "," : "", names[i]);
}

void *rfx_alloc(size_t count, size_t size, rfx_error *error)
{
    void *memory = calloc(RFX_MAX(count, 1), size);
    if (!memory)
        rfx_error_set(error, "out of memory");
    return memory;
}

char *rfx_asprintf(rfx_error *error, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length >= 0)
        return text;
    rfx_error_set(error, "out of memory");
    return NULL;
}
