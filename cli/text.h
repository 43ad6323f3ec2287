/* Escapes text, so that a file name cannot control a terminal or break out of JSON. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include <stdio.h>

/* Control characters and bytes that are not UTF-8 appear as \xNN. */
void put_escaped(FILE *stream, const char *text);

/* A quoted string, or null. Bytes that are not UTF-8 become U+FFFD. */
void put_json_string(FILE *stream, const char *text);

/* As a shell would read it back: bare, in quotes, or in $'' if it has what put_escaped changes. */
void put_shell_word(FILE *stream, const char *text);

/* One line on standard error, after the program's name. */
void print_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
