/* What the cmocka tests share: a scratch folder to work in, and text. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "rasterfx.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Each test runs in an empty folder of its own. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define TEST(function) cmocka_unit_test_setup_teardown(function, enter_scratch, leave_scratch)

/* Memory that is freed when the test ends. */
void *scratch_memory(size_t size);
const char *text(const char *format, ...) __attribute__((format(printf, 1, 2)));
void save_text(const char *path, const char *contents);

#define assert_contains(haystack, needle) check_contains(haystack, needle, __FILE__, __LINE__)
void check_contains(const char *haystack, const char *needle, const char *file, int line);

#endif
