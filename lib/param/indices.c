#include "param/indices.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DIGITS = 9 };

/* Moves past the number, and the spaces round it. */
static bool read_number(const char **at, int *number)
{
    *at += strspn(*at, " ");
    const size_t digits = strspn(*at, "0123456789");
    if (digits == 0 || digits > MOST_DIGITS)
        return false;
    *number = (int)strtol(*at, NULL, 10);
    *at += digits + strspn(*at + digits, " ");
    return true;
}

static bool read_run(const char **at, int *first, int *last)
{
    if (!read_number(at, first))
        return false;
    *last = *first;
    if (**at != '-')
        return true;
    ++*at;
    return read_number(at, last);
}

bool rfx_indices_parse(const char *text, rfx_indices *indices, rfx_error *error)
{
    for (const char *at = text;; at++) {
        int first, last;
        if (!read_run(&at, &first, &last) || (*at && *at != ','))
            return rfx_fail(
                error, "'%.500s' is not a number, a run or a list, such as 3, 6-13 or 0,2,4", text);
        const int count = abs(last - first) + 1;
        if (indices->count + (size_t)count > RFX_MAX_INDICES)
            return rfx_fail(error, "'%.500s' makes over %d numbers", text, RFX_MAX_INDICES);
        for (int i = 0; i < count; i++)
            if (!RFX_APPEND(*indices, first < last ? first + i : first - i))
                return rfx_out_of_memory(error);
        if (!*at)
            return true;
    }
}
