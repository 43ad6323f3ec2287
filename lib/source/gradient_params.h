/* A gradient's keys, for a file whose `values` struct has a field for each. */
#ifndef RFX_SOURCE_GRADIENT_PARAMS_H
#define RFX_SOURCE_GRADIENT_PARAMS_H

#include "param/param.h"

// clang-format off
#define RFX_GRADIENT_PARAMS \
    RFX_COLOR_PARAM(from, NULL, "Where the gradient starts"), \
    RFX_COLOR_PARAM(to, NULL, "Where it ends"), \
    RFX_NUMBER_PARAM(angle, 0, -3600, 3600, "degrees", \
                     "The way that it runs: 0 is up, and 90 is to the right"), \
    {.name = "radial", .type = RFX_TYPE_FLAG, .offset = offsetof(values, radial), \
     .help = "Run from the centre out to the corners instead"}
// clang-format on

#define RFX_GRADIENT_ADVICE "a gradient needs two colours, as in {from: navy, to: black}"

#endif
