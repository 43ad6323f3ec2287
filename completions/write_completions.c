/* Prints the completions of the shell that is named, from the option tables. */
#include "arguments.h"
#include "topics.h"

#include <stdio.h>
#include <string.h>

typedef struct command {
    const char *name, *summary;
    const rfx_param *params; /* or NULL */
} command;

static bool command_at(size_t index, command *found)
{
    size_t effects = 0;
    while (rfx_effect_at(effects))
        effects++;
    static const command others[] = {
#define OTHER(name, summary) {#name, summary, NULL},
        OTHER_COMMANDS(OTHER)};
    const rfx_effect_info *effect = rfx_effect_at(index);
    if (index >= effects + sizeof others / sizeof *others)
        return false;
    *found =
        effect ? (command){effect->name, effect->summary, effect->params} : others[index - effects];
    return true;
}

/* `of` is the effect whose option it is, or NULL for a shared one. */
typedef void option_writer(const rfx_param *param, const char *of);

static void put_options(option_writer *put)
{
    command next;
    for (size_t i = 0; command_at(i, &next); i++)
        for (const rfx_param *param = next.params; param && param->name; param++)
            put(param, next.name);
    for (size_t i = 0; group_at(i); i++)
        for (const rfx_param *param = group_at(i)->params; param->name; param++)
            put(param, NULL);
}

static void put_choices(const rfx_param *param)
{
    for (const char *const *choice = param->choices; choice && *choice; choice++)
        printf("%s%s", choice == param->choices ? "" : " ", *choice);
}

static void put_help_names(void)
{
    command next;
    fputs("all effects", stdout);
    for (const topic *each = TOPICS; each->name; each++)
        printf(" %s", each->name);
    for (size_t i = 0; command_at(i, &next); i++)
        printf(" %s", next.name);
}

static bool takes_path(const rfx_param *param)
{
    return param->type == RFX_TYPE_PATH || param->type == RFX_TYPE_PATHS;
}

/* For inside single quotes, and zsh's brackets. */
static void put_quoted(const char *text)
{
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*text == '[' ? '(' : *text == ']' ? ')' : *text);
}

static void put_bash_option(const rfx_param *param, const char *of)
{
    printf("    ['%s --%s']='", of ? of : "", param->name);
    put_choices(param);
    puts("'");
}

static void put_bash(void)
{
    command next;
    puts("_rasterfx() {\n"
         "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} key words=\n"
         "  local -A choices=(");
    put_options(put_bash_option);
    fputs("    ['help help']='", stdout);
    put_help_names();
    fputs("'\n  )\n  if [[ $word == -* ]]; then\n"
          "    for key in \"${!choices[@]}\"; do\n"
          "      [[ $key == ' '* || $key == \"${COMP_WORDS[1]} -\"* ]] && words+=\" ${key#* }\"\n"
          "    done\n"
          "  elif ((COMP_CWORD == 1)); then\n    words='",
          stdout);
    for (size_t i = 0; command_at(i, &next); i++)
        printf(" %s", next.name);
    puts("'\n  else\n"
         "    words=${choices[\"${COMP_WORDS[1]} $before\"]:-${choices[\" $before\"]}}\n"
         "  fi\n"
         "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
         "}\ncomplete -o default -F _rasterfx rasterfx");
}

static void put_zsh_option(const rfx_param *param, const char *of)
{
    if (of)
        printf("[[ $words[2] == %s ]] && ", of);
    printf(param->letter ? "specs+=('*'{--%s,-%c}'[" : "specs+=('*--%s[", param->name,
           param->letter);
    put_quoted(param->help);
    printf("]%s", param->type == RFX_TYPE_FLAG ? ""
                  : takes_path(param)          ? ":file:_files"
                  : param->choices             ? ":value:("
                                               : ":value: ");
    put_choices(param);
    puts(param->choices ? ")')" : "')");
}

static void put_zsh(void)
{
    command next;
    puts("#compdef rasterfx\nlocal -a specs");
    put_options(put_zsh_option);
    fputs("[[ $words[2] == help ]] && specs+=('2:topic:(", stdout);
    put_help_names();
    fputs(")')\n_arguments $specs '1:command:(", stdout);
    for (size_t i = 0; command_at(i, &next); i++)
        printf(" %s", next.name);
    puts(")' '*:file:_files'");
}

static void put_fish_option(const rfx_param *param, const char *of)
{
    printf("complete -c rasterfx -l %s", param->name);
    if (param->letter)
        printf(" -s %c", param->letter);
    if (of)
        printf(" -n '__fish_seen_subcommand_from %s'", of);
    printf("%s -a '", param->type == RFX_TYPE_FLAG ? "" : takes_path(param) ? " -r" : " -x");
    put_choices(param);
    fputs("' -d '", stdout);
    put_quoted(param->help);
    puts("'");
}

static void put_fish(void)
{
    command next;
    for (size_t i = 0; command_at(i, &next); i++) {
        printf("complete -c rasterfx -n __fish_use_subcommand -f -a %s -d '", next.name);
        put_quoted(next.summary);
        puts("'");
    }
    fputs("complete -c rasterfx -n '__fish_seen_subcommand_from help' -f -a '", stdout);
    put_help_names();
    puts("'");
    put_options(put_fish_option);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 1;
    (strcmp(argv[1], "bash") == 0 ? put_bash : strcmp(argv[1], "zsh") == 0 ? put_zsh : put_fish)();
    return fflush(stdout) != 0;
}
