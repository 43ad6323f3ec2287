/* Copies the man page's template, and fills in @EFFECTS@, @OPTIONS@ and @KEYS@ from their tables.
 */
#include "arguments.h"
#include "describe.h"
#include "keys.h"

#include <stdio.h>
#include <string.h>

static void put_line(const char *text)
{
    for (; *text; text++) {
        if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else
            putchar(*text);
    }
    putchar('\n');
}

static void put_params(const rfx_param *param)
{
    for (; param->name; param++) {
        const description words = describe(param);
        fputs(".TP\n.B ", stdout);
        put_line(words.usage);
        put_line(words.text);
        if (has_range(param))
            printf("From %.10g to %.10g.\n", param->min, param->max);
    }
}

static void put_effects(void)
{
    for (size_t i = 0; rfx_effect_at(i); i++) {
        const rfx_effect_info *effect = rfx_effect_at(i);
        printf(".SS %s\n", effect->name);
        put_line(effect->description);
        printf("Its default edge is %s.\n", effect->edge);
        put_params(effect->params);
    }
}

static void put_options(void)
{
    for (size_t i = 0; group_at(i); i++) {
        printf(".SS %s\n", group_at(i)->title);
        put_params(group_at(i)->params);
    }
}

static void put_keys(void)
{
    for (size_t i = 0; PREVIEW_KEYS[i].name; i++)
        printf(".TP\n.B %s\n%s.\n", PREVIEW_KEYS[i].name, PREVIEW_KEYS[i].meaning);
}

int main(void)
{
    for (char line[1024]; fgets(line, sizeof line, stdin);) {
        if (strcmp(line, "@EFFECTS@\n") == 0)
            put_effects();
        else if (strcmp(line, "@OPTIONS@\n") == 0)
            put_options();
        else if (strcmp(line, "@KEYS@\n") == 0)
            put_keys();
        else
            fputs(line, stdout);
    }
    return fflush(stdout) != 0;
}
