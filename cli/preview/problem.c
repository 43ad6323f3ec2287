#include "problem.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void read_source(problem *found, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    char *text = NULL;
    size_t capacity;
    long read = 0;
    while (read < found->line && getline(&text, &capacity, file) >= 0)
        read++;
    if (text && read == found->line) {
        const char *start = text + strspn(text, " \t");
        size_t length = strcspn(start, "\r\n");
        /* A long line is cut between two characters. */
        while (length >= sizeof found->source || (length > 0 && (start[length] & 0xc0) == 0x80))
            length--;
        memcpy(found->source, start, length);
    }
    free(text);
    fclose(file);
}

/* An error in a file that another names gives both places, and the last is the one to mend. */
problem problem_of(const char *message, rfx_names files)
{
    problem found = {0};
    snprintf(found.error.message, sizeof found.error.message, "%s", message);
    const char *path = NULL, *last = message;
    for (size_t i = 0; i < files.count; i++) {
        const size_t length = strlen(files.items[i]);
        for (const char *at = last; length && (at = strstr(at, files.items[i])); at++)
            if ((at == message || at[-1] == ' ') && at[length] == ':' &&
                isdigit((unsigned char)at[length + 1])) {
                path = files.items[i];
                last = at;
            }
    }
    if (path) {
        found.line = strtol(last + strlen(path) + 1, NULL, 10);
        read_source(&found, path);
    }
    return found;
}
