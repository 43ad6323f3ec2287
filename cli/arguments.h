/* The command line, split into words and options. The library validates the values. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "rasterfx.h"

typedef enum exit_status { EXIT_DONE, EXIT_DIFFERENT, EXIT_TROUBLE } exit_status;

/* The commands that are not effects. */
#define OTHER_COMMANDS(X)               \
    X(render, "Render a film")          \
    X(batch, "Run a file of jobs")      \
    X(join, "Join the parts of a film") \
    X(diff, "Compare two clips")        \
    X(info, "Say what files hold")      \
    X(list, "List the effects")         \
    X(help, "Explain an effect, a topic or an option")

typedef struct setting {
    const rfx_param *param; /* where effects share a name, the first one's */
    const char *value;
} setting;

typedef struct arguments {
    char **line; /* as main got it */
    const char **words;
    size_t word_count;
    setting *settings; /* for the job, in order */
    size_t setting_count;
    bool preview, dry_run, json, quiet, help, version;
} arguments;

/* The library's groups, and then the command's own. NULL past the last. */
const rfx_group *group_at(size_t index);

/* Prints an error if it returns false. Free the result either way. */
bool read_arguments(int argc, char **argv, arguments *result);
void free_arguments(arguments *result);

/* A NULL value matches any. */
bool has_setting(const arguments *given, const char *name, const char *value);
bool writes_to_standard_output(const arguments *given);

bool is_film_command(const arguments *given);
bool has_yaml_extension(const char *path);

/* $RASTERFX_CACHE; or NULL if it is empty, or --cache outranks it. */
const char *cache_from_environment(const arguments *given);

#endif
