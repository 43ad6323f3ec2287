/* --help, printed from the parameter tables. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "rasterfx.h"

void print_help(void);
void print_effect_help(const rfx_effect_info *effect);
void print_render_help(void);
void print_batch_help(void);
void print_join_help(void);
void print_diff_help(void);
void print_info_help(void);

#endif
