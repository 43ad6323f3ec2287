/* A parameter's usage and description, for --help and the man page. */
#ifndef CLI_DESCRIBE_H
#define CLI_DESCRIBE_H

#include "rasterfx.h"

typedef struct description {
    char usage[64]; /* -s, --size WxH */
    char text[512]; /* its help, choices and default */
} description;

description describe(const rfx_param *param);

bool has_range(const rfx_param *param);

#endif
