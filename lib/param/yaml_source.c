#include "param/yaml_source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
#define HEX_DIGITS "0123456789abcdefABCDEF"

enum { ESCAPE_SIZE = 6, PAIR_SIZE = 2 * ESCAPE_SIZE, LONGEST_SIMPLE_KEY = 128 };

/* The code unit of a \uXXXX escape, or 0. */
static unsigned long escaped_unit(const char *at)
{
    char digits[5] = "";
    if (strncmp(at, "\\u", 2) == 0)
        memcpy(digits, at + 2, strnlen(at + 2, 4));
    return strspn(digits, HEX_DIGITS) == 4 ? strtoul(digits, NULL, 16) : 0;
}

/* The code point of an escaped surrogate pair, or 0. */
static unsigned long escaped_pair(const char *at)
{
    const unsigned long high = escaped_unit(at) - 0xd800,
                        low = high < 0x400 ? escaped_unit(at + ESCAPE_SIZE) - 0xdc00 : 0x400;
    return low < 0x400 ? 0x10000 + (high << 10 | low) : 0;
}

/* A character that JSON allows in a string but YAML refuses or takes for a line break; or 0. */
static unsigned unprintable(const char *text)
{
    const uint8_t *at = (const uint8_t *)text;
    if (at[0] == 0x7f || (at[0] == 0xc2 && at[1] < 0xa0))
        return at[at[0] != 0x7f];
    const unsigned code =
        at[0] >> 4 == 0xe ? (at[0] & 0xfu) << 12 | (at[1] & 0x3fu) << 6 | (at[2] & 0x3fu) : 0;
    return code == 0x2028 || code == 0x2029 || code >= 0xfffe ? code : 0;
}

/* Includes both quotes. 0 if the string does not end on its line. */
static size_t string_length(const char *start)
{
    for (const char *at = start + 1; !strchr("\r\n", *at); at++) {
        if (*at == '"')
            return (size_t)(at + 1 - start);
        at += *at == '\\' && (at[1] == '"' || at[1] == '\\');
    }
    return 0;
}

static void copy_string(const char *at, size_t length, bool is_json, FILE *out)
{
    const char *end = at + length;
    /* Unless a ? marks it, a key must be short, and on the line of its colon. */
    const size_t gap = is_json ? strspn(end, BLANKS) : 0;
    if (is_json && end[gap] == ':' && (strspn(end, " ") < gap || length + gap > LONGEST_SIMPLE_KEY))
        fputs("? ", out);
    int saved = 0;
    while (at < end) {
        const unsigned long pair = *at == '\\' ? escaped_pair(at) : 0;
        const unsigned code = is_json ? unprintable(at) : 0;
        if (pair) {
            saved += PAIR_SIZE - fprintf(out, "\\U%08lx", pair);
            at += PAIR_SIZE;
        } else if (code) {
            fprintf(out, "\\u%04x", code);
            at += 1 + (code > 0x7f) + (code > 0x7ff);
        } else {
            if (strncmp(at, "\\\\", 2) == 0)
                putc_unlocked(*at++, out);
            putc_unlocked(*at++, out);
        }
    }
    /* Pad, so that errors later on the line give the right column. */
    if (saved)
        fprintf(out, "%*s", saved, "");
}

/* The length of a tab, or of JSON punctuation, a number or a keyword; else 0. */
static size_t token_length(const char *at)
{
    static const char *const words[] = {"true", "false", "null"};
    const size_t punctuation = *at == '\t' ? 1 : strspn(at, "{}[],: \r\n");
    if (punctuation)
        return punctuation;
    for (size_t i = 0; i < RFX_COUNT(words); i++)
        if (strncmp(at, words[i], strlen(words[i])) == 0)
            return strlen(words[i]);
    return strchr("-0123456789", *at) ? strspn(at, "-+.eE0123456789") : 0;
}

/* An unquoted path such as //server/a.png is valid YAML, and is not a comment. */
static bool is_comment(const char *at)
{
    return strncmp(at, "/*", 2) == 0 ||
           (strncmp(at, "//", 2) == 0 &&
            (at[2] == '/' || at[2 + strcspn(at + 2, "/\"," BLANKS)] != '/'));
}

/* Treats the text as JSON up to the first token that JSON lacks. Returns the first C-style comment
 * in that part, or NULL. */
static const char *copy_fixed_up(const char *at, FILE *out)
{
    bool is_json = strspn(at + strspn(at, BLANKS), "{[/") > 0;
    while (*at) {
        size_t length = *at == '"' ? string_length(at) : is_json ? token_length(at) : 0;
        if (is_json && is_comment(at))
            return at;
        is_json &= length > 0;
        if (*at == '"' && length) {
            copy_string(at, length, is_json, out);
        } else if (is_json && *at == '\t') {
            putc_unlocked(' ', out);
        } else {
            length = length ? length : strcspn(at, *at == '"' ? "\r\n" : "\"");
            fwrite_unlocked(at, 1, length, out);
        }
        at += length;
    }
    return NULL;
}

static bool fix_up_json(rfx_utf8_file *source, const rfx_utf8_file *text, const char *name,
                        rfx_error *error)
{
    FILE *out = open_memstream(&source->data, &source->size);
    if (!out)
        return rfx_out_of_memory(error);
    const char *comment = copy_fixed_up(text->data, out);
    const bool failed = ferror(out);
    if (fclose(out) != 0 || failed)
        return rfx_out_of_memory(error);
    if (!comment)
        return true;
    rfx_error_set(error, "JSON has no %.2s comments; take this one out, or start it with #",
                  comment);
    return rfx_utf8_file_prefix_error(text, (size_t)(comment - text->data), name, error);
}

bool rfx_yaml_source_init(rfx_utf8_file *source, const uint8_t *bytes, size_t size,
                          const char *name, rfx_error *error)
{
    rfx_utf8_file text = *source = (rfx_utf8_file){0};
    const bool made = rfx_utf8_file_decode(&text, bytes, size, name, error) &&
                      fix_up_json(source, &text, name, error);
    free(text.data);
    return made;
}
