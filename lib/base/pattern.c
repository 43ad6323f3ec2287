#include "base/pattern.h"

#include "base/error.h"
#include "base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMES_IN_A_FOLDER "frame%06d.png"
#define DIGITS "0123456789"

/* The length of the %d or %0Nd that `text` begins with, or 0. */
static size_t number_field(const char *text)
{
    if (text[0] != '%')
        return 0;
    const size_t digits = strspn(text + 1, DIGITS);
    return (digits == 0 || (digits <= 3 && text[1] == '0')) && text[1 + digits] == 'd' ? digits + 2
                                                                                       : 0;
}

static bool is_escaped_percent(const char *text)
{
    return text[0] == '%' && text[1] == '%';
}

static const char *file_name_of(const char *path)
{
    const char *name = path + rfx_path_folder_length(path);
    return name[0] ? name : NAMES_IN_A_FOLDER;
}

bool rfx_path_is_pattern(const char *path)
{
    for (const char *at = file_name_of(path); *at; at += 1 + is_escaped_percent(at))
        if (number_field(at))
            return true;
    return false;
}

bool rfx_pattern_parse(rfx_pattern *pattern, const char *path, rfx_error *error)
{
    const int folder_length = rfx_path_folder_length(path);
    const char *at = file_name_of(path);
    if (folder_length >= PATH_MAX || strlen(at) > NAME_MAX)
        return rfx_fail(error, "%s: the name is too long", path);

    *pattern = (rfx_pattern){.folder = "./"};
    if (folder_length > 0)
        snprintf(pattern->folder, sizeof pattern->folder, "%.*s", folder_length, path);
    char *literal = pattern->before;
    for (bool numbered = false; *at;) {
        const size_t field = number_field(at);
        if (!field) {
            *literal++ = *at;
            at += 1 + is_escaped_percent(at);
            continue;
        }
        if (numbered)
            return rfx_fail(error, "%s: the name has two frame numbers; write %%%% for a %%", path);
        numbered = true;
        pattern->digits = (int)strtol(at + 1, NULL, 10);
        literal = pattern->after;
        at += field;
    }
    return true;
}

rfx_path rfx_pattern_path(const rfx_pattern *pattern, const char *folder, int64_t frame)
{
    rfx_path path;
    snprintf(path.text, sizeof path.text, "%s%s%0*" PRId64 "%s", folder, pattern->before,
             pattern->digits, frame, pattern->after);
    return path;
}

int64_t rfx_pattern_frame(const rfx_pattern *pattern, const char *name)
{
    const size_t before = strlen(pattern->before), after = strlen(pattern->after);
    const size_t length = strlen(name);
    if (length <= before + after)
        return -1;
    char number[24];
    snprintf(number, sizeof number, "%.*s", (int)(length - before - after), name + before);
    const int64_t frame = strtoll(number, NULL, 10);
    return frame >= 0 && strcmp(name, rfx_pattern_path(pattern, "", frame).text) == 0 ? frame : -1;
}

static uint64_t key_around_digits(const char *before, size_t length, const char *after)
{
    while (length > 0 && strchr(DIGITS, before[length - 1]))
        length--;
    return rfx_hash_text(rfx_hash_bytes(0, before, length), after + strspn(after, DIGITS));
}

uint64_t rfx_pattern_key(const rfx_pattern *pattern)
{
    return key_around_digits(pattern->before, strlen(pattern->before), pattern->after);
}

bool rfx_pattern_next_key(const char *name, size_t *at, uint64_t *key)
{
    const size_t start = *at + strcspn(name + *at, DIGITS);
    *at = start + strspn(name + start, DIGITS);
    *key = key_around_digits(name, start, name + *at);
    return *at > start;
}
