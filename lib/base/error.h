/* Filling an rfx_error, and allocations that fill one. */
#ifndef RFX_BASE_ERROR_H
#define RFX_BASE_ERROR_H

#include "base/common.h"
#include "rasterfx.h"

void rfx_set_error(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);
void rfx_extend_error(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);

/* Puts "PLACE: " in front, unless `place` is NULL, and returns false. */
bool rfx_blame(rfx_error *error, const char *place);

/* Adds "; did you mean ...?" if one of `names` is close to `typed`, else lists them all. */
void rfx_offer_names(rfx_error *error, const char *typed, const char *const *names);

/* For `return rfx_fail(...)`. A macro, so that analysers see the false. */
#define rfx_fail(error, ...) (rfx_set_error(error, __VA_ARGS__), false)
#define rfx_out_of_memory(error) rfx_fail(error, "out of memory")

/* Zeroed memory, for free(). */
void *rfx_alloc(size_t count, size_t size, rfx_error *error);

/* A new string, for free(). */
char *rfx_print(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);

#endif
