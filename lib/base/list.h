/* An array that grows at its end. */
#ifndef RFX_BASE_LIST_H
#define RFX_BASE_LIST_H

#include "rasterfx.h"

/* All zero is an empty list. Free its `items`. */
#define RFX_LIST(type)                                        \
    struct {                                                  \
        type *items; /* NOLINT(bugprone-macro-parentheses) */ \
        size_t count, capacity;                               \
    }

/* Reserves `more` items past the end, which may move the array. False if out of memory. */
// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define RFX_RESERVE(list, more)                  \
    ((list).count + (more) <= (list).capacity || \
     rfx_list_grow(&(list).items, &(list).capacity, (list).count + (more), sizeof *(list).items))
// NOLINTEND(bugprone-sizeof-expression)

#define RFX_APPEND(list, ...) \
    (RFX_RESERVE(list, 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))

typedef RFX_LIST(char *) rfx_strings;

/* Adds a copy. */
bool rfx_strings_append(rfx_strings *list, const char *text, rfx_error *error);
void rfx_strings_free(rfx_strings *list);

/* The names before the NULL that ends them. They are borrowed. */
rfx_names rfx_names_until_null(const char *const *names);

/* `items` is the address of the list's pointer. */
bool rfx_list_grow(void *items, size_t *capacity, size_t needed, size_t size);

#endif
