/* For the programs here, which have no test framework under the emulator. */
#ifndef TESTS_KERNELS_REQUIRE_H
#define TESTS_KERNELS_REQUIRE_H

#include "rasterfx.h"

#include <stdio.h>
#include <stdlib.h>

static rfx_error error;

static inline void require(bool holds)
{
    if (!holds) {
        printf("%s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

#endif
