#include "base/common.h"
#include "rasterfx.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 64 };

/* Edit costs. A likelier typo costs less. */
enum { LIKELY = 1, USUAL = 2, UNLIKELY = 4, NO_MATCH = INT_MAX };

typedef struct word {
    const char *text;
    size_t length;
} word;

static bool is_separator(char letter)
{
    return strchr("-_ .", letter);
}

static int letter_at(word of, size_t index)
{
    return is_separator(of.text[index]) ? '-' : tolower((unsigned char)of.text[index]);
}

static bool are_confusable(int a, int b)
{
    /* Each is a row of keys, or letters that sound alike. */
    static const char *const rows[] = {"qwertyuiop", "asdfghjkl", "zxcvbnm", "aeiy", "kcsz", "ou"};
    for (size_t i = 0; i < RFX_COUNT(rows); i++) {
        const char *first = strchr(rows[i], a), *second = strchr(rows[i], b);
        if (first && second && labs(first - second) == 1)
            return true;
    }
    return isdigit(a) && isdigit(b);
}

/* The cost of inserting or deleting a letter. */
static int gap_cost(word of, size_t index)
{
    if (index == 0)
        return USUAL + LIKELY;
    return letter_at(of, index) == '-' || letter_at(of, index) == letter_at(of, index - 1) ? LIKELY
                                                                                           : USUAL;
}

static int change_cost(word a, size_t i, word b, size_t j)
{
    if (letter_at(a, i) == letter_at(b, j))
        return 0;
    return (are_confusable(letter_at(a, i), letter_at(b, j)) ? USUAL : UNLIKELY) + (i + j == 0);
}

/* Weighted Damerau-Levenshtein distance. Longer words may be further apart. */
static int typo_cost(word a, word b)
{
    int cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            int best = i + j == 0 ? 0 : NO_MATCH;
            if (i > 0)
                best = RFX_MIN(best, cost[i - 1][j] + gap_cost(a, i - 1));
            if (j > 0)
                best = RFX_MIN(best, cost[i][j - 1] + gap_cost(b, j - 1));
            if (i > 0 && j > 0)
                best = RFX_MIN(best, cost[i - 1][j - 1] + change_cost(a, i - 1, b, j - 1));
            if (i > 1 && j > 1 && letter_at(a, i - 1) == letter_at(b, j - 2) &&
                letter_at(a, i - 2) == letter_at(b, j - 1))
                best = RFX_MIN(best, cost[i - 2][j - 2] + USUAL);
            cost[i][j] = best;
        }
    }
    const size_t shorter = RFX_MIN(a.length, b.length);
    const int allowed = RFX_MAX(a.length, b.length) < 3 ? 0
                        : shorter < 5                   ? USUAL
                        : shorter < 7                   ? USUAL + LIKELY
                        : shorter < 12                  ? 2 * USUAL
                                                        : 3 * USUAL;
    return cost[a.length][b.length] <= allowed ? cost[a.length][b.length] : NO_MATCH;
}

/* For example, `dur` for `duration`, `strength` for `sun-strength`, or `x264` for `libx264`. */
static bool abbreviates(word part, word whole)
{
    for (size_t at = 0; part.length >= 3 && at + part.length <= whole.length; at++) {
        const bool starts_word = at > 0 && ((part.length > 4 && is_separator(whole.text[at - 1])) ||
                                            (at == 3 && strncmp(whole.text, "lib", 3) == 0));
        if (strncasecmp(whole.text + at, part.text, part.length) == 0 &&
            (at == 0 || (starts_word && is_separator(whole.text[at + part.length]))))
            return true;
    }
    return false;
}

/* The name without its extension. */
static word stem_of(word name)
{
    const char *dot = strrchr(name.text, '.');
    return dot && dot > name.text ? (word){name.text, (size_t)(dot - name.text)} : name;
}

static int cost_of(word typed, word name)
{
    /* Ignore a shared extension. Names that differ only in their extension are close. */
    const word typed_stem = stem_of(typed), stem = stem_of(name);
    if (strcasecmp(typed.text + typed_stem.length, name.text + stem.length) == 0) {
        typed = typed_stem;
        name = stem;
    } else if (typed_stem.length == stem.length &&
               strncasecmp(typed.text, name.text, stem.length) == 0) {
        return RFX_MIN(typo_cost(typed, name), USUAL + LIKELY);
    }
    return RFX_MIN(typo_cost(typed, name), abbreviates(typed, name) ? USUAL + LIKELY : NO_MATCH);
}

const char *rfx_suggest(const char *typed, const char *const *names)
{
    const size_t length = strlen(typed);
    const char *closest = NULL;
    int lowest = NO_MATCH;
    for (; length > 0 && length <= LONGEST_WORD && *names; names++) {
        const word name = {*names, strlen(*names)};
        const int cost =
            name.length <= LONGEST_WORD ? cost_of((word){typed, length}, name) : NO_MATCH;
        if (cost < lowest) {
            lowest = cost;
            closest = *names;
        }
    }
    return closest;
}
