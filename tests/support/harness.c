#include "support/harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct block {
    struct block *next;
    max_align_t data[];
} block;

static block *blocks;
static char folder[64];

void *scratch_memory(size_t size)
{
    block *fresh = calloc(1, sizeof *fresh + size + 1);
    if (!fresh)
        abort();
    fresh->next = blocks;
    blocks = fresh;
    return fresh->data;
}

const char *text(const char *format, ...)
{
    enum { LONGEST = 4096 };
    char *written = scratch_memory(LONGEST);
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(written, LONGEST, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, LONGEST - 1);
    return written;
}

void save_text(const char *path, const char *contents)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fputs(contents, file) != EOF && fclose(file) == 0);
}

void check_contains(const char *haystack, const char *needle, const char *file, int line)
{
    if (!strstr(haystack, needle))
        fail_msg("%s:%d: \"%s\" is not in:\n%s", file, line, needle, haystack);
}

int enter_scratch(void **state)
{
    snprintf(folder, sizeof folder, "/tmp/rasterfx-test-XXXXXX");
    return !mkdtemp(folder) || chdir(folder) != 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    return remove(path);
}

int leave_scratch(void **state)
{
    enum { MOST_OPEN_FOLDERS = 8 };
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    return chdir("/") || nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
