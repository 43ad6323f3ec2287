#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

rfx_text rfx_text_format(const char *format, ...)
{
    rfx_text text;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text.chars, sizeof text.chars, format, arguments);
    va_end(arguments);
    return text;
}

void rfx_text_append(rfx_text *text, const char *format, ...)
{
    const size_t used = strlen(text->chars);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->chars + used, sizeof text->chars - used, format, arguments);
    va_end(arguments);
}
