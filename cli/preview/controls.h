/* What can be changed live: a command's numbers, and a job's variants. */
#ifndef PREVIEW_CONTROLS_H
#define PREVIEW_CONTROLS_H

#include "arguments.h"

enum { MOST_NUMBERS = 48, MOST_VARIANTS = 32, NUMBER_SIZE = 32 };

#define NOT_GIVEN SIZE_MAX

typedef struct number {
    const rfx_param *param;
    size_t setting;     /* its place on the command line, or NOT_GIVEN */
    size_t input;       /* from 1 if it is given for each input; else 0 */
    const char *text;   /* as given, or its default; NULL if it is automatic */
    double value;       /* of that text */
    const char *suffix; /* of that text, such as px/s */
} number;

/* The numbers of one command line, which is borrowed. A film has none. */
typedef struct controls {
    const arguments *given;
    number numbers[MOST_NUMBERS];
    size_t number_count;
} controls;

/* How they have been changed. */
typedef struct edits {
    char numbers[MOST_NUMBERS][NUMBER_SIZE]; /* empty for one that is as it was */
    size_t choices[MOST_VARIANTS];           /* NOT_GIVEN likewise */
} edits;

controls controls_of(const arguments *given);
edits no_edits(void);

/* NULL if it is automatic. */
const char *number_text(const controls *all, const edits *changes, size_t index);

/* Moves it by so many steps, which suit its size. The plan gives some automatic values. */
void step_number(const controls *all, edits *changes, size_t index, double steps,
                 const rfx_plan *plan);

size_t chosen_of(const edits *changes, const rfx_preview_info *info, size_t variant);

/* Moves by one choice, in either direction. True if it went round. */
bool step_variant(edits *changes, const rfx_preview_info *info, size_t variant, int direction);

#endif
