/* A list of whole numbers and runs of them, such as 0,2,6-13. A run may count down. */
#ifndef RFX_PARAM_INDICES_H
#define RFX_PARAM_INDICES_H

#include "base/list.h"

enum { RFX_MAX_INDICES = 65536 };

typedef RFX_LIST(int) rfx_indices;

/* Appends each number. The caller frees the items, after a failure too. */
bool rfx_indices_parse(const char *text, rfx_indices *indices, rfx_error *error);

#endif
