#include "text/unicode.h"

#include "base/error.h"

#include <fribidi.h>
#include <libavutil/avstring.h>
#include <linebreak.h>
#include <pthread.h>
#include <string.h>

enum {
    NO_BREAK_SPACE = 0xa0,
    SOFT_HYPHEN = 0xad,
    ZERO_WIDTH_JOINER = 0x200d,
    BLANK_BRAILLE = 0x2800,
    ITERATION_MARK = 0x3005,
};

static bool is_between(uint32_t code_point, uint32_t first, uint32_t last)
{
    return code_point >= first && code_point <= last;
}

static hb_unicode_general_category_t category_of(uint32_t code_point)
{
    return hb_unicode_general_category(hb_unicode_funcs_get_default(), code_point);
}

static hb_script_t script_of(uint32_t code_point)
{
    return hb_unicode_script(hb_unicode_funcs_get_default(), code_point);
}

bool rfx_code_point_is_space(uint32_t code_point)
{
    return category_of(code_point) == HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR &&
           code_point != NO_BREAK_SPACE;
}

/* Joiners, marks of direction, variation selectors and Hangul's fillers. */
static bool is_ignorable(uint32_t code_point)
{
    return category_of(code_point) == HB_UNICODE_GENERAL_CATEGORY_FORMAT ||
           is_between(code_point, 0xfe00, 0xfe0f) || is_between(code_point, 0xe0100, 0xe01ef) ||
           is_between(code_point, 0x115f, 0x1160) || code_point == 0x3164 || code_point == 0x34f;
}

bool rfx_code_point_has_ink(uint32_t code_point)
{
    return category_of(code_point) != HB_UNICODE_GENERAL_CATEGORY_SPACE_SEPARATOR &&
           !is_ignorable(code_point) && code_point != BLANK_BRAILLE;
}

static bool is_line_break(uint32_t code_point)
{
    return is_between(code_point, '\n', '\r') || code_point == 0x85 ||
           is_between(code_point, 0x2028, 0x2029);
}

static bool decode(rfx_unicode_text *text, const char *utf8, rfx_arena *arena, rfx_error *error)
{
    const uint8_t *at = (const uint8_t *)utf8, *const end = at + strlen(utf8);
    if (!RFX_NEW(arena, text->code_points, (size_t)(end - at) + 1, error) ||
        !RFX_NEW(arena, text->characters, RFX_MIN((size_t)(end - at), RFX_MAX_TEXT_LENGTH) + 1,
                 error))
        return false;
    while (at < end) {
        int32_t code_point;
        const size_t byte = (size_t)(at - (const uint8_t *)utf8);
        if (av_utf8_decode(&code_point, &at, end, 0) < 0)
            return rfx_fail(error, "the text is not UTF-8, from byte %zu on", byte + 1);
        if (code_point == SOFT_HYPHEN && text->length && text->length <= RFX_MAX_TEXT_LENGTH)
            text->characters[text->length - 1].may_hyphenate = true;
        if (code_point != SOFT_HYPHEN && (code_point != '\r' || *at != '\n'))
            text->code_points[text->length++] = is_line_break((uint32_t)code_point) ? '\n'
                                                : code_point == '\t'                ? ' '
                                                                     : (uint32_t)code_point;
    }
    while (text->length && text->code_points[text->length - 1] == '\n')
        text->length--;
    return text->length <= RFX_MAX_TEXT_LENGTH ||
           rfx_fail(error, "the text has %zu characters, over the limit of %d", text->length,
                    RFX_MAX_TEXT_LENGTH);
}

static bool is_flag_letter(uint32_t code_point)
{
    return is_between(code_point, 0x1f1e6, 0x1f1ff);
}

/* Marks, joiners, skin tones, tags, half-width voicing marks, and Hangul's vowels and finals. */
static bool extends_grapheme(uint32_t code_point)
{
    const hb_unicode_general_category_t category = category_of(code_point);
    return category == HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_SPACING_MARK ||
           category == HB_UNICODE_GENERAL_CATEGORY_ENCLOSING_MARK ||
           is_between(code_point, RFX_ZERO_WIDTH_NON_JOINER, ZERO_WIDTH_JOINER) ||
           is_between(code_point, 0x1f3fb, 0x1f3ff) || is_between(code_point, 0xe0020, 0xe007f) ||
           is_between(code_point, 0xff9e, 0xff9f) || is_between(code_point, 0x1160, 0x11ff);
}

/* libunibreak finds graphemes only from version 4, and Debian 12 has 1.1. */
static void find_graphemes(const rfx_unicode_text *text)
{
    for (size_t i = 0, length = 0; i < text->length; i++, length++) {
        const uint32_t now = text->code_points[i], before = i ? text->code_points[i - 1] : '\n';
        const bool continues = extends_grapheme(now) ||
                               (length == 1 && is_flag_letter(before) && is_flag_letter(now)) ||
                               (before == ZERO_WIDTH_JOINER &&
                                category_of(now) == HB_UNICODE_GENERAL_CATEGORY_OTHER_SYMBOL);
        if (!continues || before == '\n' || length == RFX_MAX_GRAPHEME_LENGTH) {
            text->characters[i].starts_grapheme = true;
            length = 0;
        }
    }
}

