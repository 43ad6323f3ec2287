/* Setting an rfx_error, and allocators that set one when they fail. */
#ifndef RFX_BASE_ERROR_H
#define RFX_BASE_ERROR_H

#include "base/common.h"
#include "rasterfx.h"

void rfx_error_set(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);
void rfx_error_append(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);

/* Prefixes the message with "PLACE: ", unless `place` is NULL. Returns false. */
bool rfx_error_prefix(rfx_error *error, const char *place);

/* Lists the `names`, after "; did you mean ...?" if one is close to `typed`. */
void rfx_error_suggest(rfx_error *error, const char *typed, const char *const *names);

/* For `return rfx_fail(...)`. A macro, so that analysers see the false. */
#define rfx_fail(error, ...) (rfx_error_set(error, __VA_ARGS__), false)
#define rfx_out_of_memory(error) rfx_fail(error, "out of memory")

/* Like calloc. The caller frees the result. */
void *rfx_alloc(size_t count, size_t size, rfx_error *error);

/* Like asprintf. The caller frees the result. */
char *rfx_asprintf(rfx_error *error, const char *format, ...) RFX_PRINTF(2, 3);

#endif
