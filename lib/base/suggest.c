#include "base/common.h"
#include "rasterfx.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 40 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Counts insertions, deletions, changes, and swaps of neighbours. */
static size_t typos_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = RFX_MIN(best, cost[i - 1][j] + 1);
            best = RFX_MIN(best, cost[i][j - 1] + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = RFX_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

const char *rfx_suggest(const char *typed, const char *const *names)
{
    const size_t length = strlen(typed);
    if (length == 0 || length > LONGEST_WORD)
        return NULL;

    const char *closest = NULL;
    size_t fewest = (length + 1) / 3 + 1;
    for (; *names; names++) {
        const size_t name_length = strnlen(*names, LONGEST_WORD);
        size_t typos = typos_between(typed, length, *names, name_length);
        if (length > 1 &&
            (strncasecmp(typed, *names, length) == 0 || (length > 3 && strcasestr(*names, typed))))
            typos = RFX_MIN(typos, 1);
        if (typos < fewest) {
            fewest = typos;
            closest = *names;
        }
    }
    return closest;
}
