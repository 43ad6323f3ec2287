#include "text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Decodes one character, and returns its length in bytes, or 0 if it is not UTF-8. The C library's
 * decoder would follow the locale, and JSON must not. */
static size_t read_utf8(const char *text, uint32_t *character)
{
    static const uint32_t lowest[] = {0, 0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[0];
    const size_t length = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *character = length == 1 ? lead : lead & 0xffu >> length;
    for (size_t i = 1; i < length; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | ((uint8_t)text[i] & 0x3f);
    }
    const bool surrogate = *character >= 0xd800 && *character <= 0xdfff;
    return *character < lowest[length] || *character > 0x10ffff || surrogate ? 0 : length;
}

static bool is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character <= 0x9f);
}

/* 0 for a control character, or a byte that is not UTF-8. */
static size_t printable_length(const char *text)
{
    uint32_t character;
    const size_t length = read_utf8(text, &character);
    return length && !is_control(character) ? length : 0;
}

static void put_escaping(FILE *stream, const char *text, const char *also)
{
    while (*text) {
        const size_t length = strchr(also, *text) ? 0 : printable_length(text);
        if (length)
            fwrite(text, 1, length, stream);
        else
            fprintf(stream, "\\x%02x", (uint8_t)*text);
        text += length ? length : 1;
    }
}

void put_escaped(FILE *stream, const char *text)
{
    put_escaping(stream, text, "");
}

void put_shell_word(FILE *stream, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_@%+=:,./-";
    const char *rest = text;
    while (printable_length(rest))
        rest += printable_length(rest);
    if (*rest) {
        fputs("$'", stream);
        put_escaping(stream, text, "\\'");
        fputc('\'', stream);
    } else if (*text && *text != '=' && !text[strspn(text, plain)]) { /* zsh expands a leading = */
        fputs(text, stream);
    } else {
        fputc('\'', stream);
        for (; *text; text++)
            fprintf(stream, *text == '\'' ? "'\\%c'" : "%c", *text);
        fputc('\'', stream);
    }
}

void put_json_string(FILE *stream, const char *text)
{
    if (!text) {
        fputs("null", stream);
        return;
    }
    fputc('"', stream);
    while (*text) {
        uint32_t character;
        const size_t length = read_utf8(text, &character);
        if (!length || is_control(character))
            fprintf(stream, "\\u%04x", length ? character : 0xfffd);
        else if (character == '"' || character == '\\')
            fprintf(stream, "\\%c", *text);
        else
            fwrite(text, 1, length, stream);
        text += length ? length : 1;
    }
    fputc('"', stream);
}

void print_message(const char *format, ...)
{
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fputs("rasterfx: ", stderr);
    put_escaped(stderr, line);
    fputc('\n', stderr);
}
