/* A fixed-size string builder. Text that does not fit is truncated. */
#ifndef RFX_BASE_TEXT_H
#define RFX_BASE_TEXT_H

#include "base/common.h"

typedef struct rfx_text {
    char chars[2048];
} rfx_text;

rfx_text rfx_text_format(const char *format, ...) RFX_PRINTF(1, 2);
void rfx_text_append(rfx_text *text, const char *format, ...) RFX_PRINTF(2, 3);

#endif