/* Korean has spaces between its words, so it does not break between syllables as Japanese does. */
static bool is_inside_word(uint32_t before, uint32_t after)
{
    return (script_of(after) == HB_SCRIPT_HANGUL && rfx_code_point_has_ink(before)) ||
           (script_of(before) == HB_SCRIPT_HANGUL && rfx_code_point_has_ink(after));
}

/* Small kana and the mark of a long vowel, which are Unicode's line breaking class CJ. */
static bool is_small_kana(uint32_t code_point)
{
    static const uint32_t kana[] = U"ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶー";
    RFX_EACH (small, kana, RFX_COUNT(kana) - 1)
        if (code_point == *small)
            return true;
    return is_between(code_point, 0x31f0, 0x31ff) || is_between(code_point, 0xff67, 0xff70) ||
           is_between(code_point, 0x1b132, 0x1b167);
}

static bool is_in_word(uint32_t code_point)
{
    return code_point != '\n' && rfx_code_point_has_ink(code_point);
}

static bool find_breaks(const rfx_unicode_text *text, rfx_arena *arena, rfx_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_linebreak);
    char *breaks;
    uint32_t *strict;
    if (!RFX_NEW(arena, breaks, text->length + 1, error) ||
        !RFX_NEW(arena, strict, text->length + 1, error))
        return false;
    /* libunibreak has a strict mode only from version 4. So in place of a small kana it gets a
     * character that starts no line in any version. */
    for (size_t i = 0; i < text->length; i++)
        strict[i] = is_small_kana(text->code_points[i]) ? ITERATION_MARK : text->code_points[i];
    set_linebreaks_utf32(strict, text->length, NULL, breaks);
    for (size_t i = 0; i < text->length; i++) {
        rfx_character *character = &text->characters[i];
        const uint32_t now = text->code_points[i],
                       next = i + 1 < text->length ? text->code_points[i + 1] : '\n';
        character->may_end_line = breaks[i] == LINEBREAK_ALLOWBREAK && !is_inside_word(now, next);
        character->may_hyphenate &= !character->may_end_line && is_in_word(now) && is_in_word(next);
    }
    return true;
}

static void find_scripts(const uint32_t *code_points, rfx_character *characters, size_t length)
{
    hb_script_t script = HB_SCRIPT_COMMON;
    for (size_t i = 0; i < length; i++) {
        hb_script_t own = script_of(code_points[i]);
        /* OpenType has one script for both kana. */
        own = own == HB_SCRIPT_HIRAGANA ? HB_SCRIPT_KATAKANA : own;
        if (own != HB_SCRIPT_COMMON && own != HB_SCRIPT_INHERITED && own != HB_SCRIPT_UNKNOWN) {
            for (size_t earlier = 0; script == HB_SCRIPT_COMMON && earlier < i; earlier++)
                characters[earlier].script = own;
            script = own;
        }
        characters[i].script = script;
    }
}

typedef struct word_counts {
    size_t left_to_right, right_to_left;
    uint32_t first_letter; /* or mark of direction; 0 if there is none */
} word_counts;

static bool is_right_to_left(uint32_t code_point)
{
    return FRIBIDI_IS_RTL(fribidi_get_bidi_type(code_point)) != 0;
}

/* Capitalised words in a row are taken for one name, and count once. What is isolated does not
 * count. */
static word_counts count_words(const uint32_t *code_points, const rfx_character *characters,
                               size_t length)
{
    word_counts counts = {0};
    size_t isolates = 0;
    bool in_word = false, in_name = false, runs_left = false;
    for (size_t i = 0; i < length; i++) {
        const uint32_t now = code_points[i];
        const FriBidiCharType type = fribidi_get_bidi_type(now);
        if (FRIBIDI_IS_ISOLATE(type)) {
            isolates = type == FRIBIDI_TYPE_PDI ? isolates - (isolates > 0) : isolates + 1;
        } else if (!isolates && FRIBIDI_IS_LETTER(type) &&
                   (!in_word || is_right_to_left(now) != runs_left)) {
            const bool is_capital =
                category_of(now) == HB_UNICODE_GENERAL_CATEGORY_UPPERCASE_LETTER;
            runs_left = is_right_to_left(now);
            counts.right_to_left += runs_left;
            counts.left_to_right += !runs_left && !(in_name && is_capital);
            counts.first_letter = counts.first_letter ? counts.first_letter : now;
            in_name = is_capital;
            in_word = true;
        }
        in_word &= !characters[i].may_end_line && now != '\n';
        in_name &= now != '\n';
    }
    return counts;
}

