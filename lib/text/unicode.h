/* What a text's characters say before any font is chosen: where its graphemes and lines may end,
 * and the direction and script of each. */
#ifndef RFX_TEXT_UNICODE_H
#define RFX_TEXT_UNICODE_H

#include "base/arena.h"

#include <hb.h>

enum { RFX_MAX_TEXT_LENGTH = 50000, RFX_MAX_GRAPHEME_LENGTH = 64 };
enum { RFX_ZERO_WIDTH_NON_JOINER = 0x200c };

typedef struct rfx_character {
    hb_script_t script;            /* a space or a digit takes its neighbours' */
    int8_t level, paragraph_level; /* of embedding: an odd one runs from right to left */
    bool starts_grapheme;
    bool may_end_line;
    bool may_hyphenate; /* a soft hyphen came after it, inside a word */
} rfx_character;

typedef struct rfx_unicode_text {
    uint32_t *code_points; /* in which every line break is one \n, without soft hyphens */
    rfx_character *characters;
    size_t length;
} rfx_unicode_text;

/* Reads UTF-8. Line breaks at its end are dropped. */
bool rfx_unicode_text_init(rfx_unicode_text *text, const char *utf8, rfx_arena *arena,
                           rfx_error *error);

/* Where the grapheme that starts here ends. */
size_t rfx_unicode_text_grapheme_end(const rfx_unicode_text *text, size_t start);

/* The language to prefer when a font is looked for, since Han characters differ among them. */
const char *rfx_unicode_text_guess_language(const rfx_unicode_text *text);

/* Writes a grapheme in its composed form (NFC), without the characters that never show. Gives its
 * length. */
enum { RFX_MAX_DECOMPOSED_LENGTH = 4 * RFX_MAX_GRAPHEME_LENGTH };
size_t rfx_grapheme_compose(const uint32_t *grapheme, size_t length,
                            uint32_t composed[RFX_MAX_DECOMPOSED_LENGTH]);

/* A space that a line may drop from its end. */
bool rfx_code_point_is_space(uint32_t code_point);

/* Whether any font would give it a shape. */
bool rfx_code_point_has_ink(uint32_t code_point);

#endif
