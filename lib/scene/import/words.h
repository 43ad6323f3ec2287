/* Reads lines, words and numbers from a model's text, which has no terminator. */
#ifndef RFX_SCENE_IMPORT_WORDS_H
#define RFX_SCENE_IMPORT_WORDS_H

#include "media/bytes.h"

/* Each returns the start of `rest` and steps past it. A word is empty at the end of the text. */
rfx_bytes rfx_bytes_take(rfx_bytes *rest, size_t size);
rfx_bytes rfx_bytes_take_line(rfx_bytes *rest);
rfx_bytes rfx_bytes_take_word(rfx_bytes *rest);

void rfx_bytes_skip_spaces(rfx_bytes *rest);

bool rfx_bytes_equal(rfx_bytes a, rfx_bytes b);

/* Ignores letter case. */
bool rfx_word_is(rfx_bytes word, const char *text);

/* False unless all of `word` is a finite number. */
bool rfx_word_to_number(rfx_bytes word, double *number);

static inline rfx_bytes rfx_bytes_from_text(const char *text)
{
    return (rfx_bytes){(uint8_t *)text, strlen(text)};
}

#endif