/* Unicode's rule is the first letter. But a sentence in Arabic or Hebrew often starts with a brand
 * in Latin letters, or has one on a line of its own. */
static FriBidiParType choose_direction(word_counts paragraph, word_counts whole)
{
    const uint32_t first = paragraph.first_letter;
    if (first && (is_right_to_left(first) || is_ignorable(first)))
        return is_right_to_left(first) ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
    const bool runs_left =
        paragraph.right_to_left
            ? paragraph.right_to_left >= paragraph.left_to_right
            : paragraph.left_to_right <= 1 && whole.right_to_left > whole.left_to_right;
    return runs_left ? FRIBIDI_PAR_RTL : FRIBIDI_PAR_LTR;
}

static bool analyse_paragraph(const uint32_t *code_points, rfx_character *characters, size_t length,
                              word_counts whole, rfx_arena *arena, rfx_error *error)
{
    FriBidiCharType *types;
    FriBidiBracketType *brackets;
    FriBidiLevel *levels;
    if (!RFX_NEW(arena, types, length, error) || !RFX_NEW(arena, brackets, length, error) ||
        !RFX_NEW(arena, levels, length, error))
        return false;
    const FriBidiStrIndex count = (FriBidiStrIndex)length;
    FriBidiParType direction =
        choose_direction(count_words(code_points, characters, length), whole);
    fribidi_get_bidi_types(code_points, count, types);
    fribidi_get_bracket_types(code_points, count, types, brackets);
    if (!fribidi_get_par_embedding_levels_ex(types, brackets, count, &direction, levels))
        return rfx_out_of_memory(error);
    for (size_t i = 0; i < length; i++) {
        characters[i].level = levels[i];
        characters[i].paragraph_level = FRIBIDI_IS_RTL(direction) != 0;
    }
    find_scripts(code_points, characters, length);
    return true;
}

bool rfx_unicode_text_init(rfx_unicode_text *text, const char *utf8, rfx_arena *arena,
                           rfx_error *error)
{
    *text = (rfx_unicode_text){0};
    if (!decode(text, utf8, arena, error) || (text->length && !find_breaks(text, arena, error)))
        return false;
    find_graphemes(text);
    const word_counts whole = count_words(text->code_points, text->characters, text->length);
    for (size_t start = 0, end = 0; start < text->length; start = ++end) {
        while (end < text->length && text->code_points[end] != '\n')
            end++;
        if (end > start && !analyse_paragraph(text->code_points + start, text->characters + start,
                                              end - start, whole, arena, error))
            return false;
    }
    return true;
}

size_t rfx_unicode_text_grapheme_end(const rfx_unicode_text *text, size_t start)
{
    size_t end = start + 1;
    while (end < text->length && !text->characters[end].starts_grapheme)
        end++;
    return end;
}

const char *rfx_unicode_text_guess_language(const rfx_unicode_text *text)
{
    const char *language = "en";
    RFX_EACH (character, text->characters, text->length) {
        if (character->script == HB_SCRIPT_KATAKANA || character->script == HB_SCRIPT_HANGUL)
            return character->script == HB_SCRIPT_HANGUL ? "ko" : "ja";
        language = character->script == HB_SCRIPT_HAN ? "zh-cn" : language;
    }
    return language;
}

static unsigned combining_class_of(uint32_t code_point)
{
    return hb_unicode_combining_class(hb_unicode_funcs_get_default(), code_point);
}

/* Appends the character's parts, keeping the marks in their canonical order. */
// NOLINTNEXTLINE(misc-no-recursion): no character has over four parts
static size_t decompose(uint32_t code_point, uint32_t *parts, size_t count)
{
    uint32_t base, mark;
    if (hb_unicode_decompose(hb_unicode_funcs_get_default(), code_point, &base, &mark)) {
        count = decompose(base, parts, count);
        return mark ? decompose(mark, parts, count) : count;
    }
    const unsigned rank = combining_class_of(code_point);
    size_t at = count;
    for (; rank && at > 0 && combining_class_of(parts[at - 1]) > rank; at--)
        parts[at] = parts[at - 1];
    parts[at] = code_point;
    return count + 1;
}

size_t rfx_grapheme_compose(const uint32_t *grapheme, size_t length,
                            uint32_t composed[RFX_MAX_DECOMPOSED_LENGTH])
{
    size_t parts = 0;
    RFX_EACH (code_point, grapheme, length)
        if (!is_ignorable(*code_point))
            parts = decompose(*code_point, composed, parts);
    size_t kept = parts > 0;
    for (size_t i = 1; i < parts; i++) {
        uint32_t both;
        const bool is_blocked =
            kept > 1 && combining_class_of(composed[kept - 1]) >= combining_class_of(composed[i]);
        if (!is_blocked &&
            hb_unicode_compose(hb_unicode_funcs_get_default(), composed[0], composed[i], &both))
            composed[0] = both;
        else
            composed[kept++] = composed[i];
    }
    return kept;
}
